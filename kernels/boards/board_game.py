"""The rules that tic-tac-toe and connect four share: place stones in turn, and make a line."""

from __future__ import annotations

from abc import abstractmethod
from copy import copy
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..bits import Bits, bits_dtype, count_bits, literal, load, resize, select, store
from ..compiling import in_place_kernel, kernel
from ..errors import InputError
from ..game import DRAWN, ILLEGAL, LIVE, WON, Array, Batch, Breakdown, Deals, Game
from ..lanes import count_live, gather
from ..lanewise import lanewise
from ..parameters import parameter
from .board import Board, cell_of, ends_move, has_line, moves_to, playable, stones_from
from .board_id import ids_from_moves
from .openings import random_openings

if TYPE_CHECKING:
    import polars as pl


class BoardView(NamedTuple):
    """Arrays of `Bits`, one value a lane."""

    mine: Array  # the mover's stones
    theirs: Array
    legal: Array  # one bit a move


class BoardGame(Game[BoardView]):
    """A game on a `Board`."""

    opening: int = parameter(default=0, help="first moves that are played at random", low=0)

    players: ClassVar = 2
    family: ClassVar = "boards"
    has_board_ids: ClassVar = True
    has_solver: ClassVar = True
    move_type: ClassVar = np.int8
    lanes: ClassVar = 32768
    shrink_below: ClassVar = 0.5
    breakdowns: ClassVar = (Breakdown("histogram", "turns", "Game lengths", "Moves in the game"),)

    @property
    @abstractmethod
    def board(self) -> Board: ...

    def start(self, deals: Deals) -> BoardBatch:
        batch = BoardBatch(self.board, deals.count)
        if self.opening:
            batch.opening = random_openings(self.board, deals.keys(), self.opening)
            for moves in batch.opening.T:
                batch.step(np.ascontiguousarray(moves))
                batch.turn += 1
        return batch

    def check(self) -> None:
        if self.opening >= self.board.cells:
            raise InputError(
                f"{self.name}: opening={self.opening} fills the board: "
                f"use at most {self.board.cells - 1}."
            )

    def board_ids(self, moves: Array, turns: Array, every_move: bool) -> pl.Series:
        return ids_from_moves(self.board, moves, turns, every_move)


class BoardBatch(Batch[BoardView]):
    def __init__(self, board: Board, lanes: int) -> None:
        self.board = board
        self.status = np.zeros(lanes, np.int8)
        self.stones = [np.zeros(lanes, bits_dtype(board.width)) for _seat in range(2)]
        self.legal = np.empty(lanes, bits_dtype(board.moves_width))
        _allow_all_moves(board, self.legal)

    def view(self) -> BoardView:
        seat = self.turn % 2
        return BoardView(self.stones[seat], self.stones[1 - seat], self.legal)

    def step(self, moves: Array) -> int:
        return _step(self.board, *self.view(), self.status, moves, self.turn)

    def columns(self) -> dict[str, Array]:
        return {"turns": _count_stones(*self.stones)}

    def select(self, lanes: NDArray[np.int32]) -> Self:
        batch = copy(self)
        batch.status = np.zeros(len(lanes), np.int8)
        batch.stones = [gather(stones, lanes) for stones in self.stones]
        batch.legal = gather(self.legal, lanes)
        return batch


@kernel
def _allow_all_moves(board: Board, legal: Array) -> None:
    for i in range(len(legal)):
        store(legal, i, moves_to(board, playable(board, stones_from(board, 0))))


@in_place_kernel
def _step(
    board: Board, mine: Array, theirs: Array, legal: Array, status: Array, moves: Array, turn: int
) -> int:
    seat = turn % 2
    if_no_line = DRAWN if turn + 1 == board.cells else LIVE
    _place(board, mine, theirs, legal, status, moves, WON + seat, if_no_line, ILLEGAL + seat)
    return count_live(status)


@lanewise
def _place(
    board: Board,
    mine: Bits,
    theirs: Bits,
    legal: Bits,
    status: Bits,
    move: Bits,
    if_line: int,
    if_no_line: int,
    if_illegal: int,
) -> dict[str, Bits]:
    """A finished lane, or an illegal move, places a stone on no cell."""
    as_set = literal(1, legal) << move
    allowed = (legal & as_set != 0) & (status == LIVE)
    cell = cell_of(board, mine | theirs, select(allowed, move, -1))
    after = select(has_line(board, mine | cell), resize(if_line, 8), resize(if_no_line, 8))
    return {
        "mine": mine | cell,
        "legal": select(ends_move(board, cell), legal ^ as_set, legal),
        "status": select(status == LIVE, select(allowed, after, resize(if_illegal, 8)), status),
    }


@kernel
def _count_stones(first: Array, second: Array) -> NDArray[np.int16]:
    counts = np.empty(len(first), np.int16)
    for i in range(len(first)):
        counts[i] = count_bits(load(first, i) | load(second, i))
    return counts
