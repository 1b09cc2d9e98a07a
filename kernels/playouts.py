"""Random play from a position to the end of its game, and the quick generator that drives it."""

from typing import Any

import numpy as np

from .jit.compiling import inlined
from .position import AnyPosition

_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
HALF = np.uint64(32)


@inlined
def advanced(state: np.uint64) -> np.uint64:
    """Knuth's 64-bit linear congruential generator: one multiply a draw. Use only its top half."""
    return state * _MULTIPLIER + _INCREMENT


@AnyPosition.method
def play_out(position: Any, state: np.uint64, by_points: bool) -> float:
    """The `worth` or `lead`, for `mover`, after uniformly random play. It spoils this position."""
    mover = position.mover
    while not position.is_over:
        state = advanced(state)
        move = position.likely_move(state >> HALF)
        if move < 0:  # a second draw keeps it uniform
            state = advanced(state)
            move = position.drawn_move(state >> HALF)
        position = position.moved(move)
    return float(position.lead(mover) if by_points else position.worth(mover))
