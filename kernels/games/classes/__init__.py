"""A user's game as it is already written: a class with `legal_moves`, `play` and `winner`."""
