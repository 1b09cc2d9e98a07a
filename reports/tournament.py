"""A tournament as people read it: ratings, a cross table, and what the ratings hide."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from .digits import Shown, counted, number
from .intervals import ALPHA, Z
from .ratings import Fit, Rating, fit_ratings
from .results import Result
from .table import NOTHING, Table

MOST_CROSSED = 12  # strategies in a cross table
_MOST_NAMED = 5  # in one sentence
_MOST_FOR_WHOLE_PERCENTS = 1000  # games: an even score is then known to 3 points either way
_LEAST_MISFIT = 0.03  # of a score: millions of games show misfits too small to matter


@dataclass(frozen=True)
class Tournament:
    ratings: tuple[Rating, ...]  # best first
    ratings_table: Table
    cross_table: Table  # each row's score against each column; columns are headed by rank
    sentences: list[str]
    is_gauntlet: bool  # every matchup has the anchor in it, so the cross table adds nothing
    fits_badly: bool  # a sentence warns of it


def tournament(results: Sequence[Result], fewest_players: int = 3) -> Tournament | None:
    """Of one game's results. None unless games link `fewest_players` strategies."""
    fit = fit_ratings(results, fewest_players)
    if fit is None:
        return None
    ranks = {each.player.key: rank for rank, each in enumerate(fit.ratings)}
    sides = [(ranks[key[1]], ranks[key[2] or ""]) for key in (r.matchup.key for r in fit.results)]
    anchor = next(rank for rank, each in enumerate(fit.ratings) if each.is_anchor)
    doubts = _circle(fit, sides) or _misfit(fit)
    sentences = [
        *_leader(fit.ratings),
        f"Ratings are in Elo, fitted to all matchups together, with "
        f"{fit.ratings[anchor].player.label} as the anchor at 0.",
        *doubts,
        *_cautions(fit),
    ]
    return Tournament(
        fit.ratings,
        _ratings_table(fit.ratings),
        _cross_table(fit, sides, anchor),
        sentences,
        is_gauntlet=all(anchor in each for each in sides),
        fits_badly=bool(doubts),
    )


def _ratings_table(ratings: Sequence[Rating]) -> Table:
    def elo(rating: Rating) -> Shown:
        if rating.is_anchor:
            return Shown("0", "(anchor)")
        return number(rating.elo, sign="+") if rating.is_known else Shown("unknown")

    rows = tuple(
        (
            _ranked(rank, each),
            elo(each),
            Shown(_share(each.score, each.games)),
            Shown(f"{each.games:,}"),
        )
        for rank, each in enumerate(ratings)
    )
    return Table(("Strategy", "Rating", "Score", "Games"), rows)


def _cross_table(fit: Fit, sides: Sequence[tuple[int, int]], anchor: int) -> Table:
    shown = sorted({*range(min(len(fit.ratings), MOST_CROSSED)), anchor})
    if len(shown) > MOST_CROSSED:
        del shown[-2]
    # Two strategies may have met twice, once from each side.
    points, games = np.zeros((2, len(fit.ratings), len(fit.ratings)))
    for result, (one, other) in zip(fit.results, sides, strict=True):
        points[one, other] += result.wins + result.draws / 2
        points[other, one] += result.losses + result.draws / 2
        games[[one, other], [other, one]] += result.games

    def cell(one: int, other: int) -> Shown:
        played = games[one, other]
        return Shown(_share(points[one, other] / played, played)) if played else NOTHING

    rows = tuple(
        (_ranked(one, fit.ratings[one]), *(cell(one, other) for other in shown)) for one in shown
    )
    return Table(("Score against", *(str(rank + 1) for rank in shown)), rows)


def _ranked(rank: int, rating: Rating) -> Shown:
    return Shown(f"{rank + 1}. {rating.player.label}")


def _share(score: float, games: float) -> str:
    """Only all and none show as 100% and 0%."""
    if score in (0, 1):
        return f"{score:.0%}"
    if games <= _MOST_FOR_WHOLE_PERCENTS:
        return ">99%" if score > 0.99 else "<1%" if score < 0.01 else f"{score:.0%}"
    return ">99.9%" if score > 0.999 else "<0.1%" if score < 0.001 else f"{score:.1%}"


def _names(labels: Sequence[str]) -> str:
    more = len(labels) - _MOST_NAMED
    return ", ".join(labels[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _leader(ratings: Sequence[Rating]) -> list[str]:
    """The first two, so that a reader sees whether the lead is narrow."""

    def elo(rating: Rating) -> str:
        return "0 Elo (the anchor)" if rating.is_anchor else str(number(rating.elo, " Elo", "+"))

    known = [each for each in ratings if each.is_known]
    if len(known) < 2:
        return []
    first, second = known[:2]
    verb = "shares" if first.elo.value == second.elo.value else "has"
    if math.isinf(first.elo.value) and verb == "shares":  # two bounds give no order
        return [
            f"{first.player.label} is rated {elo(first)}, and {second.player.label} {elo(second)}."
        ]
    return [
        f"{first.player.label} {verb} the highest rating, {elo(first)}. "
        f"Next is {second.player.label}, at {elo(second)}."
    ]


def _errors_needed(comparisons: float) -> float:
    """Standard errors, by Bonferroni's rule."""
    return NormalDist().inv_cdf(1 - ALPHA / 2 / max(1, comparisons))


def _error_towards(result: Result, point: float) -> float:
    """The standard error that the score's interval implies, on the side of `point`."""
    score = result.score
    assert score
    return (score.high - score.value if point > score.value else score.value - score.low) / Z


def _circle(fit: Fit, sides: Sequence[tuple[int, int]]) -> list[str]:
    """The shortest circle of clear wins, if there is one."""
    from scipy.sparse.csgraph import shortest_path

    needed = _errors_needed(len(sides) / 3)  # three strategies get the test of their verdicts
    beats = np.zeros((len(fit.ratings), len(fit.ratings)), dtype=bool)
    for result, (one, other) in zip(fit.results, sides, strict=True):
        assert result.score
        lead = result.score.value - 0.5
        if not result.repeats and abs(lead) > needed * _error_towards(result, 0.5):
            beats[(one, other) if lead > 0 else (other, one)] = True
    steps, before = shortest_path(beats & ~beats.T, unweighted=True, return_predecessors=True)
    lengths = np.where(beats.T, steps, math.inf)
    if math.isinf(lengths.min()):
        return []
    first, last = np.unravel_index(lengths.argmin(), lengths.shape)
    circle = [last, first]
    while circle[0] != first:
        circle.insert(0, before[first, circle[0]])
    labels = [fit.ratings[rank].player.label for rank in circle]
    wins = [f"{one} beats {other}" for one, other in pairwise(labels)]
    return [
        f"Warning: the results are not transitive: {', '.join(wins[:-1])}, and {wins[-1]}. "
        "No one order fits them, so trust the matchups over the ratings."
    ]


def _misfit(fit: Fit) -> list[str]:
    """The matchup that is furthest from what the ratings predict, if chance cannot explain it."""
    needed = _errors_needed(len(fit.results))
    misfits = []
    for result, expected, error in zip(fit.results, fit.expected, fit.expected_error, strict=True):
        assert result.score and result.matchup.opponent
        miss = abs(result.score.value - expected)
        chance = needed * math.hypot(_error_towards(result, expected), error)
        if not result.repeats and miss > max(chance, _LEAST_MISFIT):
            sentence = (
                f"Warning: one rating scale fits these results badly: "
                f"{result.matchup.strategy.label} scores "
                f"{_share(result.score.value, result.games)} against "
                f"{result.matchup.opponent.label}, where the ratings predict "
                f"{_share(expected, result.games)}. "
                "Trust the matchups over the ratings."
            )
            misfits.append((miss, sentence))
    return [max(misfits)[1]] if misfits else []


def _cautions(fit: Fit) -> list[str]:
    sentences = []
    if bounded := [each.player.label for each in fit.ratings if math.isinf(each.elo.value)]:
        sentences.append(
            f"There is only a bound for {_names(bounded)}: "
            "the matchups that link to the anchor were won or lost in every game."
        )
    unrated = [each.player for each in fit.ratings if not each.is_known] + list(fit.unlinked)
    if unrated:
        labels = [each.label for each in unrated]
        sentences.append(f"The games so far give no rating for {_names(labels)}.")
    if repeats := sum(each.repeats for each in fit.results):
        sentences.append(
            f"Games repeat in {counted(repeats, 'matchup')}, so only the distinct ones count "
            "towards the ratings."
        )
    return sentences
