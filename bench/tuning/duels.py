"""What a search learns from: two settings on the same deals, and a linear fit to many such."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


class Point(NamedTuple):
    choice: int  # one combination of the sweeps
    place: tuple[float, ...]  # along each range, from 0 to 1


class Duel(NamedTuple):
    """Its values are means over `units`, each one deal, and their sums of squared deviations.

    Two settings that play each other have only a lead. Otherwise `level` is the mean of their two.
    """

    one: Point
    other: Point
    units: int
    lead: float
    lead_squares: float
    level: float | None = None
    level_squares: float = 0.0

    @staticmethod
    def of(one: Point, other: Point, values: Sequence[Floats]) -> "Duel":
        """From each unit's value: to `one` against `other`, or else to each by itself."""
        lead = values[0] - values[1] if values[1:] else values[0]
        sums = [lead, (values[0] + values[1]) / 2] if values[1:] else [lead]
        moments: Any = (float(m) for each in sums for m in (each.mean(), each.var() * len(each)))
        return Duel(one, other, len(lead), *moments)


class Fit(NamedTuple):
    weights: Floats
    covariance: Floats


class Evidence:
    """Some duels as arrays. `trust` is how much each counts, from 0 to 1."""

    def __init__(self, duels: Sequence[Duel], trust: Floats | None = None) -> None:
        self._trust = np.ones(len(duels)) if trust is None else trust
        self._units = np.array([each.units for each in duels], float)
        self._leads = np.array([each[3:5] for each in duels])
        self._levels = None if duels[0].level is None else np.array([each[5:] for each in duels])
        self.noise = self._noise(self._leads, centre=0.0)  # the variance of one unit's lead

    @property
    def count(self) -> float:
        """Of its rows, each as far as it is trusted."""
        return float(self._trust.sum()) * (1 if self._levels is None else 2)

    @property
    def error(self) -> float:
        """The standard error of a lead over all of them."""
        return float(np.sqrt(self.noise / max(self._trust @ self._units, 1)))

    def rows(self, ones: Floats, others: Floats) -> Floats:
        """The settings' features, as rows of a least-squares problem with errors of size 1."""
        count = self._trust * self._units
        rows = (ones - others) * np.sqrt(count / self.noise)[:, None]
        if self._levels is None:
            return rows
        means = (ones + others) / 2
        means = means - count @ means / max(count.sum(), 1e-9)
        return np.vstack([rows, means * np.sqrt(count / self._level_noise)[:, None]])

    @cached_property
    def targets(self) -> Floats:
        """What those rows are fitted to."""
        leads, levels = self._leads[:, :1], 0 if self._levels is None else self._levels[:, :1]
        return self.rows(levels + leads / 2, levels - leads / 2)[:, 0]

    def fit(self, rows: Floats, prior: Floats) -> Fit:
        """A setting's strength is its features times the weights, whose precision was `prior`."""
        covariance = np.linalg.inv(prior + rows.T @ rows)
        return Fit(covariance @ (rows.T @ self.targets), covariance)

    @cached_property
    def _level_noise(self) -> float:
        assert self._levels is not None
        centre = float(np.average(self._levels[:, 0], weights=self._trust * self._units + 1e-12))
        return max(self._noise(self._levels, centre), self.noise / 4)

    def _noise(self, moments: Floats, centre: float) -> float:
        """Within the duels. A little of what lies between them stands in where that is nothing."""
        between = self._trust @ (self._units * (moments[:, 0] - centre) ** 2)
        between /= max(self._trust @ self._units, 1e-9)
        within = self._trust @ moments[:, 1] / max(self._trust @ (self._units - 1), 1e-9)
        return float(max(within, between / 10) or 1.0)


def sides(duels: Sequence[Duel]) -> tuple[list[Point], list[Point]]:
    return [each.one for each in duels], [each.other for each in duels]
