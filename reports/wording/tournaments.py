"""A tournament as people read it: ratings, a cross table, and what the ratings hide."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..analysis.ratings import Fit, Rating
from ..analysis.tournament import Tournament
from .digits import Shown, counted, number
from .text_table import NOTHING, TextTable

MOST_CROSSED = 12  # strategies in a cross table
_MOST_NAMED = 5  # in one sentence
_MOST_FOR_WHOLE_PERCENTS = 1000  # games: an even score is then known to 3 points either way


def tournament_sentences(held: Tournament) -> list[str]:
    return [
        *_leader(held.ratings),
        f"Ratings are in Elo, fitted to all matchups together, with "
        f"{held.ratings[held.anchor].player.label} as the anchor at 0.",
        *_doubts(held),
        *_cautions(held.fit),
    ]


def ratings_table(held: Tournament) -> TextTable:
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
        for rank, each in enumerate(held.ratings)
    )
    return TextTable(("Strategy", "Rating", "Score", "Games"), rows)


def cross_table(held: Tournament) -> TextTable:
    """Each row's score against each column. Columns are headed by rank."""
    fit, sides, anchor = held.fit, held.sides, held.anchor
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
    return TextTable(("Score against", *(str(rank + 1) for rank in shown)), rows)


def _ranked(rank: int, rating: Rating) -> Shown:
    return Shown(f"{rank + 1}. {rating.player.label}")


def _share(score: float, games: float) -> str:
    """Only all and none show as 100% and 0%."""
    if score in (0, 1):
        return f"{score:.0%}"
    if games <= _MOST_FOR_WHOLE_PERCENTS:
        return ">99%" if score > 0.99 else "<1%" if score < 0.01 else f"{score:.0%}"
    return ">99.9%" if score > 0.999 else "<0.1%" if score < 0.001 else f"{score:.1%}"


def listed(labels: Sequence[str]) -> str:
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
    verb = "shares" if math.isclose(first.elo.value, second.elo.value, abs_tol=1e-6) else "has"
    if math.isinf(first.elo.value) and verb == "shares":  # two bounds give no order
        return [
            f"{first.player.label} is rated {elo(first)}, and {second.player.label} {elo(second)}."
        ]
    return [
        f"{first.player.label} {verb} the highest rating, {elo(first)}. "
        f"Next is {second.player.label}, at {elo(second)}."
    ]


def _cautions(fit: Fit) -> list[str]:
    sentences = []
    if bounded := [each.player.label for each in fit.ratings if math.isinf(each.elo.value)]:
        sentences.append(
            f"There is only a bound for {listed(bounded)}: "
            "the matchups that link to the anchor were won or lost in every game."
        )
    unrated = [each.player for each in fit.ratings if not each.is_known] + list(fit.unlinked)
    if unrated:
        labels = [each.label for each in unrated]
        sentences.append(f"The games so far give no rating for {listed(labels)}.")
    if repeats := sum(each.repeats for each in fit.results):
        sentences.append(
            f"Games repeat in {counted(repeats, 'matchup')}, so only the distinct ones count "
            "towards the ratings."
        )
    return sentences


def _doubts(held: Tournament) -> list[str]:
    if held.circle:
        wins = [f"{one.label} beats {other.label}" for one, other in pairwise(held.circle)]
        return [
            f"Warning: the results are not transitive: {', '.join(wins[:-1])}, and {wins[-1]}. "
            "No one order fits them, so trust the matchups over the ratings."
        ]
    if not held.misfit:
        return []
    result, expected = held.misfit
    assert result.score and result.matchup.opponent
    return [
        f"Warning: one rating scale fits these results badly: {result.matchup.strategy.label} "
        f"scores {_share(result.score.value, result.games)} against "
        f"{result.matchup.opponent.label}, where the ratings predict "
        f"{_share(expected, result.games)}. Trust the matchups over the ratings."
    ]
