"""The rules that tic-tac-toe and connect four share: place stones in turn, and make a line."""

from __future__ import annotations

from abc import abstractmethod
from copy import copy
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .bits import bits_dtype, count_bits, literal, load, resize, select, store, traced
from .board import Board, cell_of, ends_move, has_line, moves_to, playable, stones_from
from .board_id import ids_from_moves
from .compiling import kernel
from .errors import InputError
from .game import DRAWN, ILLEGAL, LIVE, WON, Array, Batch, Breakdown, Deals, Game
from .lanes import gather
from .openings import random_openings
from .parameters import parameter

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
    shrink_below: ClassVar = 0.6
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

    def stored_moves(self, moves: Array) -> pl.Series:
        return super().stored_moves(moves.astype(np.int8))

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


@traced
def _without(board: Board, legal: int, move: int, used_up: bool) -> int:
    return legal & ~(literal(1, legal) * resize(used_up, board.moves_width) << resize(move, 32))


@kernel
def _step(
    board: Board, mine: Array, theirs: Array, legal: Array, status: Array, moves: Array, turn: int
) -> int:
    """Free of branches, so that it vectorises: a finished lane places a stone on no cell."""
    seat = turn % 2
    if_no_line = np.int8(DRAWN if turn + 1 == board.cells else LIVE)
    if_line, if_illegal = np.int8(WON + seat), np.int8(ILLEGAL + seat)
    live = np.int32(0)
    for i in range(len(status)):
        before, stones = status[i], load(mine, i)
        cell = cell_of(board, stones | load(theirs, i), moves[i])
        cell = select(before == LIVE, cell, 0)
        store(mine, i, stones | cell)
        store(legal, i, _without(board, load(legal, i), moves[i], ends_move(board, cell)))
        after = if_line if has_line(board, stones | cell) else if_no_line
        after = after if cell else if_illegal
        after = after if before == LIVE else before
        status[i] = after
        live = np.int32(live + (after == LIVE))
    return int(live)


@kernel
def _count_stones(first: Array, second: Array) -> NDArray[np.int16]:
    counts = np.empty(len(first), np.int16)
    for i in range(len(first)):
        counts[i] = count_bits(load(first, i) | load(second, i))
    return counts
