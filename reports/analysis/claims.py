"""Which leads a game's sentences may state, allowing for all that they could have stated."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..statistics.significance import holm_level, strict_p_value
from .differences import Difference, Field, by_points, comparable, is_round_robin
from .results import Result, Totals, is_deterministic


@dataclass(frozen=True)
class Claims:
    """Holm's method over a game's matchups, and its differences in score and in points."""

    comparisons: int
    level: float  # that a p-value must be below
    leads: Mapping[int, float]  # `lead_p_value`, by the matchup's number

    def has_winner(self, result: Result) -> bool:
        p = self.leads.get(result.matchup.number, 1.0)
        return p < (self.level if self.comparisons > 1 else 1)  # alone, its interval decides

    def is_clear(self, difference: Difference) -> bool:
        return difference.is_clear and difference.p < self.level and _is_sound(difference)


def lead_p_value(result: Result, totals: Totals) -> float | None:
    """Against an even score; 1 if the interval allows that. None where no lead can be claimed."""
    if not result.score or not result.matchup.opponent or result.is_self_play or result.repeats:
        return None
    if result.score.low <= 0.5 <= result.score.high:
        return 1.0
    if result.matchup.exact and is_deterministic(result.matchup):
        return 0.0
    leads = Counter[float]()
    for code, pairs in totals.outcomes.items():
        leads[sum(divmod(code + 4, 3)) - 2] += pairs
    return strict_p_value(leads, -2, 2)


def claims_of(fields: Sequence[Field], leads: Mapping[int, float]) -> Claims:
    """Two strategies of a round robin that played each other are judged by that matchup alone."""
    played = [result for field in fields for result in field.ranked if result.games]
    met: dict[str | None, set[str | None]] = defaultdict(set)
    for _, one, other in (each.matchup.key for each in played) if is_round_robin(fields) else ():
        if one != other:
            met[one].add(other)
            met[other].add(one)

    def are_compared(one: Result, other: Result) -> bool:
        return other.matchup.strategy.key not in met[one.matchup.strategy.key]

    comparisons, p_values = len(leads), list(leads.values())
    for field in fields:
        sound = [each for each in comparable(field.ranked) if not each.repeats]
        keys = {each.matchup.strategy.key for each in sound}
        comparisons += math.comb(len(sound), 2) - sum(len(met[key] & keys) for key in keys) // 2
        comparisons += math.comb(len(by_points(sound)), 2)
        in_score = [each for each in field.differences if are_compared(each.ahead, each.behind)]
        p_values += [each.p for each in (*in_score, *field.point_differences) if _is_sound(each)]
    return Claims(comparisons, holm_level(p_values, comparisons), leads)


def _is_sound(difference: Difference) -> bool:
    return not (difference.ahead.repeats or difference.behind.repeats)
