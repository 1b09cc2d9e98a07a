"""Joint Bradley-Terry ratings. docs/statistics.md gives the reasons for each rule.

Players are numbered from 0, and strengths are log odds until they become a `Rating`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .chunks import Chunk
from .intervals import ALPHA, Estimate, log_odds_interval
from .manifest import Entry
from .results import Result
from .stored_games import read_columns

Floats: TypeAlias = NDArray[np.float64]
Indexes: TypeAlias = NDArray[np.intp]

_ELO = 400 / math.log(10)  # in one unit of log odds
_UNSEEN_PAIRS = 3.5  # of the widest spread, added to each matchup: equal pairs still give a width
_MOST_SKEW = 0.999
_WINDOW_CELLS = 1 << 22  # players x pairs, summed at a time
_WIDEST_WINDOW = 1 << 16  # pairs: few enough to stay in the processor's cache
_MOST_HELD = 1 << 27  # pairs, a byte each, kept from one window for the next


@dataclass(frozen=True)
class Rating:
    """`elo` is exactly 0 for the anchor, and has two infinite ends where nothing is known."""

    player: Entry
    elo: Estimate
    games: int
    score: float  # over all its games against others
    is_anchor: bool

    @property
    def is_known(self) -> bool:
        return math.isfinite(self.elo.low) or math.isfinite(self.elo.high)


@dataclass(frozen=True)
class Fit:
    ratings: tuple[Rating, ...]  # best first
    results: tuple[Result, ...]  # those that the ratings stand on
    expected: Floats  # each one's score according to the ratings
    expected_error: Floats  # and its standard error
    unlinked: tuple[Entry, ...]  # no chain of games joins these to the anchor


def fit_ratings(results: Sequence[Result], fewest_players: int = 2) -> Fit | None:
    """Rates the largest group that games link, among the results of one game."""
    meetings = [each for each in results if each.matchup.opponent and not each.is_self_play]
    played = [each for each in meetings if each.games]
    everyone, _ = _numbered(meetings)
    players, sides = _numbered(played)
    if len(players) < fewest_players:
        return None
    from scipy.sparse.csgraph import connected_components

    _, groups = connected_components(_graph(len(players), sides), directed=False)
    is_linked = groups == np.bincount(groups).argmax()
    if is_linked.sum() < fewest_players:
        return None
    linked = [each for each, one in zip(played, sides[0], strict=True) if is_linked[one]]
    model = RatingModel(linked)
    ratings = model.ratings()
    rated = {each.player.key for each in ratings}
    unlinked = tuple(each for each in everyone if each.key not in rated)
    return Fit(ratings, tuple(linked), model.expected, model.expected_error, unlinked)


def _numbered(results: Sequence[Result]) -> tuple[list[Entry], Indexes]:
    """The players in order of appearance, and the numbers (2, results) of each result's two."""
    numbers: dict[str, int] = {}
    players: list[Entry] = []
    sides = []
    for result in results:
        for player in (result.matchup.strategy, result.matchup.opponent):
            assert player
            sides.append(numbers.setdefault(player.key, len(players)))
            if len(numbers) > len(players):
                players.append(player)
    return players, np.array(sides, dtype=np.intp).reshape(-1, 2).T


def _graph(players: int, arrows: Indexes) -> NDArray[np.bool_]:
    graph = np.zeros((players, players), dtype=bool)
    graph[arrows[0], arrows[1]] = True
    return graph


class RatingModel:
    """Players who took points from each other, if only through others, form a tier.

    Each tier has a finite fit. Every game between two tiers went the same way, which gives a
    bound on their gap and no estimate.
    """

    def __init__(self, results: Sequence[Result]) -> None:
        from scipy.sparse.csgraph import shortest_path

        self.players, self.sides = _numbered(results)
        self.games = np.array([each.games for each in results], dtype=float)
        self.scores = np.array([(each.wins + each.draws / 2) / each.games for each in results])
        self.repeats = np.array([each.repeats for each in results])
        distinct = np.array([each.distinct_games or 0 for each in results])
        self.pairs = np.where(self.repeats, np.maximum(distinct, 2), self.games) / 2

        scored = np.hstack([self.sides[:, self.scores > 0], self.sides[::-1, self.scores < 1]])
        # reaches[i, j]: i took points from j, or from someone who reaches j.
        graph = _graph(len(self.players), scored)
        self.reaches = np.isfinite(shortest_path(graph, unweighted=True))
        self.tiers = (self.reaches & self.reaches.T).argmax(axis=1)  # named by their first player
        self.is_inside = self.tiers[self.sides[0]] == self.tiers[self.sides[1]]

        self.strengths = np.zeros(len(self.players))
        self.expected = self.scores.copy()
        self.expected_error = np.zeros(len(results))
        sampled = np.flatnonzero(self.is_inside & ~self.repeats).tolist()
        self.scatter = _scatter([results[n] for n in sampled], self.sides[:, sampled], len(graph))

    def ratings(self) -> tuple[Rating, ...]:
        opponents = self._sums(np.ones(len(self.games)), np.ones(len(self.games)))
        tier_sizes = np.bincount(self.tiers)[self.tiers]
        anchor = max(range(len(self.players)), key=lambda n: (opponents[n], tier_sizes[n]))
        found = self.fit_tier(anchor)
        found |= self._bounds(anchor, found, upwards=True)
        found |= self._bounds(anchor, found, upwards=False)
        unknown = Estimate(0.0, -math.inf, math.inf)
        estimates = [found.get(n, unknown) for n in range(len(self.players))]

        games = self._sums(self.games, self.games)
        scores = self._sums(self.games * self.scores, self.games * (1 - self.scores)) / games
        reach, strengths = self.reaches.sum(axis=1), self.strengths.round(9).tolist()
        order = sorted(  # rounded, so that equals stay in the order given
            range(len(self.players)),
            key=lambda n: (-round(estimates[n].value, 9), -reach[n], -strengths[n]),
        )
        return tuple(
            Rating(
                self.players[n], _in_elo(estimates[n]), int(games[n]), float(scores[n]), n == anchor
            )
            for n in order
        )

    def _sums(self, own: Floats, other: Floats) -> Floats:
        """For each player, over its results from either side."""
        return np.bincount(self.sides.ravel(), np.concatenate([own, other])).astype(float)

    def fit_tier(self, anchor: int) -> dict[int, Estimate]:
        """The strength of each player in `anchor`'s tier, less that of `anchor`."""
        members = np.flatnonzero(self.tiers == self.tiers[anchor])
        found = {anchor: Estimate.exactly(0.0)}
        if len(members) == 1:
            return found
        members = np.array([anchor, *members[members != anchor]])
        place = np.full(len(self.players), -1)
        place[members] = np.arange(len(members))
        inside = self.is_inside & (place[self.sides[0]] >= 0)
        one, other = place[self.sides[:, inside]]
        pairs = self.pairs[inside]
        strengths = _most_likely(one, other, pairs, self.scores[inside])
        expected = _logistic(strengths[one] - strengths[other])
        spread = expected * _logistic(strengths[other] - strengths[one])  # the most a pair can have

        inverse = np.zeros((len(members), len(members)))
        inverse[1:, 1:] = np.linalg.inv(_laplacian(one, other, pairs * spread)[1:, 1:])
        unseen = (_UNSEEN_PAIRS + pairs * self.repeats[inside]) * spread
        scatter = self.scatter[np.ix_(members, members)] + _laplacian(one, other, unseen)
        covariance = inverse @ scatter @ inverse
        variances = covariance.diagonal()
        gap_variances = variances[one] + variances[other] - 2 * covariance[one, other]
        self.strengths[members] = strengths
        self.expected[inside] = expected
        self.expected_error[inside] = spread * np.sqrt(np.maximum(gap_variances, 0))

        third_moments = pairs * spread * (2 * expected - 1)
        for n in range(1, len(members)):
            pull = inverse[n, one] - inverse[n, other]  # of each matchup, on this rating
            # For a single matchup this is 2 x score - 1.
            skew = (pull * pull * pull) @ third_moments / inverse[n, n] ** 2
            share = (1 + float(np.clip(skew, -_MOST_SKEW, _MOST_SKEW))) / 2
            found[int(members[n])] = log_odds_interval(float(strengths[n]), variances[n], share)
        return found

    def _bounds(
        self, anchor: int, fitted: dict[int, Estimate], *, upwards: bool
    ) -> dict[int, Estimate]:
        """One-sided estimates for the tiers above the anchor's, or (mirrored) for those below."""
        reaches = self.reaches if upwards else self.reaches.T
        nearer, further = np.where((self.scores == 0) == upwards, self.sides, self.sides[::-1])
        # Clopper-Pearson's bound for winning every pair, as log odds.
        log_share = math.log(ALPHA / 2) / self.pairs
        least_gaps = log_share - np.log(-np.expm1(log_share))
        lows = np.full(len(self.players), -math.inf)
        for n in np.flatnonzero(self.tiers == self.tiers[anchor]).tolist():
            lows[n] = fitted[n].low if upwards else -fitted[n].high

        found = {}
        beyond = set(self.tiers[reaches[:, anchor]].tolist()) - {self.tiers[anchor]}
        for tier in sorted(beyond, key=lambda tier: reaches[tier].sum()):  # the nearest first
            sweeps = np.flatnonzero(~self.is_inside & (self.tiers[further] == tier))
            bounds = lows[nearer[sweeps]] + least_gaps[sweeps]
            for n, gap in self.fit_tier(int(further[sweeps[bounds.argmax()]])).items():
                lows[n] = bounds.max() + (gap.low if upwards else -gap.high)
                bound = Estimate(math.inf, float(lows[n]), math.inf)
                found[n] = bound if upwards else -bound
        return found


def _in_elo(strength: Estimate) -> Estimate:
    return Estimate(_ELO * strength.value, _ELO * strength.low, _ELO * strength.high)


def _logistic(gaps: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -gaps))


def _laplacian(one: Indexes, other: Indexes, weights: Floats) -> Floats:
    size = max(one.max(), other.max()) + 1
    between = np.bincount(one * size + other, weights, size * size).reshape(size, size)
    between = between + between.T
    return np.asarray(np.diag(between.sum(axis=1)) - between, dtype=float)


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


def _scatter(results: Sequence[Result], sides: Indexes, players: int) -> Floats:
    """The sum over deals of g g', where g holds what each player scored on that deal, in all its
    matchups, above its usual. Summing within a deal first is what clusters the errors.
    """
    scatter = np.zeros((players, players))
    width = max(1, min(_WIDEST_WINDOW, _WINDOW_CELLS // players))
    windows: dict[int, list[tuple[int, Chunk]]] = {}
    for number, result in enumerate(results):
        for chunk in result.chunks:
            windows.setdefault(chunk.start // 2 // width, []).append((number, chunk))
    held: dict[Chunk, NDArray[np.int8]] = {}
    held_pairs = 0
    while windows:
        window = min(windows)
        start, due = window * width, windows.pop(window)
        stop = min(start + width, max(chunk.stop // 2 for _, chunk in due))
        surplus = np.zeros((players, stop - start))
        for number, chunk in due:
            totals = held.pop(chunk, None)
            if totals is None:
                outcomes = read_columns(chunk, ["outcome"])["outcome"].to_numpy()
                totals = outcomes[0::2] + outcomes[1::2]
            else:
                held_pairs -= len(totals)
            if chunk.stop // 2 > stop:
                windows.setdefault(window + 1, []).append((number, chunk))
                if held_pairs < _MOST_HELD:
                    held[chunk] = totals
                    held_pairs += len(totals)
            result, offset = results[number], chunk.start // 2
            first, last = max(start, offset), min(stop, chunk.stop // 2)
            usual = 2 * (result.wins - result.losses) / result.games
            part = totals[first - offset : last - offset] - usual
            surplus[sides[0, number], first - start : last - start] += part
            surplus[sides[1, number], first - start : last - start] -= part
        scatter += surplus @ surplus.T
    return scatter / 16  # a pair's outcomes span 4, and its score 1
