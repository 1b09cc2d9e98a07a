"""95% intervals and p-values for means. docs/statistics.md gives the reasons for each rule."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import cast

from .tally import Tally, divided

ALPHA = 0.05
Z = 1.959963984540054  # the normal quantile at 1 - ALPHA / 2
FEWEST_FOR_WILSON = 10  # wins, and losses
FEWEST_UNITS = 100  # for the normal interval
FEWEST_TELLING_UNITS = 30  # likewise: see `is_large_sample`
_FADE = 15  # further telling units, over which a conservative interval turns into the normal one
_FEW_VALUES = 5  # as a pair's score has
_SURE_ERRORS = 3  # from the middle of the range: both intervals then give the same verdict


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval. An end that the games do not bound is infinite."""

    value: float
    low: float
    high: float

    @classmethod
    def exactly(cls, value: float) -> Estimate:
        return cls(value, value, value)

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    def __neg__(self) -> Estimate:
        return Estimate(-self.value, -self.high, -self.low)


def mean_of(tally: Tally) -> float:
    return math.fsum(value * count for value, count in tally.items()) / sum(tally.values())


def win_rate(wins: float, draws: float, losses: float) -> Estimate:
    """The score of independent games: Wilson, or Clopper-Pearson with few wins or few losses."""
    tally = {1.0: wins, 0.5: draws, 0.0: losses}
    if draws:
        return bounded_mean(tally, 0, 1)
    if min(wins, losses) < FEWEST_FOR_WILSON:
        return conservative_mean(tally, 0, 1)
    games = wins + losses
    centre = (wins + Z * Z / 2) / (games + Z * Z)
    margin = Z * math.sqrt(wins * losses / games + Z * Z / 4) / (games + Z * Z)
    return Estimate(wins / games, centre - margin, centre + margin)


def bounded_mean(tally: Tally, least: float, most: float) -> Estimate:
    """The mean of units that can only lie between `least` and `most`."""
    if not is_large_sample(tally):
        return conservative_mean(tally, least, most)
    normal = normal_mean(tally)
    # A sudden change of method would let one more loss raise a bound.
    errors = abs(normal.value - (least + most) / 2) / standard_error(tally)
    weight = max(0, 1 - (_telling_units(tally) - FEWEST_TELLING_UNITS) / _FADE)
    weight *= min(1, errors - _SURE_ERRORS)
    if weight <= 0:
        return normal
    wide = conservative_mean(tally, least, most)
    low, high = wide.low - normal.low, wide.high - normal.high
    return Estimate(normal.value, normal.low + weight * low, normal.high + weight * high)


def open_mean(tally: Tally) -> Estimate:
    """The mean of units with no known bounds, such as points."""
    tally, scale = moderated(tally)
    mean = _open_mean(tally)
    return Estimate(scale * mean.value, scale * mean.low, scale * mean.high)


def moderated(tally: Tally) -> tuple[Tally, float]:
    """Divided by a power of two, also returned, so that fourth powers neither burst nor vanish."""
    exponent = math.frexp(max(map(abs, tally)))[1]
    scale = math.ldexp(1, exponent) if abs(exponent) > 64 else 1
    return divided(tally, scale), scale


def _open_mean(tally: Tally) -> Estimate:
    if is_large_sample(tally):
        return normal_mean(tally)
    mean, units = mean_of(tally), sum(tally.values())
    seen = [value for value, count in tally.items() if count]
    if len(seen) == 1:  # nothing tells how far away the next value may lie
        return Estimate(mean, -math.inf, math.inf)
    from scipy.special import stdtrit

    # Student's interval suits few units, and the conservative one suits skewed units.
    error = math.sqrt(_moment(tally, 2) / (units - 1))
    margin = float(stdtrit(units - 1, 1 - ALPHA / 2)) * error
    skewed = conservative_mean(tally, min(seen), max(seen))
    return Estimate(mean, min(mean - margin, skewed.low), max(mean + margin, skewed.high))


def is_large_sample(tally: Tally) -> bool:
    """Whether there are many units, and their variance does not rest on a few of them."""
    if sum(tally.values()) < FEWEST_UNITS or sum(count > 0 for count in tally.values()) < 2:
        return False
    return _telling_units(tally) >= FEWEST_TELLING_UNITS


def _telling_units(tally: Tally) -> float:
    """Units over kurtosis: with a few losses among many wins, the number of losses."""
    return sum(tally.values()) * _moment(tally, 2) ** 2 / _moment(tally, 4)


def normal_mean(tally: Tally) -> Estimate:
    """The large-sample formula: the mean, plus and minus Z standard errors."""
    mean, margin = mean_of(tally), Z * standard_error(tally)
    return Estimate(mean, mean - margin, mean + margin)


def standard_error(tally: Tally) -> float:
    return math.sqrt(_moment(tally, 2) / sum(tally.values()))


def conservative_mean(tally: Tally, least: float, most: float) -> Estimate:
    """Gaffke's interval, which for units of only `least` and `most` is Clopper-Pearson's."""
    low, high = _lower_bound(tally, least), -_lower_bound(_mirrored(tally), -most)
    return Estimate(mean_of(tally), float(low), float(high))


def log_odds_interval(value: float, variance: float, share: float, pull: float) -> Estimate:
    """Korn and Graubard's method: the margins of Clopper-Pearson's interval for as many wins and
    losses as would give log odds this variance. `share` is the wins' share, and sets the skew.

    As in Gaffke's interval, each end allows for one more unit that goes wholly against it. Such a
    unit moves the log odds by `pull`, which may be much more than any that was seen did.
    """
    from scipy.special import betaincinv, logit

    unseen = max(1, pull / variance)

    def margin(wins: float, losses: float) -> float:
        scale = (losses + unseen**2) / (losses + unseen)
        least = betaincinv(wins, (losses + unseen) / scale, ALPHA / 2)
        return math.log(wins / losses * scale) - float(logit(least))

    wins, losses = 1 / (variance * (1 - share)), 1 / (variance * share)
    return Estimate(value, value - margin(wins, losses), value + margin(losses, wins))


def p_value(tally: Tally, least: float, most: float) -> float:
    """Two-sided, against a mean of 0. It is below ALPHA when `bounded_mean` leaves 0 out."""
    if is_large_sample(tally):
        return math.erfc(abs(mean_of(tally)) / standard_error(tally) / math.sqrt(2))
    tails = _chance_below(tally, least, 0), _chance_below(_mirrored(tally), -most, 0)
    return min(1.0, 2 * min(tails))


def _moment(tally: Tally, power: int) -> float:
    mean = mean_of(tally)
    total = math.fsum((value - mean) ** power * count for value, count in tally.items())
    return total / sum(tally.values())


def _mirrored(tally: Tally) -> Tally:
    return {-value: count for value, count in tally.items()}


def _lower_bound(tally: Tally, least: float) -> float:
    counts = tuple(each for each in tally.items() if each[1])
    return (_remembered_bound if len(counts) <= _FEW_VALUES else _bound_of)(counts, least)


def _bound_of(counts: tuple[tuple[float, float], ...], least: float) -> float:
    tally = dict(counts)
    low, high = least, mean_of(tally)
    for _ in range(50):
        middle = (low + high) / 2
        if _chance_below(tally, least, middle) < ALPHA / 2:
            low = middle
        else:
            high = middle
    return low


_remembered_bound = lru_cache(1 << 13)(_bound_of)  # short matchups often have the same tally


def _chance_below(tally: Tally, least: float, point: float) -> float:
    """The chance that the mean is at most `point`, given one more unit at `least`, when every
    unit has a random exponential weight.

    The weighted distances on each side of `point` add up to about a gamma variable (exactly, if
    that side has one value), and the share of one gamma variable in two has a beta distribution.
    """
    above = above_squares = below = below_squares = 0.0
    for value, count in (*tally.items(), (least, 1)):
        distance = value - point
        if distance > 0:
            above += count * distance
            above_squares += count * distance * distance
        else:
            below -= count * distance
            below_squares += count * distance * distance
    if not above_squares or not below_squares:
        return 0.0 if above_squares else 1.0
    above_scale, below_scale = above_squares / above, below_squares / below
    share = below_scale / (above_scale + below_scale)
    return _beta_share()(above / above_scale, below / below_scale, share)


@cache
def _beta_share() -> Callable[[float, float, float], float]:
    """SciPy's incomplete beta function for one value, at half the cost of its array form."""
    from scipy.special.cython_special import betainc

    return cast(Callable[[float, float, float], float], betainc["double"])
