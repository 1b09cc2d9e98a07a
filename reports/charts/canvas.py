"""Plain SVG, for the charts of every report: importing matplotlib would double a small run."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from ..wording.user_text import printable
from .chart import WIDTH
from .palette import INK

Point = tuple[float, float]
# Outlines around (0, 0), in the order of the series, so that none is told by its colour alone.
_MARKS = (
    "m-1 0a1 1 0 1 0 2 0a1 1 0 1 0 -2 0",
    "m-1 -1h2v2h-2",
    "m0 -1.4l1.4 1.4l-1.4 1.4l-1.4 -1.4",
    "m0 -1.2l1.2 2.2h-2.4",
    "m0 1.2l1.2 -2.2h-2.4",
    "m-0.4 -1.2h0.8v0.8h0.8v0.8h-0.8v0.8h-0.8v-0.8h-0.8v-0.8h0.8",
    "m-1.2 0l2.2 1.2v-2.4",
    "m1.2 0l-2.2 1.2v-2.4",
)
DOT, LEFT, RIGHT = 0, 6, 7


@dataclass(frozen=True)
class Scale:
    """From the data's `low` and `high` to the places `start` and `stop`."""

    low: float
    high: float
    start: float
    stop: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.stop - self.start)

    def ticks(self, most: int = 5, least_step: float = 0) -> list[float]:
        """Multiples of 1, 2 or 5 times a power of ten."""
        rough = max((self.high - self.low) / most, least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough * 0.999)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [count * step for count in range(first, last + 1)]


def span_of(values: Iterable[float], margin: float) -> tuple[float, float]:
    """Of the finite values, with a margin as a share of it. It is never empty."""
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    is_one_value = high - low <= max(1e-9 * abs(high), 1e-300)
    room = max(abs(high) / 20, 0.05) if is_one_value else (high - low) * margin
    return low - room, high + room


class Canvas:
    """In points from the top left, and in the light colours."""

    def __init__(self, height: float) -> None:
        self._root = ElementTree.Element(
            "svg",
            xmlns="http://www.w3.org/2000/svg",
            width=f"{WIDTH}pt",
            height=f"{height}pt",
            viewBox=f"0 0 {WIDTH} {height}",
            style="font-family: sans-serif",
        )

    def text(
        self,
        at: Point,
        text: str,
        color: str = INK,
        anchor: str = "start",
        size: int = 10,
        is_upright: bool = False,
    ) -> None:
        style = f"fill: {color}; font-size: {size}px; text-anchor: {anchor}"
        place = f"translate({_pair(at)})" + " rotate(-90)" * is_upright
        element = ElementTree.SubElement(self._root, "text", transform=place, style=style)
        element.text = printable(text)

    def line(self, points: Sequence[Point], color: str, width: float = 1, style: str = "") -> None:
        self._path(points, f"fill: none; stroke: {color}; stroke-width: {width}; {style}".strip())

    def area(self, points: Sequence[Point], color: str) -> None:
        self._path(points, f"fill: {color}; opacity: 0.15")

    def marks(self, points: Sequence[Point], color: str, shape: int, radius: float) -> None:
        outlines = "".join(f"M{_pair((x / radius, y / radius))}{_MARKS[shape]}z" for x, y in points)
        ElementTree.SubElement(
            self._root, "path", d=outlines, transform=f"scale({radius})", style=f"fill: {color}"
        )

    def __str__(self) -> str:
        return ElementTree.tostring(self._root, encoding="unicode")

    def _path(self, points: Sequence[Point], style: str) -> None:
        ElementTree.SubElement(
            self._root, "path", d="M" + " ".join(map(_pair, points)), style=style
        )


def _pair(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"
