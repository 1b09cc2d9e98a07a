"""Hangman: the word as it is shown, a flag for each letter that was tried, and the lives."""

import numpy as np
import polars as pl

from ...kernels.game import Array
from ...kernels.games.hangman.batch import OTHER_LETTER, PAST_END, HangmanView
from ...kernels.games.hangman.game import Hangman
from ...kernels.whole_numbers import as_flags
from ._encoding import Encoding


class Letters(Encoding):
    item = np.int8

    def __init__(self, game: Hangman) -> None:
        self.game, self._longest = game, game.targets.longest
        self.move_count, self.move_type = len(game.alphabet), pl.Enum(list(game.alphabet))
        self.shape = (self._longest + self.move_count + 1,)

    def codes(self, stored: pl.Series) -> Array:
        return stored.cast(self.move_type).to_physical().fill_null(OTHER_LETTER).to_numpy()

    def positions(self, view: HangmanView, lanes: Array) -> Array:
        rows, shown = np.full((len(lanes), *self.shape), PAST_END, np.int8), view.shown
        rows[:, : shown.shape[1]] = shown[lanes]
        rows[:, self._longest : -1] = as_flags(view.tried[lanes], self.move_count)
        rows[:, -1] = view.lives[lanes]
        return rows


encoding = Letters
