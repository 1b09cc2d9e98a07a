"""A board's rules on one player's stones, as `Bits`. `board.py` draws the layout.

They work on Python integers, and compile for each size of board.
"""

from functools import reduce
from operator import or_

from ...jit.bits import literal, resize, select
from ...jit.tracing import Bits, traced
from .board import Board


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
    on_board = resize(move, getattr(move, "width", 64)) < board.placings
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
    """The set of moves that lead to these playable cells."""
    # With gravity, a stone carries into its column's spare bit.
    return _squeezed(board, (cells + board.full) >> board.rows if board.gravity else cells)


@traced
def open_moves(board: Board, occupied: Bits) -> Bits:
    """`moves_to` all the playable cells, in fewer steps: a column is open if its top cell is."""
    return _squeezed(board, ~occupied >> board.rows - 1 if board.gravity else ~occupied)


def _squeezed(board: Board, flags: Bits) -> Bits:
    """The set of moves whose lowest cells are flagged, squeezed up by halves."""
    if board.gravity:
        places = [column * board.stride for column in range(board.columns)]
    else:
        places = list(board.cell_bits)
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
def with_steal(board: Board, moves: Bits, is_open: bool) -> Bits:
    """The set with the steal added, if the board has one."""
    return moves | select(is_open, literal(1 << board.placings, moves), 0) if board.steal else moves


@traced
def has_line(board: Board, stones: Bits) -> bool:
    return reduce(or_, (lines_along(board, step, stones) for step in board.steps)) != 0


def lines_along(board: Board, step: int, stones: Bits) -> Bits:
    """The cells where a line starts in one direction, by doubling shorter runs."""
    run = 1
    while run < board.in_a_row:
        more = min(run, board.in_a_row - run)
        stones &= stones >> more * step
        run += more
    return stones


@traced
def winning_cells(board: Board, stones: Bits, occupied: Bits) -> Bits:
    """The empty cells, playable or not, where one more stone would make a line."""
    found = stones & 0
    for step in board.steps:
        nothing_above = board.gravity and step == board.steps[0] and board.rows > 1
        found |= gaps_along(board, step, stones, nothing_above)
    return found & ~occupied & board.full


def gaps_along(board: Board, step: int, stones: Bits, only_last: bool = False) -> Bits:
    """The bits, free or not, that would complete a line in one direction."""
    needed = board.in_a_row - 1
    # before[k] and after[k]: the cells with k stones in a row on that side of them
    before, after = [~literal(0, stones)], [~literal(0, stones)]
    for k in range(1, needed + 1):
        before.append(before[-1] & (stones << k * step))
        after.append(after[-1] & (stones >> k * step))
    places = [needed] if only_last else range(needed + 1)
    return reduce(or_, (before[k] & after[needed - k] for k in places))
