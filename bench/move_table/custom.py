"""A user's `Rules`: the state, with the other seat's secrets hidden."""

import numpy as np
import polars as pl

from ...kernels.game import Array, Deals
from ...kernels.games.custom.batch import CustomBatch, CustomView
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.solver.state_graph import graph_for
from ._encoding import Encoding


class States(Encoding):
    game: CustomGame
    item, move_type = np.int64, pl.Int32

    def __init__(self, game: CustomGame) -> None:
        self.game = game
        self.shape, self.move_count = (game.rules.state_size,), game.rules.move_count

    def start(self, deals: Deals) -> CustomBatch:
        return CustomBatch(self.game.engine, deals, 0)

    def opening_lengths(self, deals: Deals) -> Array:
        return np.full(deals.count, self.game.opening)

    def positions(self, view: CustomView, lanes: Array) -> Array:
        return view.states[lanes]

    def exact_position(self, view: CustomView, lane: int) -> Array:
        return np.array(view.frames[lane])

    def best_moves(self, position: Array, value: int) -> list[int]:
        scores = graph_for(self.game, "load_moves").move_scores(position)
        return [move for move, score in scores.items() if np.sign(score) == value]


encoding = States
