"""The rules that tic-tac-toe and connect four share: place stones in turn, and make a line."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ...errors import InputError
from ...game import Array, Breakdown, Deals, Game
from ...parameters import parameter
from .batch import BoardBatch, BoardView
from .board import Board
from .board_id import ids_from_moves
from .openings import random_openings
from .plain import PlainBoard
from .position import BoardPositions

if TYPE_CHECKING:
    import polars as pl


class BoardGame(Game[BoardView]):
    """A game on a `Board`."""

    opening: int = parameter(default=0, help="first moves that are played at random", low=0)

    players: ClassVar = 2
    has_board_ids: ClassVar = True
    can_be_searched: ClassVar = True
    has_solver: ClassVar = True
    deal_name: ClassVar = "opening"
    variety: ClassVar = "give the game openings, such as opening=4"
    move_type: ClassVar = np.int8
    lanes: ClassVar = 65536
    shrink_below: ClassVar = 0.4
    breakdowns: ClassVar = (Breakdown("histogram", "turns", "Game lengths", "Moves in the game"),)

    @property
    @abstractmethod
    def board(self) -> Board: ...

    @cached_property
    def positions(self) -> BoardPositions:
        return BoardPositions(self.board)

    def start(self, deals: Deals) -> BoardBatch:
        batch = BoardBatch(self.board, deals.count)
        if self.opening:
            batch.opening = random_openings(self.board, deals.keys(), self.opening)
            for moves in batch.opening.T:
                batch.step(np.ascontiguousarray(moves))
                batch.turn += 1
        return batch

    def plain_games(self, deals: Deals) -> Iterable[PlainBoard]:
        openings = random_openings(self.board, deals.keys(), self.opening).tolist()
        return (PlainBoard(self.board, opening) for opening in openings)

    def dealt(self, deals: Deals) -> Array:
        return random_openings(self.board, deals.keys(), self.opening)

    def check(self) -> None:
        if self.opening >= self.board.cells:
            raise InputError(
                f"{self.name}: opening={self.opening} fills the board: "
                f"use at most {self.board.cells - 1}."
            )

    def board_ids(self, moves: Array, turns: Array, every_move: bool) -> pl.Series:
        return ids_from_moves(self.board, moves, turns, every_move)
