"""One module or package a game, with all of that game's rules. Its name is the game's."""
