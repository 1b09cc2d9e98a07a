"""The Scrabble dealer: one bag for people at their own boards. It needs no Numba and no polars."""
