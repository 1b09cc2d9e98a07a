"""Joint Bradley-Terry ratings. docs/statistics.md gives the reasons for each rule.

Players are numbered from 0, and strengths are log odds until they are ranked.
"""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .elo import elo_estimate
from .intervals import ALPHA, Estimate, log_odds_interval

Floats: TypeAlias = NDArray[np.float64]
Indexes: TypeAlias = NDArray[np.intp]
_ELO = 400 / math.log(10)  # in one unit of log odds
_UNSEEN_PAIRS = 3.5  # of the widest spread, added to each matchup: equal pairs still give a width
_MOST_SKEW = 0.999
_ROUNDING = 1e-7


class RatingModel:
    """Players who took points from each other, if only through others, form a tier.

    Each tier has a finite fit. Every game between two tiers went the same way, which gives a
    bound on their gap and no estimate.
    """

    def __init__(
        self,
        sides: Indexes,
        scores: Sequence[Estimate],
        pairs: Floats,
        repeats: NDArray[np.bool_],
        scatter_of: Callable[[list[int]], Floats],
    ) -> None:
        """`sides` is (2, matchups). `scatter_of` some matchups is the sum over deals of g g',
        where g holds what each player scored on that deal, in all of them, above its usual.
        """
        from scipy.sparse.csgraph import shortest_path

        self.sides, self.intervals, self.pairs, self.repeats = sides, scores, pairs, repeats
        self.scores = np.array([each.value for each in scores])
        self.is_exact = np.array([each.is_exact for each in scores]) & ~repeats
        # What winning every game shows, as log odds: Clopper-Pearson's bound for the pairs or,
        # with no sampling error, the gap if one game had been drawn.
        log_share = np.where(self.is_exact, np.log1p(-0.25 / pairs), math.log(ALPHA / 2) / pairs)
        self.least_gaps = log_share - np.log(-np.expm1(log_share))
        self.size = int(sides.max()) + 1
        scored = np.hstack([self.sides[:, self.scores > 0], self.sides[::-1, self.scores < 1]])
        # reaches[i, j]: i took points from j, or from someone who reaches j.
        graph = graph_of(self.size, scored)
        self.reaches = np.isfinite(shortest_path(graph, unweighted=True))
        self.tiers = (self.reaches & self.reaches.T).argmax(axis=1)  # named by their first player
        self.is_inside = self.tiers[self.sides[0]] == self.tiers[self.sides[1]]

        self.strengths = np.zeros(self.size)
        self.expected = self.scores.copy()
        self.expected_error = np.zeros(len(scores))
        is_sampled = self.is_inside & ~self.repeats & ~self.is_exact
        self.scatter = scatter_of(np.flatnonzero(is_sampled).tolist())

    def ranking(self) -> tuple[int, dict[int, Estimate]]:
        """The anchor, and each player's Elo, best first."""
        opponents = np.bincount(self.sides.ravel())
        tier_sizes = np.bincount(self.tiers)[self.tiers]
        anchor = max(range(self.size), key=lambda n: (opponents[n], tier_sizes[n]))
        found = self.fit_tier(anchor)
        found |= self._bounds(anchor, found, upwards=True)
        found |= self._bounds(anchor, found, upwards=False)
        estimates = [found.get(n, Estimate(0.0, -math.inf, math.inf)) for n in range(self.size)]
        reach, strengths = self.reaches.sum(axis=1), self.strengths.round(9).tolist()
        order = sorted(  # rounded, so that equals stay in the order given
            range(self.size),
            key=lambda n: (-round(estimates[n].value, 9), -reach[n], -strengths[n]),
        )
        return anchor, {n: _scaled(estimates[n], _ELO) for n in order}

    def fit_tier(self, anchor: int) -> dict[int, Estimate]:
        """The strength of each player in `anchor`'s tier, less that of `anchor`."""
        members = np.flatnonzero(self.tiers == self.tiers[anchor])
        if len(members) == 1:
            return {anchor: Estimate.exactly(0.0)}
        members = np.array([anchor, *members[members != anchor]])
        place = np.full(self.size, -1)
        place[members] = np.arange(len(members))
        inside = self.is_inside & (place[self.sides[0]] >= 0)
        one, other = place[self.sides[:, inside]]
        pairs = self.pairs[inside]
        strengths = _most_likely(one, other, pairs, self.scores[inside])
        expected = _logistic(strengths[one] - strengths[other])
        spread = expected * _logistic(strengths[other] - strengths[one])  # the most a pair can have

        inverse = _anchored_inverse(one, other, pairs * spread)
        has_luck = ~self.is_exact[inside]
        unseen = (_UNSEEN_PAIRS * has_luck + pairs * self.repeats[inside]) * spread
        scatter = self.scatter[np.ix_(members, members)] + _laplacian(one, other, unseen)
        covariance = inverse @ scatter @ inverse
        variances = covariance.diagonal()
        gap_variances = variances[one] + variances[other] - 2 * covariance[one, other]
        self.strengths[members] = strengths
        self.expected[inside] = expected
        self.expected_error[inside] = spread * np.sqrt(np.maximum(gap_variances, 0))

        third_moments = pairs * spread * (2 * expected - 1)
        gaps = [Estimate.exactly(float(each)) for each in strengths]
        for n in range(1, len(members)):
            pull = inverse[n, one] - inverse[n, other]  # of each matchup, on this rating
            most_pull = float(np.abs(pull[has_luck]).max(initial=0))
            if most_pull < _ROUNDING * inverse[n, n]:
                continue
            # For a single matchup this is 2 x score - 1.
            skew = (pull * pull * pull) @ third_moments / inverse[n, n] ** 2
            share = (1 + float(np.clip(skew, -_MOST_SKEW, _MOST_SKEW))) / 2
            gaps[n] = log_odds_interval(gaps[n].value, variances[n], share, most_pull)
        own = self._own_gaps(np.flatnonzero(inside), one, other)
        gaps = [own.get(n, gap) for n, gap in enumerate(gaps)]

        is_free = np.array([not (n in own or gap.is_exact) for n, gap in enumerate(gaps)])
        links = one, other, self.least_gaps[inside], is_free
        lows = _at_most_for_sweeps(np.array([gap.low for gap in gaps]), *links).tolist()
        highs = (-_at_most_for_sweeps(np.array([-gap.high for gap in gaps]), *links)).tolist()
        return {
            int(member): Estimate(gap.value, low, high)
            for member, gap, low, high in zip(members, gaps, lows, highs, strict=True)
        }

    def _own_gaps(self, matchups: Indexes, one: Indexes, other: Indexes) -> dict[int, Estimate]:
        """A player whose only link to player 0 is one matchup has that matchup's interval."""
        resistances = _anchored_inverse(one, other, np.ones(len(one))).diagonal()
        is_only_link = ((one == 0) | (other == 0)) & (
            resistances[np.maximum(one, other)] > 1 - _ROUNDING
        )
        gaps = {}
        for n in np.flatnonzero(is_only_link & ~self.repeats[matchups]):
            gap = _scaled(elo_estimate(self.intervals[matchups[n]]), 1 / _ELO)
            gaps[int(one[n] or other[n])] = gap if one[n] else -gap
        return gaps

    def _bounds(
        self, anchor: int, fitted: dict[int, Estimate], *, upwards: bool
    ) -> dict[int, Estimate]:
        """One-sided estimates for the tiers above the anchor's, or (mirrored) for those below."""
        reaches = self.reaches if upwards else self.reaches.T
        nearer, further = np.where((self.scores == 0) == upwards, self.sides, self.sides[::-1])
        lows = np.full(self.size, -math.inf)
        for n in np.flatnonzero(self.tiers == self.tiers[anchor]).tolist():
            lows[n] = fitted[n].low if upwards else -fitted[n].high

        found = {}
        beyond = set(self.tiers[reaches[:, anchor]].tolist()) - {self.tiers[anchor]}
        for tier in sorted(beyond, key=lambda tier: reaches[tier].sum()):  # the nearest first
            sweeps = np.flatnonzero(~self.is_inside & (self.tiers[further] == tier))
            bounds = lows[nearer[sweeps]] + self.least_gaps[sweeps]
            for n, gap in self.fit_tier(int(further[sweeps[bounds.argmax()]])).items():
                lows[n] = bounds.max() + (gap.low if upwards else -gap.high)
                bound = Estimate(math.inf, float(lows[n]), math.inf)
                found[n] = bound if upwards else -bound
        return found


def graph_of(players: int, arrows: Indexes) -> NDArray[np.bool_]:
    graph = np.zeros((players, players), dtype=bool)
    graph[arrows[0], arrows[1]] = True
    return graph


def _scaled(gap: Estimate, factor: float) -> Estimate:
    return Estimate(factor * gap.value, factor * gap.low, factor * gap.high)


def _at_most_for_sweeps(
    lows: Floats, one: Indexes, other: Indexes, least_gaps: Floats, is_free: NDArray[np.bool_]
) -> Floats:
    """Lowers each free bound to the one that its player would have by winning every game."""
    for _ in lows:
        chains = np.full(len(lows), -math.inf)
        np.maximum.at(chains, one, lows[other] + least_gaps)
        np.maximum.at(chains, other, lows[one] + least_gaps)
        if not (is_high := is_free & (lows > chains)).any():
            break
        lows = np.where(is_high, chains, lows)
    return lows


def _logistic(gaps: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -gaps))


def _laplacian(one: Indexes, other: Indexes, weights: Floats) -> Floats:
    size = max(one.max(), other.max()) + 1
    between = np.bincount(one * size + other, weights, size * size).reshape(size, size)
    between = between + between.T
    return np.asarray(np.diag(between.sum(axis=1)) - between, dtype=float)


def _anchored_inverse(one: Indexes, other: Indexes, weights: Floats) -> Floats:
    """Of the Laplacian, with player 0 held at 0."""
    return np.pad(np.linalg.inv(_laplacian(one, other, weights)[1:, 1:]), (1, 0))


def _most_likely(one: Indexes, other: Indexes, pairs: Floats, scores: Floats) -> Floats:
    """Newton's method, with player 0 held at 0."""

    def cost(strengths: Floats) -> float:
        gaps = strengths[one] - strengths[other]
        losses = scores * np.logaddexp(0, -gaps) + (1 - scores) * np.logaddexp(0, gaps)
        return float(pairs @ losses)

    size = max(one.max(), other.max()) + 1
    strengths = np.zeros(size)
    for _ in range(200):
        expected = _logistic(strengths[one] - strengths[other])
        surplus = pairs * (scores - expected)
        slope = np.bincount(one, surplus, size) - np.bincount(other, surplus, size)
        curvature = _laplacian(one, other, pairs * expected * (1 - expected))
        step = np.zeros(size)
        step[1:] = np.linalg.solve(curvature[1:, 1:], slope[1:])
        step /= max(1, np.abs(step[one] - step[other]).max() / 4)  # far out, curvature vanishes
        limit = cost(strengths) * (1 + 1e-12)  # allows for rounding
        while cost(strengths + step) > limit:
            step /= 2
        strengths += step
        if np.abs(step).max() < 1e-9:
            break
    return strengths
