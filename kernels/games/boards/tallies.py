"""A board's stones as one Python integer, their *tally*, to which a move is a single addition.

The low bits are a bitboard of the occupied cells. Above them lies a counter for each line and
player. It starts so that the line's last stone carries into its top bit, which one `&` finds.
"""

from array import array
from functools import cache, lru_cache

from .board import Board

# A stone: its move, its place (row by row from the top left), its player, its value in a board ID.
Drop = tuple[int, int, int, int]
# What a stone adds to a tally; the top bits of its lines' counters; the stone, as a tuple of one;
# and whether it fills its column. Plain tuples are the quickest to unpack.
Step = tuple[int, int, tuple[Drop], bool]


class Tallies:
    """The tables for one size of board."""

    def __init__(self, grid: Board) -> None:
        self.bottom_row = grid.row_mask(grid.rows - 1) if grid.gravity else 0
        # The places that each move fills, in the order in which it does.
        self.by_move = tuple(
            tuple(range(move, grid.cells, grid.placings))[::-1] for move in range(grid.placings)
        )
        size = (grid.in_a_row - 1).bit_length() + 1  # of a counter
        top = 1 << size - 1
        units = {
            (line, player): 1 << grid.width + (2 * number + player - 1) * size
            for number, line in enumerate(grid.lines)
            for player in (1, 2)
        }
        self.empty = (top - grid.in_a_row) * sum(units.values())
        self.steps: list[dict[int, Step]] = [{} for _ in range(grid.cells)]  # by place and player
        for place, steps in enumerate(self.steps):
            cell, move = 1 << grid.cell_bits[place], place % grid.placings
            for player in 1, 2:
                counted = sum(units[line, player] for line in grid.lines if line & cell)
                drop = move, place, player, player * 3 ** (grid.cells - 1 - place)
                steps[player] = counted + cell, counted * top, (drop,), place == move
        self.columns = {move: self._column(grid, each) for move, each in enumerate(self.by_move)}
        self._grid = grid
        self.count = lru_cache(64)(self._count)  # a search that undoes moves comes back to a few

    def _count(self, cells: bytes) -> tuple[int, int, bool]:
        """The ID and the tally of `PlainBoard.cells`, and whether a stone floats or is nobody's."""
        number, tally, is_odd, steps = 0, self.empty, False, self.steps
        for place, player in enumerate(array("q", cells)):
            if not player:
                continue
            if step := steps[place].get(player):
                number, tally = number + step[2][0][3], tally + step[0]
            else:
                number, is_odd = number + player * 3 ** (len(steps) - 1 - place), True
        occupied, bottom_row = tally & self._grid.full, self.bottom_row
        floats = bottom_row and occupied & occupied + bottom_row  # a carry stops at a gap
        return number, tally, is_odd or bool(floats)

    def __reduce__(self) -> tuple[object, ...]:
        return tallies_of, (self._grid,)

    def _column(self, grid: Board, places: tuple[int, ...]) -> tuple[int, list[dict[int, Step]]]:
        """Its cells, and the next steps by the `bit_length` of those that are occupied."""
        bits = [grid.cell_bits[place] for place in places]
        steps: list[dict[int, Step]] = [{}] * (bits[-1] + 2)
        for length, place in zip([0, *(bit + 1 for bit in bits)], places, strict=False):
            steps[length] = self.steps[place]
        return sum(1 << bit for bit in bits), steps


@cache
def tallies_of(grid: Board) -> Tallies:
    return Tallies(grid)
