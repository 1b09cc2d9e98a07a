"""Words: each place as it is shown, the letters that missed there, the attempts and the reveals."""

import numpy as np
import polars as pl

from ...kernels.game import Array, Deals
from ...kernels.games.words.batch import OTHER_LETTER, WordsView
from ...kernels.games.words.game import Words
from ._encoding import Encoding


class Patterns(Encoding):
    game: Words
    item, move_type = np.int64, pl.String

    def __init__(self, game: Words) -> None:
        self.game = game
        self.shape = (2 * game.start(Deals(0, 0, 1)).view().shown.size + 2,)

    def codes(self, stored: pl.Series) -> Array:
        known = {text: self.game.parse_move(text) for text in stored.drop_nulls().unique()}
        return stored.replace_strict(known, default=OTHER_LETTER, return_dtype=pl.Int32).to_numpy()

    def positions(self, view: WordsView, lanes: Array) -> Array:
        parts = view.shown, view.wrong.view(np.int64), view.attempts, view.reveals
        return np.hstack([part[lanes].reshape(len(lanes), -1) for part in parts])


encoding = Patterns
