"""Exact scores of tic-tac-toe and connect four positions.

A score is for the side to move: 0 for a draw, else (cells + 1) // 2 + 1 less the winner's stones
at the end, and negative for a loss. Positions are bitboards in Python integers, with no line yet.
"""

import threading
from functools import cache

import numpy as np

from ..games.boards.bitboards import has_line, playable, reach
from ..games.boards.board import Board
from ..jit.bits import bits_dtype
from .opening_book import BOOK_BOARD, NO_BOOK, open_book
from .parity import win_score
from .search import OUT_OF_NODES, new_memory, search

_NO_LIMIT = 1 << 62
_LARGEST_SEARCH = 5e12  # by `search_size`: takes in 6 x 6, 7 x 5 and 8 x 4
_TRIAL_NODES = 2_000_000


class Solver:
    """Scores positions on one board, and remembers what it learns. Threads take turns at it."""

    def __init__(self, board: Board, book: bool = True) -> None:
        board.refuse_steal("The solver")
        self.board = board
        self._memory = new_memory(board, open_book() if book and board == BOOK_BOARD else NO_BOOK)
        self._reaches = [reach(board, move) for move in range(board.move_count)]
        self._dtype = bits_dtype(board.width)
        self._lock = threading.Lock()

    @property
    def nodes(self) -> int:
        """Positions searched so far. Another thread may read it during a search."""
        return int(self._memory.counter[0])

    def score(
        self, mine: int, theirs: int, weak: bool = False, most_nodes: int | None = None
    ) -> int | None:
        """The score, or with `weak` its sign. None if `most_nodes` were too few to tell.

        How many nodes a position needs depends on what the solver remembers; its score does not.
        """
        limit = 1 if weak else self.board.cells
        score = self._within(mine, theirs, -limit, limit, most_nodes)
        return None if score == OUT_OF_NODES else score

    def move_scores(self, mine: int, theirs: int, weak: bool = False) -> dict[int, int]:
        """What each legal move scores for the side that makes it."""
        limit = 1 if weak else self.board.cells
        return self._moves_within(mine, theirs, -limit, limit)

    def best_moves(self, mine: int, theirs: int, weak: bool = False) -> tuple[int, list[int]]:
        """The score and the moves that keep it: quicker than scoring every move."""
        limit = 1 if weak else self.board.cells
        best = self._within(mine, theirs, -limit, limit)
        if weak:
            return best, self.moves_worth(mine, theirs, best)
        scores = self._moves_within(mine, theirs, best - 1, best)
        return best, [move for move, score in scores.items() if score == best]

    def moves_worth(self, mine: int, theirs: int, value: int) -> list[int]:
        """The moves that get at least this result: +1, 0 or -1."""
        if value < 0:
            free = playable(self.board, mine | theirs)
            return [move for move, cells in enumerate(self._reaches) if free & cells]
        scores = self._moves_within(mine, theirs, value - 1, value)
        return [move for move, score in scores.items() if score == value]

    def _moves_within(self, mine: int, theirs: int, floor: int, ceiling: int) -> dict[int, int]:
        scores, free = {}, playable(self.board, mine | theirs)
        for move, cells in enumerate(self._reaches):
            if not (cell := free & cells):
                continue
            if has_line(self.board, mine | cell):
                win = win_score(self.board, (mine | theirs).bit_count())
                scores[move] = min(max(win, floor), ceiling)
            else:
                scores[move] = -self._within(theirs, mine | cell, -ceiling, -floor)
        return scores

    def _within(
        self, mine: int, theirs: int, floor: int, ceiling: int, most_nodes: int | None = None
    ) -> int:
        size = self._dtype.itemsize
        packed = int(mine).to_bytes(size, "little") + int(theirs).to_bytes(size, "little")
        position = np.frombuffer(packed, self._dtype)
        with self._lock:
            last_node = _NO_LIMIT if most_nodes is None else self.nodes + min(most_nodes, _NO_LIMIT)
            return search(self.board, position, floor, ceiling, self._memory, last_node)


_solvers: dict[tuple[Board, bool], Solver] = {}
_making = threading.Lock()
_MOST_KEPT = 2  # so that a sweep over boards does not keep a table for each


def solver_for(board: Board, book: bool = True) -> Solver:
    """This process's solver for a board. Only 7 x 6 connect four has a book."""
    key = board, book and board == BOOK_BOARD
    with _making:
        solver = _solvers[key] = _solvers.pop(key) if key in _solvers else Solver(*key)
        if len(_solvers) > _MOST_KEPT:
            del _solvers[next(iter(_solvers))]
        return solver


def forget_solvers() -> None:
    """Frees their tables."""
    with _making:
        _solvers.clear()


def search_size(board: Board, stones: int) -> float:
    """Roughly how many positions lie ahead: the ways to stack stones in the empty cells."""
    if not board.gravity:
        return 3.0 ** (board.cells - stones)
    return (2 ** ((board.cells - stones) / board.columns + 1) - 1) ** board.columns


@cache
def within_reach(board: Board, stones: int) -> bool:
    """Whether positions with this many stones or more are solved in seconds or minutes."""
    if board == BOOK_BOARD or search_size(board, stones) <= _LARGEST_SEARCH:
        return True
    # Short lines end a game early on any board. A new solver gives the same verdict every time.
    return Solver(board).score(0, 0, most_nodes=_TRIAL_NODES) is not None
