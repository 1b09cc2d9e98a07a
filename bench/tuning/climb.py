"""The search in ranges: a cloud of settings that moves uphill, and shrinks as evidence grows.

The cloud is a normal distribution. After each round a quadratic is fitted to the duels near it, and
the cloud moves part of the way to exp(quadratic / heat). The heat is some standard errors of those
duels, so the cloud is as narrow as they can resolve. It stretches along a ridge, and stays wide in
a parameter that does nothing. A sudden drop, which no quadratic fits, is fenced off instead.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import lsq_linear

from .duels import Duel, Evidence, Fit, Floats

_FIRST_WIDTH, _WIDEST = 0.05, 0.3  # of the cloud, as shares of a range
_FIRST_STEPS = 2  # its least first width in whole numbers, or many duels are of one value
_FIRST_HEAT, _LAST_HEAT = 10.0, 4.0  # standard errors
_RATE = 0.3  # how much of the way it goes in a round
_MOST_CHANGE = 1.5  # in its precision, in a round
_REACH = 20.0  # a duel's weight falls by e for each so many squared widths beyond the cloud
_LIKELY_SLOPE, _LIKELY_BEND = 1.5, 0.7  # over one width, in heats
_PULL_HOME = 0.1
_SMOOTHING = 0.7  # of the best setting, over rounds
_CUTS, _SURE, _STEEP = 32, 4.5, 0.2  # places tried for a cliff; its standard errors, and deviations
_MOST_OF_IT = 0.5
_ROUNDING = 2e-3  # a setting may lie this far from where it was drawn
_MOST_WITH_CROSS_TERMS = 12


class Climb:
    def __init__(
        self, start: Sequence[float], home: Sequence[float], steps: Sequence[float]
    ) -> None:
        """It leans toward `home` where nothing matters. `steps` are gaps between whole numbers."""
        size = len(start)
        self.best = self._centre = np.array(start)
        self._home, self._blur = np.array(home), np.diag((0.3 * np.array(steps)) ** 2)
        widths = np.clip(_FIRST_STEPS * np.array(steps), _FIRST_WIDTH, _WIDEST)
        self._precision: Floats = np.diag(widths**-2)
        self._bounds = np.array([np.zeros(size), np.ones(size)])
        is_few = size <= _MOST_WITH_CROSS_TERMS
        self._pairs = np.triu_indices(size) if is_few else np.diag_indices(size)

    def draw(self, count: int, chance: np.random.Generator) -> Floats:
        offsets = chance.standard_normal((count, len(self._centre))) @ self._root.T
        return (self._centre + offsets).clip(self._bounds[0], self._bounds[1])

    def learn(self, duels: Sequence[Duel], spent: float) -> None:
        """From all the duels so far, which have taken this share of the budget."""
        size, root = len(self._centre), self._root
        whiten, home = np.linalg.inv(root), np.eye(size) / _WIDEST**2
        weights = self._fitted(duels, whiten, _FIRST_HEAT * (_LAST_HEAT / _FIRST_HEAT) ** spent)
        bend = np.zeros((size, size))
        bend[self._pairs] = -weights[size:]

        own = root.T @ self._precision @ root  # in widths, as the weights are
        wanted = (1 - _RATE) * own + _RATE * (root.T @ home @ root + bend + bend.T)
        allowed = _clipped(wanted, 1 / _MOST_CHANGE, _MOST_CHANGE * own.diagonal().max())
        self._precision = _clipped(whiten.T @ allowed @ whiten, _WIDEST**-2, 1e12)

        slope = whiten.T @ weights[:size] - _PULL_HOME * home @ (self._centre - self._home)
        root, room = self._root, self._bounds - self._centre + [[0], [1e-12]]
        step = lsq_linear(np.linalg.inv(root), _RATE * root.T @ slope, tuple(room), method="bvls").x
        self._centre = self._centre + step / max(float(np.linalg.norm(whiten @ step)), 1)
        smoothed = _SMOOTHING * self.best + (1 - _SMOOTHING) * self._centre
        self.best = smoothed.clip(self._bounds[0], self._bounds[1])

    @property
    def _root(self) -> Floats:
        """Of the cloud's covariance."""
        return np.linalg.cholesky(np.linalg.inv(self._precision) + self._blur).astype(float)

    def _fitted(self, duels: Sequence[Duel], whiten: Floats, errors: float) -> Floats:
        """The quadratic's slopes and then its bends, in heats, for offsets in widths."""
        size, (first, second) = len(whiten), self._pairs
        places = np.array([[each.one.place, each.other.place] for each in duels])
        offsets = (places - self._centre) @ whiten.T
        features = np.concatenate([offsets, offsets[..., first] * offsets[..., second]], axis=2)
        beyond = (offsets**2).sum(axis=2).max(axis=1) - size - 2 * np.sqrt(2 * size)
        likely = np.repeat([_LIKELY_SLOPE, _LIKELY_BEND], [size, len(first)])
        self._bounds = np.array([np.zeros(size), np.ones(size)])  # each fence must be earned again
        while True:
            low, high = self._bounds + np.array([[-_ROUNDING], [_ROUNDING]])
            inside = ((places >= low) & (places <= high)).all(axis=(1, 2))
            evidence = Evidence(duels, np.exp(-beyond.clip(0) / _REACH) * inside)
            heat, rows = errors * evidence.error, evidence.rows(features[:, 0], features[:, 1])
            fit = evidence.fit(rows, np.diag((likely * heat) ** -2.0))
            if inside.sum() < _CUTS or not self._fence(places, inside, evidence, rows, fit):
                return fit.weights / heat

    def _fence(
        self, places: Floats, inside: NDArray[np.bool_], evidence: Evidence, rows: Floats, fit: Fit
    ) -> bool:
        """Looks for a step down along one range that the fit has missed, and keeps out of it."""
        tried = places[inside].reshape(-1, places.shape[2])
        cuts = np.quantile(tried, np.linspace(0, 1, _CUTS), axis=0, method="nearest")
        sides = np.where(cuts > self._centre, 1, -1)
        is_past = ((places[:, :, None] - cuts) * sides > _ROUNDING).reshape(len(places), 2, -1)
        steps = evidence.rows(is_past[:, 0].astype(float), is_past[:, 1].astype(float))
        shared = rows.T @ steps
        known = (steps**2).sum(axis=0) - (shared * (fit.covariance @ shared)).sum(axis=0)
        known = known.clip(1e-9 / evidence.noise)
        missed = evidence.targets - rows @ fit.weights
        drops = -steps.T @ missed / known
        sureness = drops * np.sqrt(known) * (drops > _STEEP * np.sqrt(evidence.noise))
        # A steep ridge is missed too, but no one step accounts for most of that.
        if sureness.max() ** 2 < max(_SURE**2, _MOST_OF_IT * (missed @ missed - evidence.count)):
            return False
        cut, axis = np.unravel_index(sureness.argmax(), cuts.shape)
        side, before = int(sides[cut, axis] > 0), self._bounds.copy()
        self._bounds[side, axis] = np.clip(cuts[cut, axis], *before[:, axis])
        return bool((self._bounds != before).any())


def _clipped(matrix: Floats, least: float, most: float) -> Floats:
    """Its eigenvalues."""
    values, axes = np.linalg.eigh(matrix)
    return (axes * values.clip(least, max(most, least))) @ axes.T
