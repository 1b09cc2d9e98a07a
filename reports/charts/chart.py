"""What all charts share: a record, and their size.

Charts are about as wide as a phone, with names above their marks and not beside them, so that
long names and small screens never shrink the text. All lengths are in points.
"""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from ..wording.digits import Shown
from ..wording.user_text import printable

WIDTH = 300
LINE = 12  # the height of a line of text
AXIS = 34  # the height of an axis's numbers and label
LETTERS = 48  # in a line as wide as the chart


@dataclass(frozen=True)
class Chart:
    title: str
    data: pl.DataFrame
    draw: Callable[..., Any]  # takes a matplotlib figure and the data
    caption: str = ""
    is_plain: bool = False  # then `draw` takes only the data, and returns a `Canvas`
    fact: tuple[str, Shown] | None = None  # all that a chart of one row says


def as_percent(share: float, _position: float = 0) -> str:
    return f"{round(100 * share, 10):.10g}%"


def wrapped(name: str, letters: int) -> list[str]:
    return textwrap.wrap(printable(name), letters) or [""]


def key_height(names: Sequence[Sequence[str]]) -> int:
    return sum(len(lines) * LINE + 2 for lines in names) + 6
