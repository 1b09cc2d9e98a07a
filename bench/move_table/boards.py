"""Tic-tac-toe and connect four: the cells, as `move_batch` is given them."""

from functools import lru_cache

import numpy as np
import polars as pl

from ...kernels.game import Array, Deals
from ...kernels.games.boards.batch import BoardBatch, BoardView
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.games.boards.openings import NO_MOVE
from ...kernels.solver.solver import solver_for
from ._encoding import Encoding


class Cells(Encoding):
    game: BoardGame
    item, move_type = np.int8, pl.Int8

    def __init__(self, game: BoardGame) -> None:
        self.game, board = game, game.board
        self.shape, self.move_count = (board.rows, board.columns), board.move_count

    def start(self, deals: Deals) -> BoardBatch:
        return BoardBatch(self.game.board, deals.count)

    def opening_lengths(self, deals: Deals) -> Array:
        return np.asarray((self.game.dealt(deals) != NO_MOVE).sum(axis=1))

    def positions(self, view: BoardView, lanes: Array) -> Array:
        return view.cells(lanes)

    def exact_position(self, view: BoardView, lane: int) -> tuple[int, ...]:
        return tuple(int.from_bytes(s[lane].tobytes(), "little") for s in (view.mine, view.theirs))

    def best_moves(self, position: tuple[int, int], value: int) -> list[int]:
        return _best_moves(self.game.board, *position, value)


@lru_cache(maxsize=1 << 14)
def _best_moves(board: Board, mine: int, theirs: int, value: int) -> list[int]:
    return solver_for(board).moves_worth(mine, theirs, value)


encoding = Cells
