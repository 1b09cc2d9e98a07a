"""Sets of positions or letters as 64 bits, and comparing all the letters of a word at once.

A word is `length` bytes from `start` in an array's memory, whatever its shape. The comparison
reads on past the word, so the array must come from `with_spare_end`.
"""

import math
from typing import Any

import numpy as np

from ...game import Array
from ...jit.bits import as_int, lowest_bit
from ...jit.compiling import inlined
from ...jit.intrinsics import equal_bytes
from ...word_lists.entries import LONGEST_WORD

_SHORT = 16  # bytes in the narrowest vector


def with_spare_end(shape: tuple[int, ...], value: int) -> Array:
    """An int8 array of this value, in memory that goes on for a word more."""
    size = math.prod(shape)
    return np.full(size + LONGEST_WORD, value, np.int8)[:size].reshape(shape)


@inlined
def signed(number: Any) -> int:
    """As an int64. Numba's `int` keeps an unsigned type, which beside a signed one is a float."""
    return np.int64(number)  # type: ignore[return-value]


@inlined
def copies(text: Array, start: int, length: int, letter: int) -> np.uint64:
    """Where the word has this letter."""
    if length <= _SHORT:
        return np.uint64(as_int(equal_bytes(text, start, letter, np.uint16(0)))) & first(length)
    return np.uint64(as_int(equal_bytes(text, start, letter, np.uint64(0)))) & first(length)


@inlined
def first(n: int) -> np.uint64:
    """The set of the first n positions or letters, for n from 1 to 64."""
    return ~np.uint64(0) >> np.uint64(64 - n)


@inlined
def only(index: int) -> np.uint64:
    """The set of this one position or letter."""
    return np.uint64(1) << np.uint64(index)


@inlined
def without_lowest(members: np.uint64) -> np.uint64:
    return members & (members - np.uint64(1))


@inlined
def nth_member(members: np.uint64, n: int, limit: int) -> int:
    """Counting from 0, for n below `limit`. A loop of a fixed length is never mispredicted."""
    for skipped in range(limit - 1):
        members &= members - np.uint64(skipped < n)
    return lowest_bit(members)
