"""The lead of the winner over the starting point, from games that had no part in choosing it."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...reports.statistics.elo import elo, elo_estimate
from ...reports.statistics.intervals import Estimate, bounded_mean, is_large_sample, open_mean
from ...reports.statistics.tally import Spread
from .duels import Floats


class Gain:
    """A deal's value is a score from 0 to 1, or a lead in points."""

    def __init__(self, unit: str) -> None:
        self._unit, self._leads = unit, Spread()
        self._scores = Counter[tuple[float, float]]()  # of both, against one opponent

    def add(self, values: Sequence[Floats]) -> None:
        """To the winner against the start, or else to each by itself."""
        self._leads.add(values[0] - values[1] if values[1:] else values[0])
        if self._unit == "elo" and values[1:]:
            pairs, counts = np.unique(np.column_stack(values), axis=0, return_counts=True)
            self._scores.update(dict(zip(map(tuple, pairs.tolist()), counts.tolist(), strict=True)))

    def estimate(self) -> Estimate:
        tally = self._leads.tally()
        if self._unit == "points":
            return open_mean(tally)
        if self._unit == "wins":
            return bounded_mean(tally, -1, 1)
        return self._gap_in_elo() if self._scores else elo_estimate(bounded_mean(tally, 0, 1))

    def _gap_in_elo(self) -> Estimate:
        """By the delta method. Near a score of 0 or 1, from the ends of the two intervals."""
        sides = [Counter[float](), Counter[float]()]
        for scores, count in self._scores.items():
            for side, score in zip(sides, scores, strict=True):
                side[score] += count
        one, other = (bounded_mean(side, 0, 1) for side in sides)
        gap = 0.0 if one.value == other.value else elo(one.value) - elo(other.value)
        if all(map(is_large_sample, sides)):
            slopes = [elo_slope(each.value) for each in (one, other)]
            effects = Counter[float]()
            for (ours, theirs), count in self._scores.items():
                effects[(ours - one.value) * slopes[0] - (theirs - other.value) * slopes[1]] += (
                    count
                )
            spread = bounded_mean(effects, -sum(slopes), sum(slopes))
            return Estimate(gap, gap + spread.low, gap + spread.high)
        low, high = elo(one.low) - elo(other.high), elo(one.high) - elo(other.low)
        return Estimate(
            gap, -math.inf if math.isnan(low) else low, math.inf if math.isnan(high) else high
        )


def elo_slope(score: float) -> float:
    """Elo for each unit of score, there."""
    return 400 / math.log(10) / max(score * (1 - score), 1e-3)
