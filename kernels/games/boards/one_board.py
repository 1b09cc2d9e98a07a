"""Forms of the rules in `bitboards.py` that are quicker on one board, as in a search.

Lines are sought in all four directions at once, which a loop over lanes cannot use.
"""

from functools import partial
from typing import Any

from ...jit.bits import count_bits, literal, resize
from ...jit.lanewise import any_over, union_over
from ...jit.move_sets import count_moves, nth_move
from ...jit.tracing import Bits, traced
from .bitboards import cell_of, gaps_along, lines_along, moves_to, playable, with_steal
from .board import Board


@traced
def is_in_line(board: Board, stones: Bits) -> bool:
    """`has_line`."""
    return any_over(board.steps, partial(lines_along, board), stones)


@traced
def threats(board: Board, stones: Bits, occupied: Bits) -> Bits:
    """`winning_cells`."""
    return union_over(board.steps, partial(gaps_along, board), stones) & ~occupied & board.full


@traced
def cell_of_known(board: Board, occupied: Bits, move: int) -> Bits:
    """`cell_of`, for a move that the game has."""
    if board.steal or not board.gravity:
        return cell_of(board, occupied, move)
    column = literal((1 << board.rows) - 1, occupied) << (move * board.stride & board.width - 1)
    return (occupied + board.row_mask(board.rows - 1)) & column


@traced
def move_at(board: Any, occupied: Bits, turn: int, bits: Bits) -> int:
    """The legal move that lies `bits / 2^32` of the way through them."""
    if board.steal or not board.gravity or board.columns >> board.rows:
        moves = with_steal(board, moves_to(board, playable(board, occupied)), turn == 1)
        return nth_move(board, moves, bits * count_moves(board, moves) >> 32)
    # Each column's bits serve as a counter. One multiplication sums the open columns up to each,
    # and a column keeps its spare bit in the subtraction if that sum is within those to skip.
    bottom = board.row_mask(board.rows - 1)
    is_open, spare = ~occupied >> board.rows - 1 & bottom, bottom << board.rows
    skipped = resize(bits * count_bits(is_open) >> 32, board.width)
    return count_bits((skipped * bottom + spare - is_open * bottom) & spare)
