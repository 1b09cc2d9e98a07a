"""The turns of tic-tac-toe and connect four, on a batch of boards in lock step.

`_place` is the rule for one board, and `@lanewise` runs it on them all. Such a function gets one
item of each array, as an unsigned integer (`Bits`), and returns the items that change. It has no
`if`: `select(test, a, b)` is `a if test else b`. `resize` and `literal` only set a number's width.
"""

from __future__ import annotations

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...game import DRAWN, ILLEGAL, LIVE, WON, Array, Batch
from ...jit.bits import bits_dtype, literal, resize, select, store
from ...jit.compiling import in_place_kernel
from ...jit.lanewise import Stack, lanewise
from ...jit.tracing import Bits
from ...lanes import count_live, gather, gather_stack, new_stack
from ...whole_numbers import as_flags
from .bitboards import cell_of, moves_to, playable, stones_from, with_steal
from .board import Board
from .layers import as_bitboard, makes_line, open_moves, with_stone


class BoardView:
    """Arrays of `Bits`, one value a lane."""

    def __init__(self, batch: BoardBatch) -> None:
        self._batch = batch
        self.legal = batch.legal  # one bit a move

    @property
    def mine(self) -> Array:
        """The mover's stones, as bitboards."""
        return self._batch.stones[self._batch.turn % 2]

    @property
    def theirs(self) -> Array:
        return self._batch.stones[1 - self._batch.turn % 2]

    def cells(self, lanes: Array | slice = slice(None)) -> Array:
        """(lanes, rows, columns), row 0 on top: 1 for the mover's stones, -1 for the other's."""
        board = self._batch.board
        mine, theirs = (
            as_flags(s[lanes], board.width).view(np.int8) for s in (self.mine, self.theirs)
        )
        return (mine - theirs).take(board.cell_bits, axis=1).reshape(-1, board.rows, board.columns)


class BoardBatch(Batch[BoardView]):
    """The rules work on layers. Bitboards are kept beside them once a strategy has asked."""

    def __init__(self, board: Board, lanes: int) -> None:
        self.board = board
        self.status = np.zeros(lanes, np.int8)
        self.legal = np.empty(lanes, bits_dtype(board.moves_width))
        self._turns = np.zeros(lanes, np.uint8)
        self._layers = [new_stack(board.layers, lanes, self.legal.dtype) for _seat in range(2)]
        self._stones: list[Array] = []
        self.opening_index: Array | None = None  # in the game's list, if it has one
        _allow_all_moves(board, self.legal)

    @property
    def stones(self) -> list[Array]:
        """Each seat's bitboards."""
        if not self._stones:
            for seat, layers in enumerate(self._layers):
                self._stones.append(np.zeros(len(self.status), bits_dtype(self.board.width)))
                if self._turns.max(initial=0) > seat or not len(self.status):  # none: to compile
                    _convert(self.board, self._stones[seat], layers)
        return self._stones

    def view(self) -> BoardView:
        return BoardView(self)

    def step(self, moves: Array) -> int:
        board, turn, status, seat = self.board, self.turn, self.status, self.turn % 2
        if board.steal and turn == 1:
            self._stones = []  # they are made again from the layers
        if self._stones:
            _follow(board, self._stones[seat], self._stones[1 - seat], status, moves)
        mine, theirs = self._layers[seat], self._layers[1 - seat]
        return _step(board, turn, status, self.legal, self._turns, moves, mine, theirs)

    def columns(self) -> dict[str, Array]:
        listed = {} if self.opening_index is None else {"opening_index": self.opening_index}
        return {"turns": self._turns.astype(np.int16), **listed}

    def select(self, lanes: NDArray[np.int32]) -> Self:
        batch = copy(self)
        batch.status = np.zeros(len(lanes), np.int8)
        batch.legal = gather(self.legal, lanes)
        batch._turns = np.full(len(lanes), self.turn, np.uint8)
        batch._layers = [gather_stack(layers, lanes) for layers in self._layers]
        batch._stones = [gather(stones, lanes) for stones in self._stones]
        batch.opening_index = None  # the whole batch has given it
        if self.longer_opening is not None:
            batch.longer_opening = self.longer_opening[lanes]
        return batch


@in_place_kernel
def _allow_all_moves(board: Board, legal: Array) -> None:
    for i in range(len(legal)):
        store(legal, i, moves_to(board, playable(board, stones_from(board, 0))))


@in_place_kernel
def _step(board: Board, turn: int, status: Array, *arrays: Array) -> int:
    seat = turn % 2
    if_no_line = DRAWN if turn + 1 == board.cells else LIVE
    _place(board, status, *arrays, WON + seat, if_no_line, ILLEGAL + seat)
    return count_live(status)


@lanewise
def _place(
    board: Board,
    status: Bits,
    legal: Bits,
    turns: Bits,
    move: Bits,
    mine: Stack,
    theirs: Stack,
    if_line: int,
    if_no_line: int,
    if_illegal: int,
) -> dict[str, Bits]:
    """A finished lane, or an illegal move, places no stone."""
    as_set = select(status == LIVE, literal(1, legal) << move & legal, 0)
    before, others = mine.first(board.layers), theirs.first(board.layers)
    if board.steal:
        return _place_or_steal(board, status, turns, as_set, before, others, if_line, if_illegal)
    own = with_stone(before, others, as_set)
    after = select(makes_line(board, before, own), resize(if_line, 8), resize(if_no_line, 8))
    return {
        "mine": own,
        "legal": open_moves(board, own, others),
        "turns": select(as_set != 0, turns + 1, turns),
        "status": select(as_set != 0, after, select(status == LIVE, resize(if_illegal, 8), status)),
    }


def _place_or_steal(
    board: Board,
    status: Bits,
    turns: Bits,
    as_set: Bits,
    mine: list[Bits],
    theirs: list[Bits],
    if_line: int,
    if_illegal: int,
) -> dict[str, Bits]:
    """The rest of `_place`. A lane with a steal fills a turn later than one without."""
    stolen = select(as_set >> board.placings != 0, theirs[0], 0)
    own = with_stone(mine, theirs, as_set & (1 << board.placings) - 1)
    own, others = [own[0] | stolen, *own[1:]], [theirs[0] ^ stolen, *theirs[1:]]
    free, turns = open_moves(board, own, others), select(as_set != 0, turns + 1, turns)
    if_no_line = select(free == 0, literal(DRAWN, status), LIVE)
    after = select(makes_line(board, mine, own), resize(if_line, 8), if_no_line)
    return {
        "mine": own,
        "theirs": others[:1],
        "legal": with_steal(board, free, turns == 1),
        "turns": turns,
        "status": select(as_set != 0, after, select(status == LIVE, resize(if_illegal, 8), status)),
    }


@in_place_kernel
def _follow(board: Board, mine: Array, theirs: Array, status: Array, moves: Array) -> None:
    _place_on_bitboard(board, mine, theirs, status, moves)


@lanewise
def _place_on_bitboard(
    board: Board, mine: Bits, theirs: Bits, status: Bits, move: Bits
) -> dict[str, Bits]:
    return {"mine": mine | cell_of(board, mine | theirs, select(status == LIVE, move, -1))}


@in_place_kernel
def _convert(board: Board, stones: Array, layers: Array) -> None:
    _from_layers(board, stones, layers)


@lanewise
def _from_layers(board: Board, stones: Bits, layers: Stack) -> dict[str, Bits]:
    return {"stones": as_bitboard(board, layers.first(board.layers))}
