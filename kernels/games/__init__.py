"""One module a game. Its name is the game's."""
