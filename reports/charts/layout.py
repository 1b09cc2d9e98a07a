"""What all charts share: their size, axes and key.

Charts are about as wide as a phone, with names above their marks and not beside them, so that
long names and small screens never shrink the text. All lengths are in points.
"""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..wording.user_text import printable
from .palette import SERIES

WIDTH = 300
LINE = 12  # the height of a line of text
AXIS = 34  # the height of an axis's numbers and label
LETTERS = 48  # in a line as wide as the chart
MARKERS = "osD^vP<X"  # so that no series is told by its colour alone


@dataclass(frozen=True)
class Chart:
    title: str
    data: pl.DataFrame
    draw: Callable[..., None]  # takes a figure and the data
    caption: str = ""


def add_axes(figure: Figure, *, left: int, height: int, below: int) -> Axes:
    """Placed by arithmetic: matplotlib's layout engines would double the time of a report."""
    total = 8 + height + below
    figure.set_size_inches(WIDTH / 72, total / 72)
    return figure.add_axes((left / WIDTH, below / total, 1 - (left + 14) / WIDTH, height / total))


def as_percent(share: float, _position: float) -> str:
    return f"{round(100 * share, 10):.10g}%"


def wrapped(name: str, letters: int) -> list[str]:
    return textwrap.wrap(printable(name), letters) or [""]


def key_height(names: Sequence[Sequence[str]]) -> int:
    return sum(len(lines) * LINE + 2 for lines in names) + 6


def draw_key(figure: Figure, names: Sequence[Sequence[str]]) -> None:
    in_points = figure.dpi_scale_trans  # in inches, hence the 72
    level = key_height(names) - 4
    for lines, color, marker in zip(names, SERIES, MARKERS, strict=False):
        sample = Line2D([14 / 72, 23 / 72, 32 / 72], [(level - 9) / 72] * 3, markevery=[1])
        figure.add_artist(sample).set(
            color=color, marker=marker, markersize=5, linewidth=1.2, transform=in_points
        )
        for text in lines:
            level -= LINE
            figure.text(38 / 72, level / 72, text, transform=in_points)
        level -= 2
