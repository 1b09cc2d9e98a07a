"""Which of a game's openings are drawn."""

import hashlib
from collections.abc import Callable

import numpy as np

from ..errors import InputError
from ..games.boards.bitboards import cell_of
from ..games.boards.board_game import BoardGame
from ..games.boards.openings import NO_MOVE
from ..jit.cache import Tables, cached_tables
from .solver import solver_for, within_reach


def balanced(game: BoardGame, on_solved: Callable[[int], None]) -> BoardGame:
    """The game with only those. The verdicts are cached on disk."""
    board, openings = game.board, game.candidates

    def judge() -> Tables:
        if not within_reach(board, int((openings != NO_MOVE).sum(axis=1).min())):
            raise InputError(
                f"{game.name}: this board is too large to solve: leave out balanced, "
                "or use a smaller board or longer openings."
            )
        solver, known, drawn = solver_for(board), dict[tuple[int, int], bool](), list[bool]()
        for moves in openings.tolist():
            mine = theirs = 0
            for move in (move for move in moves if move != NO_MOVE):
                mine, theirs = theirs, mine | cell_of(board, mine | theirs, move)
            if (mine, theirs) not in known:
                known[mine, theirs] = solver.score(mine, theirs, weak=True) == 0
                on_solved(len(drawn))
            drawn.append(known[mine, theirs])
        return {"drawn": np.array(drawn)}

    key = repr(board), openings.shape, hashlib.sha256(openings.tobytes()).hexdigest()
    drawn = cached_tables(__name__, key, judge)["drawn"]
    if not drawn.any():
        raise InputError(
            f"{game.name}: none of its openings is drawn: leave out balanced, or use others."
        )
    return game.keeping(drawn)
