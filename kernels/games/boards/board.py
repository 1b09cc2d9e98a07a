"""Boards on which players make lines, as bitboards: every operation, once, for every size.

A player's stones are one `Bits`. A spare bit, always clear, ends each column (or each row, without
gravity), so that no line runs over an edge. Connect four and tic-tac-toe:

    .  .  .  .  .  .  .
    5 12 19 26 33 40 47        0  1  2  .
    4 11 18 25 32 39 46        4  5  6  .
    3 10 17 24 31 38 45        8  9 10  .
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42

A *move* is a column, or without gravity a cell's number, row by row. A *cell* is a single bit.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from ...chance import below
from ...jit.bits import as_int, literal, resize, select, width_for
from ...jit.tracing import Bits, Constant, traced


@dataclass(frozen=True)
class Board(Constant):
    """A board's shape. Kernels compile once for each, with all of these as literals."""

    columns: int
    rows: int
    in_a_row: int
    gravity: bool

    @property
    def cells(self) -> int:
        return self.columns * self.rows

    @property
    def move_count(self) -> int:
        return self.columns if self.gravity else self.cells

    @property
    def layers(self) -> int:
        """How many times a move can be made."""
        return self.rows if self.gravity else 1

    @property
    def stride(self) -> int:
        return (self.rows if self.gravity else self.columns) + 1

    @property
    def width(self) -> int:
        """Of the `Bits` that hold stones."""
        return width_for(self.stride * (self.columns if self.gravity else self.rows))

    @property
    def moves_width(self) -> int:
        """Of the `Bits` that hold a set of moves."""
        return width_for(self.move_count, least=8)

    @property
    def steps(self) -> tuple[int, ...]:
        """The distance in bits to the next cell of a line, for each direction."""
        return 1, self.stride, self.stride - 1, self.stride + 1

    def bit(self, row: int, column: int) -> int:
        """The index of a cell's bit. Row 0 is on top."""
        if self.gravity:
            return column * self.stride + self.rows - 1 - row
        return row * self.stride + column

    def row_mask(self, row: int) -> int:
        return sum(1 << self.bit(row, column) for column in range(self.columns))

    @cached_property
    def full(self) -> int:
        return sum(self.row_mask(row) for row in range(self.rows))

    @cached_property
    def lines(self) -> tuple[int, ...]:
        """Each winning line's cells."""
        runs = (
            sum(1 << start + k * step for k in range(self.in_a_row))
            for start in range(self.width)
            for step in self.steps
        )
        return tuple(run for run in runs if run & self.full == run)


@traced
def stones_from(board: Board, number: int) -> Bits:
    """A whole number, usually 0, as this board's `Bits`."""
    return resize(number, board.width)


@traced
def playable(board: Board, occupied: Bits) -> Bits:
    """The cells that can take a stone now."""
    if board.gravity:  # the carry runs up each column to its first gap
        return (occupied + board.row_mask(board.rows - 1)) & board.full
    return ~occupied & board.full


@traced
def reach(board: Board, move: int) -> Bits:
    """The cells that a move could ever fill: none, if it is off the board."""
    on_board = resize(move, getattr(move, "width", 64)) < board.move_count
    byte = resize(move, 8)  # vector code does four times as many of these at once
    if board.gravity:
        cells, shift = (1 << board.rows) - 1, byte * board.stride
    else:
        rows_above = (resize(byte >= board.columns * row, 8) for row in range(1, board.rows))
        cells, shift = 1, sum(rows_above, byte)
    past_the_end = min(board.width, 255)
    return (
        literal(cells, stones_from(board, move)) << select(on_board, shift, past_the_end)
    ) & board.full


@traced
def cell_of(board: Board, occupied: Bits, move: int) -> Bits:
    """The cell that a move fills: none, if it is illegal."""
    return playable(board, occupied) & reach(board, move)


@traced
def moves_to(board: Board, cells: Bits) -> Bits:
    """The set of moves that lead to these playable cells: a flag each, squeezed up by halves."""
    if board.gravity:  # a stone carries into its column's spare bit
        flags = (cells + board.full) >> board.rows
        places = [column * board.stride for column in range(board.columns)]
    else:
        flags = cells
        places = [board.bit(*divmod(move, board.columns)) for move in range(board.cells)]
    gap, step = board.rows if board.gravity else 1, 1
    while step * gap <= places[-1] - len(places) + 1:
        shifts = [((place - move) // gap & step) * gap for move, place in enumerate(places)]
        going = sum(1 << place for place, shift in zip(places, shifts, strict=True) if shift)
        staying = sum(1 << place for place in places) - going
        flags = flags & staying | (flags & going) >> step * gap
        places = [place - shift for place, shift in zip(places, shifts, strict=True)]
        step *= 2
    return resize(flags & (1 << len(places)) - 1, board.moves_width)


@traced
def count_moves(board: Board, moves: Bits) -> int:
    """How many moves a set holds. Unrolled, which vectorises where a population count does not."""
    return as_int(sum((moves >> move) & 1 for move in range(board.move_count)))


@traced
def nth_move(board: Board, moves: Bits, n: int) -> int:
    """The move with n others of the set below it: the number of prefixes that hold at most n."""
    wanted = resize(n, board.moves_width)
    seen = move_found = moves & 0
    for move in range(board.move_count - 1):
        seen += (moves >> move) & 1
        move_found += resize(seen <= wanted, board.moves_width)
    return as_int(move_found)


@traced
def any_move(board: Board, moves: Bits, key: Bits, turn: int) -> int:
    """A member of the set, each as likely as the next."""
    return nth_move(board, moves, below(key, turn, count_moves(board, moves)))


@traced
def has_line(board: Board, stones: Bits) -> bool:
    return reduce(or_, (_runs(stones, step, board.in_a_row) for step in board.steps)) != 0


def _runs(stones: Bits, step: int, length: int) -> Bits:
    """The cells where a run of `length` stones starts, by doubling shorter runs."""
    run = 1
    while run < length:
        more = min(run, length - run)
        stones &= stones >> more * step
        run += more
    return stones


@traced
def winning_cells(board: Board, stones: Bits, occupied: Bits) -> Bits:
    """The empty cells, playable or not, where one more stone would make a line."""
    found = stones & 0
    needed = board.in_a_row - 1
    for step in board.steps:
        # before[k] and after[k]: the cells with k stones in a row on that side of them
        before, after = [~literal(0, stones)], [~literal(0, stones)]
        for k in range(1, needed + 1):
            before.append(before[-1] & (stones << k * step))
            after.append(after[-1] & (stones >> k * step))
        nothing_above = board.gravity and step == board.steps[0] and board.rows > 1
        for k in [needed] if nothing_above else range(needed + 1):
            found |= before[k] & after[needed - k]
    return found & ~occupied & board.full
