"""The public game objects: one game at a time, in plain Python, for notebooks and lessons."""
