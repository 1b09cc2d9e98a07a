"""Numbers as text, with only the digits that their intervals support."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..statistics.intervals import Estimate

_EXACT_DECIMALS = 2
_ROUNDING_ERROR = 1e-12


class Shown(NamedTuple):
    """A value, and a detail that may go beside it or under it."""

    value: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.value} {self.detail}" if self.detail else self.value


def percent(share: Estimate, unit: str = "%", most_decimals: int = 99) -> Shown:
    """Such as 47.08% (46.98 to 47.18). Only all and none show as 100 and 0."""
    scaled = Estimate(100 * share.value, 100 * share.low, 100 * share.high)
    decimals = min(_decimals(scaled), most_decimals)
    while scaled.value not in (0, 100) and round(scaled.value, decimals) in (0, 100):
        if not share.is_exact and unit != "%":  # a gap may be lost in its interval
            break
        decimals += 1
    return Shown(_with_unit(_fixed(scaled.value, decimals), unit), _interval(scaled, decimals))


def percents_alike(shares: Sequence[Estimate]) -> list[Shown]:
    """For numbers read side by side: each has the decimals of the least sure."""
    fewest = min(_decimals(Estimate(0, 100 * each.low, 100 * each.high)) for each in shares)
    return [percent(each, most_decimals=fewest) for each in shares]


def number(estimate: Estimate, unit: str = "", sign: str = "") -> Shown:
    """Such as 212 Elo (198 to 226). An infinite value shows as its one bound."""
    if math.isinf(estimate.value):
        is_high = estimate.value > 0
        bound = estimate.low if is_high else estimate.high
        if math.isinf(bound):
            return Shown("unbounded")
        words, rounded = ("at least", math.floor) if is_high else ("at most", math.ceil)
        return Shown(f"{words} {_with_unit(_fixed(rounded(bound), 0, sign), unit)}")
    decimals = _decimals(estimate)
    if estimate.is_exact or math.isinf(estimate.high - estimate.low):
        decimals = max(decimals, _for_two_figures(estimate.value))
    value = _with_unit(_fixed(estimate.value, decimals, sign), unit)
    return Shown(value, _interval(estimate, decimals, sign))


def roughly(value: float, figures: int = 2) -> str:
    """To so many significant figures: 41,234 is 41,000."""
    if value <= 0:
        return "0"
    rounded = float(f"{value:.{figures}g}")
    return _fixed(rounded, max(0, figures - 1 - math.floor(math.log10(rounded))))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    seconds = float(f"{seconds:.2g}")
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{roughly(seconds / size)} {unit}"
    return f"{roughly(seconds / 1e-9)} ns"


def time_a_move(seconds: float | None, floor: float = 1e-9) -> str:
    """Below the `floor`, a time is lost in the clock's noise."""
    is_too_short = seconds is not None and seconds < floor
    return f"under {duration(floor).replace('.0 ', ' ')}" if is_too_short else duration(seconds)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _with_unit(value: str, unit: str) -> str:
    """Units are given in the plural, such as " points a game", which a bare 1 does not take."""
    return value + (re.sub(r"s\b", "", unit, count=1) if value.lstrip("+-") == "1" else unit)


def _decimals(estimate: Estimate) -> int:
    """Enough for the margin to read as a whole number from 3 to 29 in the last digits."""
    margin = (estimate.high - estimate.low) / 2
    if margin == 0:
        return _EXACT_DECIMALS
    return 0 if math.isinf(margin) else max(0, -math.floor(math.log10(margin / 3)))


def _for_two_figures(value: float) -> int:
    """The decimals that show a fraction such as -0.056, where no margin says how many."""
    if abs(value - round(value)) < _ROUNDING_ERROR:
        return 0
    return 1 - math.floor(math.log10(abs(value)))


def _interval(estimate: Estimate, decimals: int, sign: str = "") -> str:
    if estimate.is_exact:
        return "(exact)"
    if math.isinf(estimate.high - estimate.low):
        return "(no interval)"
    return f"({_fixed(estimate.low, decimals, sign)} to {_fixed(estimate.high, decimals, sign)})"


def _fixed(value: float, decimals: int, sign: str = "") -> str:
    return f"{0:.{decimals}f}" if round(value, decimals) == 0 else f"{value:{sign},.{decimals}f}"
