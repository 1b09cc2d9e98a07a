"""The shapes in which people write bots: see `bots/shape.py`. None imports Numba until it plays."""
