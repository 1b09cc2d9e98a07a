"""Which moves the solver tries first. The order changes how long a search takes, never its score.

The weights were fitted on 7 x 6 to the size of whole searches, by random pairs of small changes.
Fitting each position's best move does worse: a steady order makes lines of play meet in the table.
"""

from functools import reduce
from operator import and_

import numpy as np

from ..game import Array
from ..games.boards.bitboards import playable
from ..games.boards.board import Board
from ..jit.bits import count_bits, literal, lowest_bit, select
from ..jit.tracing import Bits, traced
from .parity import followers_rows, under


def cell_weights(board: Board) -> Array:
    """For each cell's bit, what a move there is worth in any position: most in the middle."""
    weights = np.zeros(board.width, np.int64)
    for row, column in np.ndindex(board.rows, board.columns):
        height, top = board.rows - 1 - row, max(1, board.rows - 1)
        weight = 420 * min(column, board.columns - 1 - column) // max(1, board.columns - 1)
        weight += (145 * min(row, height) + 115 * height) // top
        weight += 37 * (row % 2 == 0) + 45 * (row == 0) + 9 * (2 * column < board.columns)
        weights[board.bit(row, column)] = weight
    return weights


@traced
def move_worth(board: Board, theirs: Bits, cell: Bits, replies: Bits) -> int:
    """A move is worth more for each line that it may join, and each reply that it rules out."""
    ruled_out = board.move_count - count_bits(replies)
    return 28 * _open_lines(board, theirs, cell) + 490 // board.move_count * ruled_out


def _open_lines(board: Board, theirs: Bits, cell: Bits) -> int:
    """How many lines through the cell have none of their stones."""
    free, count = ~theirs & board.full, 0
    for step in board.steps:
        shifts = range(0, board.in_a_row * step, step)
        ends = reduce(and_, (free << shift for shift in shifts))
        count += count_bits(ends & literal(sum(1 << s for s in shifts), cell) << lowest_bit(cell))
    return count


@traced
def threats_worth(
    board: Board, occupied: Bits, threats: Bits, their_threats: Bits, must_win: bool
) -> int:
    """What the threats of the side that has just moved are worth to it."""
    if not board.gravity:
        return 400 * count_bits(threats)
    at_once, rows = playable(board, occupied), followers_rows(board)
    useful = threats & ~(their_threats << 1)
    later = useful & ~at_once
    even = (board.cells - count_bits(occupied)) & 1 == 0
    return (
        select(must_win, 420, 160) * count_bits(later)
        + select(must_win, 250, 130) * count_bits(later & under(board, their_threats))
        + select(must_win, 500, 60) * count_bits(useful & useful >> 1)  # one on top of another
        + 180 * count_bits(later & select(even, literal(rows, later), ~rows))  # won by waiting
        + select(threats & at_once != 0, 170, 0)
    )
