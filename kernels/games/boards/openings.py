"""Random openings for board games."""

import numpy as np
from numpy.typing import NDArray

from ...chance import any_move, draw
from ...errors import InputError
from ...game import Array
from ...jit.compiling import kernel, routine
from .bitboards import cell_of, has_line, moves_to, playable, stones_from
from .board import Board

_MOST_ATTEMPTS = 20_000
_TRIAL_DEALS = 16


def random_openings(board: Board, keys: NDArray[np.uint64], length: int) -> NDArray[np.int32]:
    """(deals, length) random moves, all drawn again for as long as they end the game."""
    # With no deals this is the rehearsal: better to refuse now than in the middle of a run.
    trial = keys if len(keys) else np.arange(_TRIAL_DEALS, dtype=np.uint64)
    attempts = _MOST_ATTEMPTS if len(keys) else _MOST_ATTEMPTS // 20
    moves = np.empty((len(trial), length), np.int32)
    if not _draw_openings(board, trial, attempts, moves):
        raise InputError(
            f"Random play nearly always ends this game within {length} moves: lower opening."
        )
    return moves[: len(keys)]


@kernel
def _draw_openings(board: Board, keys: Array, attempts: int, moves: Array) -> bool:
    for i in range(len(keys)):
        for attempt in range(attempts):
            if _stays_open(board, draw(keys[i], attempt), moves[i]):
                break
        else:
            return False
    return True


@routine
def _stays_open(board: Board, key: np.uint64, moves: Array) -> bool:
    mover = other = stones_from(board, 0)
    for turn in range(len(moves)):
        options = moves_to(board, playable(board, mover | other))
        moves[turn] = any_move(board, options, key, turn)
        mover, other = other, mover | cell_of(board, mover | other, moves[turn])
        if has_line(board, other):
            return False
    return True
