"""What `alphabeta` makes of an unfinished position. docs/board-games.md gives the table.

It leaves out what the next move would undo, such as a threat that can be blocked at once. Counting
that makes a search that ends on its own move weaker than one a move shorter.
"""

from functools import partial

from ...jit.bits import count_bits, literal, select
from ...jit.lanewise import sum_over
from ...jit.tracing import Bits, traced
from .bitboards import lines_along, playable
from .board import Board
from .one_board import threats

_WIN_IN_ONE, _THREAT, _ON_OWN_ROW = 10_000, 4, 8


@traced
def evaluate(board: Board, mover: Bits, other: Bits) -> int:
    """For the mover."""
    wins, losses = (threats(board, stones, mover | other) for stones in (mover, other))
    options = playable(board, mover | other)
    odd_rows = literal(sum(map(board.row_mask, range(board.rows - 1, -1, -2))), mover)
    own_rows = select(count_bits(mover | other) & 1 == 0, odd_rows, ~odd_rows)
    mine = _points(wins & ~options & ~(losses << 1), own_rows)
    theirs = _points(losses & ~options & ~(wins << 1), ~own_rows)
    lines = sum_over(board.steps, partial(_lead_in_lines, board), mover, other)
    return mine - theirs + lines + select(wins & options != 0, _WIN_IN_ONE, 0)


def _points(cells: Bits, own_rows: Bits) -> int:
    return _THREAT * count_bits(cells) + _ON_OWN_ROW * count_bits(cells & own_rows)


def _lead_in_lines(board: Board, step: int, mover: Bits, other: Bits) -> int:
    """In those of one direction that hold two or more of a player's stones, and no others."""
    inside = lines_along(board, step, literal(board.full, mover))
    (mine, my_pairs), (theirs, their_pairs) = (_held(board, step, s) for s in (mover, other))
    return count_bits(my_pairs & ~theirs & inside) - count_bits(their_pairs & ~mine & inside)


def _held(board: Board, step: int, stones: Bits) -> tuple[Bits, Bits]:
    """The lines, by their first cell, with at least one of the stones, and with at least two."""
    one, two = stones, stones & 0
    for k in range(1, board.in_a_row):
        one, two = one | stones >> k * step, two | one & stones >> k * step
    return one, two
