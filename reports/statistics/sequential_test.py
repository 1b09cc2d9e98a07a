"""The generalized sequential probability ratio test, on the mean of a bounded value."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .intervals import FEWEST_TELLING_UNITS, FEWEST_UNITS
from .tally import Numbers, Spread, Tally

PAIR_VALUES = (0, 1, 2, 3, 4)  # a pair's score, in quarters
FIRST_LOOK = 10  # units
_EMPTY_CELL = 0.001
_LOOKS_GROW_BY = 1000  # after this many units, a look comes each time they grow by one in this many
_SPARSE_CAUTION = 1.2  # the fit to a few units adds up to a fifth to an error rate
_KEPT_BITS = 4  # of an open-ended unit: rounding adds at most 0.4% of its square to the variance
_GOLDEN = (math.sqrt(5) - 1) / 2


def llr_bounds(alpha: float, beta: float) -> tuple[float, float]:
    """Wald's: stop for the null hypothesis below the first, and against it above the second."""
    return math.log(beta / (1 - alpha)), math.log((1 - beta) / alpha)


def sparse_bounds(bounds: tuple[float, float]) -> tuple[float, float]:
    """Wider ones, for while nearly all units are level.

    Wald's allow for tests that stop at the other bound first, and a level run never does.
    """
    lower, upper = map(math.exp, bounds)
    alpha = (1 - lower) / (upper - lower)
    return math.log(lower * (1 - alpha) / _SPARSE_CAUTION), math.log(_SPARSE_CAUTION / alpha)


def score_for(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def log_likelihood_ratio(
    counts: ArrayLike, values: ArrayLike, means: tuple[float, float], possible: Sequence[float]
) -> NDArray[Any]:
    """Between the likeliest distributions with the second mean and the first, for each row.

    The `possible` values, which include the least and the greatest, never count as wholly absent.
    """
    values, counts = np.asarray(values, float), np.asarray(counts, float)
    counts = np.where(np.isin(values, possible) & (counts == 0), _EMPTY_CELL, counts)
    return _cost(counts, values - means[0]) - _cost(counts, values - means[1])


def _cost(counts: NDArray[Any], offsets: NDArray[Any]) -> NDArray[Any]:
    """The log-likelihood given up by forcing the mean offset to 0.

    That divides each frequency by 1 + t x offset, for the one t that leaves them adding up to 1.
    """
    low = np.full((*counts.shape[:-1], 1), -1 / offsets.max())
    high = np.full_like(low, -1 / offsets.min())
    for _ in range(50):
        middle = (low + high) / 2
        too_low = (counts * offsets / (1 + middle * offsets)).sum(axis=-1, keepdims=True) > 0
        low, high = np.where(too_low, middle, low), np.where(too_low, high, middle)
    return (counts * np.log1p((low + high) / 2 * offsets)).sum(axis=-1)


@dataclass
class SequentialTest:
    """Takes units in index order. Where it stops does not depend on how they are batched."""

    means: tuple[float, float]  # under the null hypothesis, and under the alternative
    possible: Sequence[float]  # in order, with a level unit half way between the ends
    bounds: tuple[float, float]
    counts: Counter[float] = field(default_factory=Counter)  # of the units up to the stop
    llr: float = 0.0
    is_better: bool | None = None  # None until it stops
    _next_look: int = FIRST_LOOK

    @property
    def units(self) -> int:
        return self.counts.total()

    def tally(self) -> Tally:
        return self.counts

    def add(self, units: Numbers) -> None:
        if self.is_better is not None or not len(units):
            return
        looks, before = [], self.units
        while self._next_look <= before + len(units):
            looks.append(self._next_look - before)
            self._next_look += max(self._next_look // _LOOKS_GROW_BY, 1)
        values = np.union1d(np.unique(units), [*self.possible, *self.counts])
        # A row for each look, and a last one for all the units.
        stretch = np.repeat(np.arange(len(looks) + 1), np.diff([0, *looks, len(units)]))
        cells = stretch * len(values) + np.searchsorted(values, units)
        added = np.bincount(cells, minlength=(len(looks) + 1) * len(values))
        counts = added.reshape(-1, len(values)).cumsum(axis=0) + [self.counts[v] for v in values]
        llr = log_likelihood_ratio(counts, values, self.means, self.possible)
        telling = counts[:, 2 * values != self.possible[0] + self.possible[-1]].sum(axis=1)
        is_sparse = telling[:, None] < FEWEST_TELLING_UNITS
        lower, upper = np.where(is_sparse, sparse_bounds(self.bounds), self.bounds).T
        crossed = np.flatnonzero(((llr <= lower) | (llr >= upper))[:-1])
        row = crossed[0] if len(crossed) else -1
        self.counts = +Counter(dict(zip(values.tolist(), counts[row].tolist(), strict=True)))
        self.llr = float(llr[row])
        self.is_better = self.llr >= self.bounds[1] if len(crossed) else None


@dataclass
class OpenEndedTest(SequentialTest):
    """For units of any size, whole or not. `possible` is only a first guess at their two ends.

    The ends move out to twice the largest unit so far. Each unit is rounded to a few bits, up or
    down with the chances that keep its mean, so that there are few values to fit.
    """

    _next_look: int = FEWEST_UNITS  # fewer say too little of the ends, if the guess was poor
    _unrounded: Spread = field(default_factory=Spread)

    def tally(self) -> Tally:
        return self._unrounded.tally()

    def add(self, units: Numbers) -> None:
        before, rounded = self.units, self._rounded(units)
        least = max(self.possible[-1], *(2 * abs(mean) for mean in self.means))
        ends = np.maximum.accumulate(np.maximum(2 * np.abs(rounded), least))
        starts = np.flatnonzero(np.diff(ends, prepend=0)).tolist()
        for start, stop in pairwise([*starts, len(units)]):
            if self.is_better is None:
                self.possible = -float(ends[start]), float(ends[start])
                super().add(rounded[start:stop])
        self._unrounded.add(units[: self.units - before])

    def _rounded(self, units: Numbers) -> NDArray[np.float64]:
        finest = math.frexp(self.means[1] - self.means[0])[1]
        steps = np.ldexp(1.0, np.maximum(np.frexp(units)[1], finest) - _KEPT_BITS)
        chances = (self.units + np.arange(len(units))) * _GOLDEN % 1  # even, and fixed by the index
        return np.asarray(np.floor(units / steps + chances) * steps)
