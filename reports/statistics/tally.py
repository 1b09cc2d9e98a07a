"""Tallies: how often each value occurs. Their size does not grow with the number of games."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.integer[Any]]
Numbers: TypeAlias = NDArray[Any]  # whole numbers, or finite floats
Tally: TypeAlias = Mapping[float, float]  # value -> how many independent units had it

MOST_DISTINCT = 1 << 13  # values that a `Spread` counts one by one
LARGEST = 1e290  # the sum of any run's values is then finite
_CELL_BITS = 10
_FEW = 128  # values, which Python counts sooner than NumPy starts


def count_values(values: Integers) -> Counter[int]:
    """Exact counts, as Python integers, which cannot wrap."""
    if not len(values):
        return Counter()
    if len(values) <= _FEW:
        return Counter(sorted(values.tolist()))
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


def divided(counts: Mapping[Any, float], divisor: float) -> Tally:
    """The tally of numbers that stand for halves, quarters or other fractions."""
    tally: dict[float, float] = {}
    for value, count in counts.items():  # large whole numbers may fall on one float
        tally[value / divisor] = tally.get(value / divisor, 0) + count
    return tally


def widened(values: Numbers) -> Numbers:
    """In a type in which four of them can be added or subtracted without wrapping round."""
    is_small = values.itemsize < 8 or -(1 << 60) < values.min() <= values.max() < 1 << 60
    return values.astype(np.int64 if values.dtype.kind != "f" and is_small else float, copy=False)


class Spread:
    """A tally of any numbers, in bounded memory. It does not depend on how they are batched.

    Past MOST_DISTINCT values it keeps only each cell's count, sum and sum of squares, on a grid
    that spans them. A cell's width is a power of two, so a wider grid is made of whole cells.
    """

    def __init__(self) -> None:
        self.units = 0
        self._counts: Counter[Any] = Counter()  # until there is a grid
        self._least, self._most = math.inf, -math.inf
        self._width = 0.0  # of a cell, once there is a grid
        # For each cell: its lower edge over `_width`, and the three sums, in widths from that edge.
        self._cells = np.zeros((4, 0))

    def add(self, values: Numbers) -> None:
        if not len(values):
            return
        least, most = values.min().item(), values.max().item()
        self._cover(len(values), least, most)
        if values.dtype.kind != "f" and most - least < 1 << 16:
            self._count(count_values(values))
        elif self._width:
            self._pour_values(values)
        else:
            distinct, times = np.unique(values, return_counts=True)
            if len(distinct) > MOST_DISTINCT:
                self._pour_values(values)
            else:
                self._count(dict(zip(distinct.tolist(), times.tolist(), strict=True)))

    def merge(self, other: Spread) -> None:
        self._cover(other.units, other._least, other._most)
        if other._width:
            self._pour(other._cells, other._width)
        self._count(other._counts)

    def tally(self) -> Tally:
        """A cell stands as two values, which have its mean and its variance."""
        if not self._width:
            return self._counts
        edges, counts, sums, squares = self._cells
        means = sums / counts
        deviations = np.sqrt(np.maximum(squares / counts - means**2, 0))
        tally: Counter[Any] = Counter()
        for offsets in (means - deviations, means + deviations):
            values = (edges + offsets) * self._width
            for value, count in zip(values.tolist(), counts.tolist(), strict=True):
                tally[value] += count / 2
        return tally

    def _cover(self, units: int, least: float, most: float) -> None:
        self.units += units
        self._least, self._most = min(self._least, least), max(self._most, most)

    def _count(self, counts: Mapping[Any, int]) -> None:
        self._counts.update(counts)
        if self._counts and (self._width or len(self._counts) > MOST_DISTINCT):
            self._pour(np.zeros((4, 0)), 0.0)

    def _pour_values(self, values: Numbers) -> None:
        self._pour(_in_cells(values.astype(float), None, self._due_width()), self._due_width())

    def _due_width(self) -> float:
        exponent = math.frexp(self._most - self._least)[1] - _CELL_BITS
        return math.ldexp(1, max(exponent, -1074))

    def _pour(self, cells: NDArray[np.float64], their_width: float) -> None:
        """Puts these cells, and all that is held, on the grid that is now due."""
        width = self._due_width()
        parts = [_coarser(self._cells, self._width / width), _coarser(cells, their_width / width)]
        if self._counts:
            values, times = np.array(list(self._counts.items()), float).T
            parts.append(_in_cells(values, times, width))
        edges, *sums = np.concatenate(parts, axis=1)
        self._cells, self._width, self._counts = _gathered(edges, *sums), width, Counter()


def _in_cells(values: Numbers, times: Numbers | None, width: float) -> NDArray[np.float64]:
    places = values / width
    edges = np.floor(places)
    offsets = places - edges
    sums = offsets if times is None else offsets * times
    return _gathered(edges, times, sums, sums * offsets)


def _coarser(cells: NDArray[np.float64], ratio: float) -> NDArray[np.float64]:
    """The same cells, measured on a grid of which each covers `ratio` of a cell."""
    edges, counts, sums, squares = cells
    wider = np.floor(edges * ratio)
    shift, sums = edges * ratio - wider, sums * ratio
    squares = squares * ratio**2 + 2 * shift * sums + counts * shift**2
    return np.array([wider, counts, sums + counts * shift, squares])


def _gathered(edges: Numbers, *sums: Numbers | None) -> NDArray[np.float64]:
    """Adds up those with the same edge. The first sum is the count, or None for one each."""
    first = edges.min()
    places = (edges - first).astype(np.intp)
    totals = [np.bincount(places, each) for each in sums]
    return np.array([first + np.arange(len(totals[0])), *totals])[:, totals[0] > 0]
