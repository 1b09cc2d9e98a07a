"""Grades a board game's moves by whether they keep the result that best play would get."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

from ..games.boards.bitboards import cell_of, has_line
from ..games.boards.board import Board
from ..games.boards.notation import draw_marks
from .opening_book import BOOK_BOARD
from .solver import Solver, solver_for

# Without a book, a position that takes more is not graded, and nor are those before it.
MOST_NODES = 2_000_000
_Valuer: TypeAlias = Callable[[int, int], int | None]  # of a position, for the side to move


class Grade(NamedTuple):
    turn: int  # moves made before this one
    seat: int
    before: int  # +1, 0 or -1 for the mover, with best play
    after: int


def grade_moves(board: Board, moves: Sequence[int], first_turn: int = 0) -> list[Grade]:
    return _grades(_valuer(board), _positions(board, moves), first_turn)


def grade_with_best(
    board: Board, moves: Sequence[int], first_turn: int = 0
) -> list[tuple[Grade, list[int]]]:
    """With the moves that keep each position's value: none in a lost one, where all do.

    Once a position has a move that is too hard to tell, only earlier mistakes get theirs, and
    then only those that are proved.
    """
    value_of, positions = _valuer(board), _positions(board, moves)
    graded, is_easy = [], True
    for grade in reversed(_grades(value_of, positions, first_turn)):
        best, is_mistake = [], grade.after < grade.before
        if is_mistake or (is_easy and grade.before >= 0):
            values = _move_values(board, value_of, *positions[grade.turn])
            is_easy &= None not in values.values()
            best = [move for move, value in values.items() if value == -grade.before]
        graded.append((grade, best if is_easy or is_mistake else []))
    return graded[::-1]


def _move_values(board: Board, value_of: _Valuer, mine: int, theirs: int) -> dict[int, int | None]:
    """After each legal move, for the other side."""
    cells = {move: cell_of(board, mine | theirs, move) for move in range(board.move_count)}
    return {move: value_of(theirs, mine | cell) for move, cell in cells.items() if cell}


def _grades(
    value_of: _Valuer, positions: Sequence[tuple[int, int]], first_turn: int
) -> list[Grade]:
    """From the last move back, so that each search leaves its results for the next."""
    grades, later = [], value_of(*positions[-1])
    for turn in reversed(range(first_turn, len(positions) - 1)):
        if later is None or (value := value_of(*positions[turn])) is None:
            break
        grades.append(Grade(turn, turn % 2, value, -later))
        later = value
    return grades[::-1]


def draw_blunder(board: Board, moves: Sequence[int], grade: Grade) -> list[str]:
    """Rows of X, O and ".", with the blunder in lower case and + for each better move."""
    value_of, positions = _valuer(board), _positions(board, moves)
    _grades(value_of, positions, grade.turn)  # so that the solver knows what it knew in grading
    mine, theirs = positions[grade.turn]
    own, other = "XO" if grade.turn % 2 == 0 else "OX"
    marks = {own: mine, other: theirs, "+": 0}
    marks[own.lower()] = cell_of(board, mine | theirs, moves[grade.turn])
    for move, value in _move_values(board, value_of, mine, theirs).items():
        if value == -grade.before:
            marks["+"] |= cell_of(board, mine | theirs, move)

    return draw_marks(board, marks)


def _positions(board: Board, moves: Sequence[int]) -> list[tuple[int, int]]:
    """The stones of the side to move and of the other, before each move and after the last."""
    positions = [(0, 0)]
    for move in moves:
        mine, theirs = positions[-1]
        positions.append((theirs, mine | cell_of(board, mine | theirs, move)))
    return positions


def _valuer(board: Board) -> _Valuer:
    """For one game. How far MOST_NODES reach depends on what a solver remembers, so each game
    gets a new one: otherwise its grades would depend on the games that its worker had before.
    """
    return _book_value if board == BOOK_BOARD else partial(_value, Solver(board), MOST_NODES)


@lru_cache(maxsize=1 << 14)
def _book_value(mine: int, theirs: int) -> int | None:
    return _value(solver_for(BOOK_BOARD), None, mine, theirs)


def _value(solver: Solver, most_nodes: int | None, mine: int, theirs: int) -> int | None:
    if has_line(solver.board, theirs):
        return -1
    return solver.score(mine, theirs, weak=True, most_nodes=most_nodes)
