"""Tallies: how often each value occurs. Their size does not grow with the number of games."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.integer[Any]]
Tally: TypeAlias = Mapping[float, float]  # value -> how many independent units had it


def count_values(values: Integers) -> Counter[int]:
    """Exact counts, as Python integers, which cannot wrap."""
    if not len(values):
        return Counter()
    least, most = int(values.min()), int(values.max())
    if most - least < 10:  # for outcomes, vector comparisons beat bincount several times over
        counts = {value: int(np.count_nonzero(values == value)) for value in range(least, most + 1)}
    elif most - least < 1 << 16:
        counts = dict(enumerate(np.bincount(values.astype(np.int64) - least).tolist(), least))
    else:
        distinct, times = np.unique(values, return_counts=True)
        counts = dict(zip(distinct.tolist(), times.tolist(), strict=True))
    return +Counter(counts)


def count_cells(cells: Integers, size: int) -> Integers:
    """How often each number below `size` occurs. Bytes are counted two at a time."""
    if cells.itemsize > 1 or len(cells) % 2 or len(cells) < 1 << 17:
        return np.bincount(cells, minlength=size)
    pairs = np.bincount(cells.view(np.uint16), minlength=256 * size).reshape(size, 256)
    return pairs.sum(axis=0)[:size] + pairs.sum(axis=1)


def divided(counts: Mapping[int, int], divisor: int) -> Tally:
    """The tally of whole numbers that stand for halves, quarters or other fractions."""
    return {value / divisor: count for value, count in counts.items()}
