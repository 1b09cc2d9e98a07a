"""Strength along each parameter, with the others at their best, from all of a search's duels.

The model has a broken line for each range, a product for each two, and a level for each choice.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import chdtrc

from ...kernels.spec import value_text
from ...reports.folder.tuning import Profile
from ...reports.statistics.intervals import Z
from .duels import Duel, Evidence, Fit, Floats, Point, sides
from .space import Range, Space

_KNOTS, _SHOWN, _MOST_WITH_PRODUCTS = 7, 25, 12
_MATTERS, _EDGE, _TRIED = 0.01, 0.03, 0.7  # a p-value; shares of a range


def profiles(space: Space, duels: Sequence[Duel], best: Point, scale: float) -> list[Profile]:
    """`scale` turns a duel's values into the unit of the gain."""
    model = _Model(space, best)
    evidence = Evidence(duels)
    rows = evidence.rows(*map(model.features, sides(duels)))
    weights, covariance = evidence.fit(rows, np.eye(rows.shape[1]) / evidence.noise)
    misfit = ((evidence.targets - rows @ weights) ** 2).sum() / max(len(rows) - len(weights), 1)
    fit = Fit(weights * scale, covariance * max(misfit, 1) * scale**2)

    def profile(name: str, kind: str, tried: dict[Any, Point], edge: bool = False) -> Profile:
        gaps = model.features(list(tried.values())) - model.features([best])
        strength, spread = gaps @ fit.weights, gaps @ fit.covariance @ gaps.T
        margin, rank = Z * np.sqrt(spread.diagonal().clip(0)), np.linalg.matrix_rank(gaps)
        surprise = strength @ np.linalg.pinv(spread, rcond=1e-9, hermitian=True) @ strength
        matters = bool(rank and chdtrc(rank, surprise) < _MATTERS)
        low, high = (strength - margin).tolist(), (strength + margin).tolist()
        return Profile(
            name, kind, list(tried), strength.tolist(), low, high, matters, matters and edge
        )

    found = []
    for axis, each in enumerate(space.ranges):
        seen = [point.place[axis] for side in sides(duels) for point in side]
        places = [best.place[axis], *np.linspace(min(seen), max(seen), _SHOWN)]
        tried = {
            value: best._replace(
                place=(*best.place[:axis], each.place(value), *best.place[axis + 1 :])
            )
            for value in sorted(set(map(each.value, places)))
        }
        along = profile(each.name, _kind(each), tried, not _EDGE < best.place[axis] < 1 - _EDGE)
        found.append(replace(along, is_partial=bool(max(seen) - min(seen) < _TRIED)))
    own = space.choices[best.choice]
    for name in own:
        others = {
            value_text(choice[name]): best._replace(choice=number)
            for number, choice in enumerate(space.choices)
            if choice | {name: own[name]} == own
        }
        found.append(profile(name, "choice", others))
    return found


def _kind(each: Range) -> str:
    return "log " * each.ends.log + ("whole" if each.is_whole else "real")


class _Model:
    def __init__(self, space: Space, best: Point) -> None:
        self._best, self._choices = np.array(best.place), np.eye(len(space.choices))
        size = len(space.ranges)
        self._pairs = list(combinations(range(size), 2)) if size <= _MOST_WITH_PRODUCTS else []

    def features(self, points: Sequence[Point]) -> Floats:
        places = np.array([each.place for each in points]).reshape(len(points), len(self._best))
        hats = (1 - np.abs(places[..., None] * (_KNOTS - 1) - np.arange(_KNOTS))).clip(0)
        offsets = places - self._best
        products = [3 * offsets[:, [one]] * offsets[:, [other]] for one, other in self._pairs]
        levels = self._choices[[each.choice for each in points]]
        return np.hstack([hats.reshape(len(points), len(self._best) * _KNOTS), *products, levels])
