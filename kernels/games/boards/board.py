"""The shape of a board on which players make lines, and its layout as a bitboard.

A player's stones are one number. A spare bit, always clear, ends each column (or each row, without
gravity), so that no line runs over an edge. Connect four and tic-tac-toe:

    .  .  .  .  .  .  .
    5 12 19 26 33 40 47        0  1  2  .
    4 11 18 25 32 39 46        4  5  6  .
    3 10 17 24 31 38 45        8  9 10  .
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42

A *move* is a column, or without gravity a cell's number, row by row. A *cell* is a single bit.
The *steal*, on a board that has it, is one more move after those. Only a game's second move can be
one. The first stone changes owner, so the bitboards of the mover and the other stay as they were.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from ...errors import InputError
from ...jit.constants import Constant, width_for

MOST_CELLS = 79  # a board ID has a base-3 digit for each, in 38 decimal digits


@dataclass(frozen=True)
class Board(Constant):
    """A board's shape. Kernels compile once for each, with all of these as literals."""

    columns: int
    rows: int
    in_a_row: int
    gravity: bool
    steal: bool = False

    @property
    def cells(self) -> int:
        return self.columns * self.rows

    @property
    def placings(self) -> int:
        """How many moves place a stone. It is also the steal's number."""
        return self.columns if self.gravity else self.cells

    @property
    def move_count(self) -> int:
        return self.placings + self.steal

    @cached_property
    def without_steal(self) -> "Board":
        return replace(self, steal=False)

    def refuse_steal(self, who: str) -> None:
        if self.steal:
            raise InputError(f"{who} does not know the steal: leave out steal=True.")

    @property
    def move_noun(self) -> str:
        return "column" if self.gravity else "cell"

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

    @cached_property
    def cell_bits(self) -> tuple[int, ...]:
        """The bit of each cell, row by row from the top left."""
        return tuple(self.bit(*divmod(cell, self.columns)) for cell in range(self.cells))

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


TIC_TAC_TOE = Board(columns=3, rows=3, in_a_row=3, gravity=False)
