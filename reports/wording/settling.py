"""What would settle a comparison that is too close to call, as clauses to end its sentence."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from ..analysis.results import Result, games_per_unit
from ..statistics.intervals import ALPHA, Estimate, Z
from .digits import counted, roughly

POWER = 0.8  # the chance with which "more games would show a gap of this size"


def games_to_show(gap: float, estimate: Estimate, games: int, comparisons: int = 1) -> int:
    """The further games with which a true gap of this size is clear, with a chance of POWER."""
    normal = NormalDist()
    error = (estimate.high - estimate.low) / (2 * Z)
    errors_needed = normal.inv_cdf(1 - ALPHA / 2 / comparisons) + normal.inv_cdf(POWER)
    return max(10, math.ceil(games * ((errors_needed * error / gap) ** 2 - 1)))


def how_to_settle(
    results: Sequence[Result], gap: float, estimate: Estimate, games: int, comparisons: int
) -> str:
    """For one matchup, or for the difference between two."""
    more = games_to_show(gap, estimate, games, comparisons)
    if results[0].matchup.exact:  # it can have no more
        total = roughly(games + more).replace(",", "")
        return f"; --games {total} in place of --exact would show a gap of this size"
    exact = exact_advice(results, more)
    if exact and _use_no_chance(results):
        return exact
    return (
        f"; about {roughly(more)} more games{_each(results)} would show a gap of this size{exact}"
    )


def exact_advice(results: Sequence[Result], more_games: float = math.inf) -> str:
    """Empty unless `--exact` may leave no doubt, and takes fewer than `more_games`."""
    matchup = results[0].matchup
    deals, name = matchup.traits.deals, matchup.traits.deal_name
    if matchup.exact or not deals or (games := deals * games_per_unit(matchup)) >= more_games:
        return ""
    players = [player for each in results for player in each.matchup.players]
    if not all(each.deterministic or each.is_bot for each in players):
        return ""
    condition = "" if _use_no_chance(results) else "if the bots use no chance, "
    return (
        f"; {condition}--exact would settle it in {counted(games, 'game')}{_each(results)}, "
        f"by playing every {name}"
    )


def _use_no_chance(results: Sequence[Result]) -> bool:
    """A user's bot may use none, and not declare it."""
    return all(player.deterministic for each in results for player in each.matchup.players)


def _each(results: Sequence[Result]) -> str:
    return " each" if results[1:] else ""
