"""Tests of a paired difference, and Holm's adjustment for making many."""

import math
from collections.abc import Sequence

from .intervals import ALPHA, is_large_sample, mean_of, moderated, p_value, standard_error
from .tally import Tally


def holm(p_values: Sequence[float], comparisons: int) -> list[float]:
    """Adjusted p-values. Comparisons that were possible but not made count as p = 1."""
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (comparisons - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def holm_level(p_values: Sequence[float], comparisons: int) -> float:
    """The p-values below this are those that stay below ALPHA once adjusted."""
    clear = sum(each < ALPHA for each in holm(p_values, comparisons))
    return ALPHA / max(1, comparisons - clear)


def strict_p_value(tally: Tally, least: float, most: float) -> float:
    """Like `p_value`, with a continuity correction and the variance that a mean of 0 would have.
    Among many comparisons the far tail counts, where the usual normal test is too bold.
    """
    if not is_large_sample(tally):
        return p_value(tally, least, most)
    squares = math.fsum(value * value * count for value, count in tally.items())
    total = abs(mean_of(tally)) * sum(tally.values())
    return math.erfc(max(0, total - (most - least) / 2) / math.sqrt(2 * squares))


def open_p_value(tally: Tally) -> float:
    """Two-sided, against a mean of 0. It is below ALPHA when `open_mean` leaves 0 out."""
    tally, _ = moderated(tally)
    if len(tally) == 1:
        return 1.0
    within_seen = p_value(tally, min(tally), max(tally))
    if is_large_sample(tally):
        return within_seen
    from scipy.special import stdtr

    units = sum(tally.values())
    error = standard_error(tally) * math.sqrt(units / (units - 1))
    return max(within_seen, 2 * float(stdtr(units - 1, -abs(mean_of(tally)) / error)))
