"""Hangman. `game.py` deals, and `batch.py` has its turns."""

from ...plugins import lazy_names

__getattr__ = lazy_names(__name__, {"Hangman": "game"})  # the manual of 0.1.0 imported it from here
