"""What counts as a whole number, in a move or a setting, and numbers as sets of bits."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError


def as_index(value: Any, count: int) -> int:
    """The value as an `int` below `count`, or else -1. NumPy's integers count; bools do not."""
    if type(value) is not int:
        if isinstance(value, bool):
            return -1
        try:
            value = operator.index(value)
        except TypeError:
            return -1
    return value if 0 <= value < count else -1


def whole_setting(name: str, value: Any, low: int, high: int) -> int:
    number = as_index(value, high + 1)
    if number < low:
        raise InputError(f"{name} must be a whole number from {low} to {high:_}, not {value!r}.")
    return number


def as_flags(sets: NDArray[Any], count: int) -> NDArray[np.bool_]:
    """Sets of bits, each an item or a row, as booleans: (lanes, bits)."""
    size = sets.itemsize * (sets.shape[1] if sets.ndim > 1 else 1)
    octets = np.ascontiguousarray(sets).view(np.uint8).reshape(len(sets), size)
    return np.unpackbits(octets, axis=1, count=count, bitorder="little").view(np.bool_)
