"""One game at a time, in plain Python with no Numba: for bots, notebooks and lessons."""
