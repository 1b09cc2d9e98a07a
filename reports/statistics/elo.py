"""Logistic Elo differences."""

import math

from .intervals import Estimate


def elo(score: float) -> float:
    """Infinite for a score of 0 or 1."""
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def elo_estimate(score: Estimate) -> Estimate:
    return Estimate(elo(score.value), elo(score.low), elo(score.high))
