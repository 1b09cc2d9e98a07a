"""A game's ratings, and the results that one rating scale cannot explain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ..folder.manifest import Entry
from ..statistics.intervals import ALPHA, Z
from .claims import Claims
from .ratings import Fit, Rating, fit_ratings
from .results import Result

_LEAST_MISFIT = 0.03  # of a score: millions of games show misfits too small to matter


@dataclass(frozen=True)
class Tournament:
    fit: Fit
    anchor: int  # its rank, from 0
    sides: list[tuple[int, int]]  # the ranks of the two players, for each of the fit's results
    circle: list[Entry]  # each clearly beats the next, and the last is the first; or empty
    misfit: tuple[Result, float] | None  # a matchup, and the very different score predicted

    @property
    def ratings(self) -> tuple[Rating, ...]:
        return self.fit.ratings

    @property
    def is_gauntlet(self) -> bool:
        """Whether every matchup has the anchor in it, so that a cross table adds nothing."""
        return all(self.anchor in each for each in self.sides)

    @property
    def fits_badly(self) -> bool:
        return bool(self.circle or self.misfit)


def tournament(
    results: Sequence[Result], claims: Claims, fewest_players: int = 3
) -> Tournament | None:
    """Of one game's results. None unless games link `fewest_players` strategies."""
    fit = fit_ratings(results, fewest_players)
    if fit is None:
        return None
    ranks = {each.player.key: rank for rank, each in enumerate(fit.ratings)}
    sides = [(ranks[key[1]], ranks[key[2] or ""]) for key in (r.matchup.key for r in fit.results)]
    anchor = next(rank for rank, each in enumerate(fit.ratings) if each.is_anchor)
    return Tournament(fit, anchor, sides, _circle(fit, sides, claims), _misfit(fit))


def _errors_needed(comparisons: int) -> float:
    """Standard errors, by Bonferroni's rule."""
    return NormalDist().inv_cdf(1 - ALPHA / 2 / comparisons)


def _error_towards(result: Result, point: float) -> float:
    """The standard error that the score's interval implies, on the side of `point`."""
    score = result.score
    assert score
    return (score.high - score.value if point > score.value else score.value - score.low) / Z


def _circle(fit: Fit, sides: Sequence[tuple[int, int]], claims: Claims) -> list[Entry]:
    """The shortest circle of clear wins, if there is one."""
    from scipy.sparse.csgraph import shortest_path

    beats = np.zeros((len(fit.ratings), len(fit.ratings)), dtype=bool)
    for result, (one, other) in zip(fit.results, sides, strict=True):
        assert result.score
        if claims.has_winner(result):
            beats[(one, other) if result.score.value > 0.5 else (other, one)] = True
    steps, before = shortest_path(beats & ~beats.T, unweighted=True, return_predecessors=True)
    lengths = np.where(beats.T, steps, math.inf)
    if math.isinf(lengths.min()):
        return []
    first, last = np.unravel_index(lengths.argmin(), lengths.shape)
    circle = [last, first]
    while circle[0] != first:
        circle.insert(0, before[first, circle[0]])
    return [fit.ratings[rank].player for rank in circle]


def _misfit(fit: Fit) -> tuple[Result, float] | None:
    """The matchup that is furthest from what the ratings predict, if chance cannot explain it."""
    needed = _errors_needed(len(fit.results))
    misfits = {}
    for result, expected, error in zip(fit.results, fit.expected, fit.expected_error, strict=True):
        assert result.score
        miss = abs(result.score.value - expected)
        chance = needed * math.hypot(_error_towards(result, expected), error)
        if not result.repeats and miss > max(chance, _LEAST_MISFIT):
            misfits[miss] = result, float(expected)
    return misfits[max(misfits)] if misfits else None
