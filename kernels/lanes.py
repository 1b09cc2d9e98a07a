"""Moving values between lanes, faster than NumPy's fancy indexing does."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .game import LIVE, Array
from .jit.compiling import in_place_kernel, inlined, kernel


@inlined
def count_live(status: NDArray[np.int8]) -> int:
    """In runs short enough to count in a byte, which vector code does 32 at a time."""
    live = 0
    for start in range(0, len(status), 128):
        count = np.uint8(0)
        for code in status[start : start + 128]:
            count = np.uint8(count + (code == LIVE))
        live += int(count)
    return live


@kernel
def live_lanes(status: NDArray[np.int8]) -> NDArray[np.int32]:
    lanes = np.empty(len(status) + 1, np.int32)
    count = np.uint64(0)  # unsigned indexes spare Numba's test for negative ones
    for i in range(len(status)):
        lanes[count] = i
        count += np.uint64(status[i] == LIVE)
    return lanes[:count]


@in_place_kernel
def lanes_of_seat(status: Array, seats: Array, seat: int, over: Array) -> int:
    """Fills in `over` as the status, but with other seats' lanes not live. Counts the live."""
    own = np.int8(seat)
    for i in range(len(status)):
        over[i] = status[i] | np.int8(seats[i] != own)
    return count_live(over)


@in_place_kernel
def answers_of_seat(
    status: Array, seats: Array, seat: int, over: Array, chosen: Array, moves: Array
) -> None:
    """Takes that seat's moves, and the faults that it has had. An `if` would not vectorise."""
    own = np.int8(seat)
    for i in range(len(status)):
        is_own = seats[i] == own
        moves[i] += (chosen[i] - moves[i]) * is_own
        status[i] += (over[i] - status[i]) * is_own


def gather(values: Array, lanes: NDArray[np.int32]) -> Array:
    """`values[lanes]`."""
    if values.ndim > 1 or values.dtype.kind not in "iu":
        return values.take(lanes, axis=0)
    return _gather(values, lanes)


@kernel
def _gather(values: Array, lanes: NDArray[np.int32]) -> Array:
    chosen = np.empty(len(lanes), values.dtype)
    for i in range(len(lanes)):
        chosen[i] = values[np.uint32(lanes[i])]
    return chosen


def new_stack(rows: int, lanes: int, dtype: np.dtype[Any]) -> Array:
    """Zeros, (rows, a few more than `lanes`): rows that lie 4,096 bytes apart evict each other."""
    return np.zeros((rows, (lanes | 127) + 65), dtype)


def gather_stack(stack: Array, lanes: NDArray[np.int32]) -> Array:
    """A new stack with these lanes of each row."""
    chosen = new_stack(len(stack), len(lanes), stack.dtype)
    _gather_rows(stack, lanes, chosen)
    return chosen


@in_place_kernel
def _gather_rows(stack: Array, lanes: NDArray[np.int32], chosen: Array) -> None:
    for row in range(len(stack)):
        for i in range(len(lanes)):
            chosen[row, i] = stack[row, np.uint32(lanes[i])]


@in_place_kernel
def scatter(values: Array, lanes: NDArray[np.int32], chosen: Array) -> None:
    """`values[lanes] = chosen`."""
    for i in range(len(lanes)):
        values[np.uint32(lanes[i])] = chosen[i]


@kernel
def interleave(even: Array, odd: Array, both: Array) -> None:
    """`both[0::2] = even` and `both[1::2] = odd`."""
    for i in range(len(even)):
        both[2 * i] = even[i]
        both[2 * i + 1] = odd[i]
