"""When a search must stop: after so much work, or so much time. Kernels hold it as an array."""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from ...kernels.game import Array
from ...kernels.jit.compiling import inlined, routine
from ...kernels.jit.pointers import read_clock
from ..player import own_time

UNLIMITED = 1 << 62
# Work is in the search's own unit, and times are in nanoseconds. With no clock, its address is 0.
_MOST_WORK, _CLOCK, _TIME, _BEGAN, _NEXT_LOOK = range(5)
_USED, _CLOSE_ENOUGH = 0.98, 64  # of the time; it stops within one part in this many of that


class Budget:
    def __init__(self, work: int | None, is_timed: bool) -> None:
        address = ctypes.cast(_clock(), ctypes.c_void_p).value if is_timed else 0
        self._numbers = np.array([work or UNLIMITED, address, 0, 0, 0], np.int64)

    def of(self, seconds: float) -> Array:
        self._numbers[_TIME] = seconds * _USED * 1e9
        return self._numbers


@cache
def _clock() -> Any:
    """Python's, so that it is the same one on every system as that by which a move is charged."""
    return ctypes.CFUNCTYPE(ctypes.c_int64)(lambda: int(own_time() * 1e9))


@inlined
def is_timed(budget: Array) -> bool:
    return budget[_CLOCK] != 0


@inlined
def begin(budget: Array) -> None:
    budget[_NEXT_LOOK] = 1 if is_timed(budget) else budget[_MOST_WORK]
    budget[_BEGAN] = read_clock(budget[_CLOCK]) if is_timed(budget) else 0


@inlined
def is_spent(budget: Array, work: int) -> bool:
    return work >= budget[_NEXT_LOOK] and _look(budget, work)


@routine
def _look(budget: Array, work: int) -> bool:
    """The next look comes when a third of the time left should have gone."""
    if work >= budget[_MOST_WORK]:
        return True
    spent = read_clock(budget[_CLOCK]) - budget[_BEGAN]
    left = budget[_TIME] - spent
    if left * _CLOSE_ENOUGH <= budget[_TIME]:
        return True
    more = int(work * min(left / (3 * max(spent, 1)), 3.0))
    budget[_NEXT_LOOK] = min(work + max(more, 1), budget[_MOST_WORK])
    return False
