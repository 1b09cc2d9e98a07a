"""The public game objects: one game at a time, with no Numba, for notebooks and lessons."""
