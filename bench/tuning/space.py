"""What may be tuned: each combination of some choices, and a place along each of some ranges."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...kernels.spec import Between
from .duels import Point

_WIDE = 20  # times its default: a range that is searched more finely near that


@dataclass(frozen=True)
class Range:
    """A place runs from 0 to 1."""

    name: str
    ends: Between
    default: float | None

    @cached_property
    def is_whole(self) -> bool:
        given = self.ends.low, self.ends.high, self.default or 0
        return all(isinstance(each, int) for each in given) and not isinstance(self.default, float)

    @property
    def start(self) -> float:
        return self.place(self.value(0.5) if self.default is None else self.default)

    @property
    def step(self) -> float:
        """From the start to the next whole number, or 0."""
        value = min(self.value(self.start), self.ends.high - 1)
        return self.place(value + 1) - self.place(value) if self.is_whole else 0.0

    def place(self, value: float) -> float:
        low, high = self._stretched_ends
        return (self._stretched(min(max(value, self.ends.low), self.ends.high)) - low) / (
            high - low
        )

    def value(self, place: float) -> float:
        """With no more digits than a search can tell apart."""
        exact = self._exactly(place)
        if self.is_whole:
            return min(max(round(exact), int(self.ends.low)), int(self.ends.high))
        fine = abs(self._exactly(place + 1e-3) - exact)
        rounded = round(exact, -math.floor(math.log10(fine))) if fine else exact
        return float(min(max(rounded, self.ends.low), self.ends.high)) + 0.0

    @cached_property
    def _stretched_ends(self) -> tuple[float, float]:
        return self._stretched(self.ends.low), self._stretched(self.ends.high)

    @cached_property
    def _scale(self) -> float:
        size = abs(self.default or 0)
        return size if self.ends.high - self.ends.low > _WIDE * size else 0.0

    def _stretched(self, value: float) -> float:
        if self.ends.log:
            return math.log(value)
        return math.asinh(value / self._scale) if self._scale else value

    def _exactly(self, place: float) -> float:
        low, high = self._stretched_ends
        stretched = low + place * (high - low)
        if self.ends.log:
            return math.exp(stretched)
        return self._scale * math.sinh(stretched) if self._scale else stretched


@dataclass(frozen=True)
class Space:
    choices: list[dict[str, Any]]  # the values of each combination. With no sweep, one empty one
    ranges: list[Range]
    first_choice: int = 0  # that of the defaults, if they are among them

    @property
    def start(self) -> Point:
        return self.point(self.first_choice, [each.start for each in self.ranges])

    def point(self, choice: int, places: Any) -> Point:
        """The nearest that can be played."""
        pairs = zip(self.ranges, places, strict=True)
        return Point(choice, tuple(each.place(each.value(float(place))) for each, place in pairs))

    def values(self, point: Point) -> dict[str, float]:
        """Of its ranges."""
        return {r.name: r.value(place) for r, place in zip(self.ranges, point.place, strict=True)}

    def at(self, choice: int, values: dict[str, float]) -> Point:
        return Point(choice, tuple(each.place(values[each.name]) for each in self.ranges))

    def settings(self, point: Point) -> dict[str, Any]:
        return self.choices[point.choice] | self.values(point)
