"""A board's position as one Python integer, its *tally*, to which a move is a single addition.

The low bits are a bitboard of the cells that can be played. Above them lies a counter for each line
and player. It starts so that the line's last stone carries into its top bit, which one `&` finds.
"""

from functools import cache
from operator import getitem

from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard, cells_by_move

# A stone: its move, its place among the cells, its player, and its value in a board ID.
Drop = tuple[int, int, int, int]
# What a stone adds to a tally; the top bits of its lines' counters; the stone, as a tuple of one;
# and whether it fills its column.
Step = tuple[int, int, tuple[Drop] | None, bool]


class Tallies:
    """The tables for one size of board."""

    def __init__(self, grid: Board) -> None:
        size = (grid.in_a_row - 1).bit_length() + 1  # of a counter
        top = 1 << size - 1
        units = {
            (line, player): 1 << grid.full.bit_length() + (2 * number + player - 1) * size
            for number, line in enumerate(grid.lines)
            for player in (1, 2)
        }
        # By the `bit_length` of a cell's bit, and then by player. A list, since single bits
        # collide in a dict.
        steps: list[dict[int, Step]] = [{} for _ in range(grid.full.bit_length() + 1)]
        self.columns: dict[int, tuple[int, list[dict[int, Step]]]] = {}  # their bits, and `steps`
        self._changes = [{0: 0} for _ in range(grid.cells)]  # by place, and then by player
        self._empty, self._gravity = (top - grid.in_a_row) * sum(units.values()), grid.gravity
        self._bottom_row = grid.row_mask(grid.rows - 1)
        for move, cells in enumerate(cells_by_move(grid)):
            bits = [cell[1] for cell in cells]
            self.columns[move], self._empty = (sum(bits), steps), self._empty + bits[0]
            for (place, bit, id_value, _, _), above in zip(cells, [*bits[1:], 0], strict=True):
                for player in 1, 2:
                    counted = sum(units[line, player] for line in grid.lines if line & bit)
                    change = self._changes[place][player] = counted + above - bit
                    drop = move, place, player, id_value * player
                    steps[bit.bit_length()][player] = change, counted * top, (drop,), not above

    def of(self, board: PlainBoard) -> int:
        """Its tally, or 0 if a stone floats or is neither player's."""
        occupied = board._stones[1] | board._stones[2]
        if self._gravity and occupied & occupied + self._bottom_row:  # a carry stops at a gap
            return 0
        try:
            return sum(filter(None, map(getitem, self._changes, board.cells)), self._empty)
        except KeyError:
            return 0


tallies_of = cache(Tallies)
