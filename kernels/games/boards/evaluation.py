"""What `alphabeta` makes of an unfinished position. docs/board-games.md gives the table.

It leaves out what the next move would undo, such as a threat that can be blocked at once. Counting
that makes a search that ends on its own move weaker than one a move shorter.
"""

from ...jit.bits import count_bits, literal, select
from ...jit.tracing import Bits, traced
from .bitboards import playable, winning_cells
from .board import Board

_WIN_IN_ONE, _THREAT, _ON_OWN_ROW = 10_000, 4, 8


@traced
def evaluate(board: Board, mover: Bits, other: Bits) -> int:
    """For the mover."""
    wins, losses = (winning_cells(board, stones, mover | other) for stones in (mover, other))
    options = playable(board, mover | other)
    odd_rows = literal(sum(map(board.row_mask, range(board.rows - 1, -1, -2))), mover)
    own_rows = select(count_bits(mover | other) & 1 == 0, odd_rows, ~odd_rows)
    mine = _points(board, mover, other, wins & ~options & ~(losses << 1), own_rows)
    theirs = _points(board, other, mover, losses & ~options & ~(wins << 1), ~own_rows)
    return mine - theirs + select(wins & options != 0, _WIN_IN_ONE, 0)


def _points(board: Board, stones: Bits, others: Bits, threats: Bits, own_rows: Bits) -> int:
    points = _THREAT * count_bits(threats) + _ON_OWN_ROW * count_bits(threats & own_rows)
    for step in board.steps:
        # Each marks the lines, by their first cell, that are open, or hold one stone, or two.
        is_open, one, two = ~literal(0, stones), stones & 0, stones & 0
        for shift in range(0, step * board.in_a_row, step):
            is_open &= (~others & board.full) >> shift
            one, two = one | stones >> shift, two | one & stones >> shift
        points += count_bits(is_open & two)
    return points
