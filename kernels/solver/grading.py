"""Grades a board game's moves by whether they keep the result that best play would get."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..games.boards.bitboards import cell_of, has_line
from ..games.boards.board import Board
from ..games.boards.notation import draw_marks
from .opening_book import BOOK_BOARD
from .solver import solver_for

# Without a book, a position that takes more is not graded, and nor are those before it.
MOST_NODES = 2_000_000


class Grade(NamedTuple):
    turn: int  # moves made before this one
    before: int  # +1, 0 or -1 for the mover, with best play
    after: int


def grade_moves(board: Board, moves: Sequence[int], first_turn: int = 0) -> list[Grade]:
    """From the last move back, so that each search leaves its results for the next."""
    positions, grades = _positions(board, moves), []
    later = _value(board, *positions[-1])
    for turn in reversed(range(first_turn, len(moves))):
        if later is None or (value := _value(board, *positions[turn])) is None:
            break
        grades.append(Grade(turn, value, -later))
        later = value
    return grades[::-1]


def draw_blunder(board: Board, moves: Sequence[int], grade: Grade) -> list[str]:
    """Rows of X, O and ".", with the blunder in lower case and + for each better move."""
    mine, theirs = _positions(board, moves)[grade.turn]
    own, other = "XO" if grade.turn % 2 == 0 else "OX"
    marks = {own: mine, other: theirs, "+": 0}
    marks[own.lower()] = cell_of(board, mine | theirs, moves[grade.turn])
    for move in range(board.move_count):
        cell = cell_of(board, mine | theirs, move)
        if cell and _value(board, theirs, mine | cell) == -grade.before:
            marks["+"] |= cell

    return draw_marks(board, marks)


def _positions(board: Board, moves: Sequence[int]) -> list[tuple[int, int]]:
    """The stones of the side to move and of the other, before each move and after the last."""
    positions = [(0, 0)]
    for move in moves:
        mine, theirs = positions[-1]
        positions.append((theirs, mine | cell_of(board, mine | theirs, move)))
    return positions


@lru_cache(maxsize=1 << 14)
def _value(board: Board, mine: int, theirs: int) -> int | None:
    if has_line(board, theirs):
        return -1
    most_nodes = None if board == BOOK_BOARD else MOST_NODES
    return solver_for(board).score(mine, theirs, weak=True, most_nodes=most_nodes)
