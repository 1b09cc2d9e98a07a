"""Bounds from the parity rules of games with gravity, which need no search.

A player who answers each move directly above it, the *follower*, gets every second cell of a
column: these cells are *claimed*. Where that leaves the other side no line, the game is decided.
"""

from ..games.boards.bitboards import has_line, playable
from ..games.boards.board import Board
from ..jit.bits import count_bits, select
from ..jit.tracing import Bits, traced

UNBOUNDED = 63


@traced
def win_score(board: Board, stones: int) -> int:
    """The score for making a line with the next stone, when the board holds this many."""
    return (board.cells + 1) // 2 - (stones >> 1)


@traced
def followers_rows(board: Board) -> int:
    """The top row and every second row below it."""
    return sum(board.row_mask(row) for row in range(0, board.rows, 2))


@traced
def under(board: Board, cells: Bits) -> Bits:
    """The cells that lie below all of these in their column."""
    stops = cells | board.row_mask(0) << 1
    return (stops - board.row_mask(board.rows - 1)) & ~stops & board.full


@traced
def odd_threats(board: Board, occupied: Bits, threats: Bits) -> Bits:
    """The threats, not yet playable, that have an odd number of cells above them."""
    return threats & ~playable(board, occupied) & ~followers_rows(board)


@traced
def follow_up_bound(board: Board, mine: Bits, occupied: Bits, threats: Bits, odd: Bits) -> int:
    """The most that the mover can score against a follower who has these threats.

    With an even number of empty cells, the follower claims `followers_rows`, and `odd` is empty.
    With an odd number it needs `odd_threats`. Play in the column of the first cannot pass that
    threat, which leaves an even number again, and there the follower claims the other rows.

    Columns with a cell to spare pair off: a move in one is answered in another, so their playable
    cells may go to either side. Play ends at a threat that is claimed.
    """
    spare_bit = ((odd & -odd) + board.full) & ~board.full  # the carry runs up the column
    rows = (spare_bit - (spare_bit >> board.rows)) ^ followers_rows(board)
    claimed = ~occupied & ~playable(board, occupied) & rows
    theirs, reached = (occupied ^ mine) | claimed, under(board, threats & claimed)
    # The mover puts off the cells directly below those threats, and then must take one.
    stones = count_bits(reached & ~((threats & claimed) >> 1)) + 1
    latest = select(stones < board.cells, stones, board.cells - 1)
    bound = select(has_line(board, theirs), -win_score(board, latest), 0)
    return select(has_line(board, reached & ~theirs), UNBOUNDED, bound)
