"""Draws a game's charts from their data: rows of intervals, and lines."""

import math

import polars as pl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..statistics.intervals import Estimate
from ..wording.digits import Shown, number, percent
from ..wording.user_text import printable
from .layout import (
    AXIS,
    LETTERS,
    LINE,
    MARKERS,
    add_axes,
    as_percent,
    draw_key,
    key_height,
    wrapped,
)
from .palette import GRID, MUTED, SERIES


def draw_intervals(
    figure: Figure,
    data: pl.DataFrame,
    *,
    label: str,
    is_share: bool,
    even: float | None,
    anchor: str | None = None,
    opponent: str = "",
) -> None:
    """A row each: the name and the numbers, and under them a dot with its interval.

    An `opponent` that all the rows share is named once, above them.
    """
    estimates = [Estimate(*row) for row in data.select("value", "low", "high").rows()]
    sign = "+" if anchor else ""
    numbers = [percent(each) if is_share else number(each, sign=sign) for each in estimates]
    for place, name in enumerate(data["name"]):
        if name == anchor and estimates[place].is_exact:
            numbers[place] = Shown("0", "(anchor)")
    names = []
    for players, shown in zip(data["name"], numbers, strict=True):
        name = players.removesuffix(f" vs {opponent}") if opponent else players
        beside = len(name) + len(str(shown)) < LETTERS
        names.append(wrapped(name, LETTERS) if beside else [*wrapped(name, LETTERS), ""])
    heading = wrapped(f"All against {opponent}", LETTERS) if opponent else []
    height = len(heading) * (LINE + 3) + sum(len(lines) * LINE + 18 for lines in names)
    axes = add_axes(figure, left=14, height=height, below=AXIS)
    across = axes.get_yaxis_transform()  # x as a share of the width, y in points from the top
    for place, line in enumerate(heading, 1):
        axes.text(0, place * LINE - 3, line, transform=across, color=MUTED)
    top, levels = len(heading) * (LINE + 3), []
    for lines, shown in zip(names, numbers, strict=True):
        for line in lines:
            top += LINE
            axes.text(0, top, line, transform=across)
        axes.text(1, top, str(shown), transform=across, ha="right", color=MUTED)
        levels.append(top + 8)
        top += 18
    axes.hlines(levels, 0, 1, transform=across, color=GRID, linewidth=1)
    for level, each in zip(levels, estimates, strict=True):
        if math.isfinite(each.high - each.low):
            ends = [each.low, each.high]
            axes.plot(ends, [level, level], "|-", color=SERIES[0], markersize=8, clip_on=False)
        elif math.isfinite(bound := each.low if each.value > 0 else each.high):
            arrow = ">" if each.value > 0 else "<"
            axes.plot([bound], [level], arrow, color=SERIES[0], markersize=6, clip_on=False)
    axes.plot(data["value"].to_numpy(), levels, "o", color=SERIES[0], markersize=4.5, clip_on=False)
    if even is not None:
        tops, feet = [level - 6 for level in levels], [level + 6 for level in levels]
        axes.vlines([even] * len(levels), tops, feet, color=MUTED, linewidth=1, linestyle=":")
    axes.margins(x=0.08)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if is_share:
        left, right = axes.get_xlim()
        axes.set_xlim(max(0, left), min(1, right))
        axes.xaxis.set_major_formatter(as_percent)
    else:
        axes.ticklabel_format(axis="x", useOffset=False, style="plain")
    axes.set(ylim=(height, 0), yticks=[], xlabel=printable(label))


def draw_lines(figure: Figure, data: pl.DataFrame, *, x_label: str, y_label: str) -> None:
    """A line a matchup, with a band if the data has intervals, and a key underneath."""
    series = data.partition_by("matchup", maintain_order=True)
    names = [wrapped(each["name"][0], LETTERS - 4) for each in series]
    is_text = data["value"].dtype == pl.String
    categories = data["value"].unique().sort().to_list() if is_text else []
    axis_height = AXIS + (60 if is_text else 0)
    axes = add_axes(figure, left=44, height=170, below=axis_height + key_height(names))
    for rows, color, marker in zip(series, SERIES, MARKERS, strict=False):
        if is_text:
            x = [categories.index(value) for value in rows["value"]]
        else:
            x = rows["value"].to_list()
        look = {"color": color, "marker": marker, "markersize": 3, "linewidth": 1.2}
        line = Line2D(x, rows["share"].to_list(), linestyle="" if is_text else "-", clip_on=False)
        axes.add_line(line).set(**look)
        if "low" in rows.columns:
            low, high = rows["low"].to_list(), rows["high"].to_list()
            if is_text or len(x) == 1:
                axes.vlines(x, low, high, color=color, alpha=0.25, linewidth=5)
            else:
                axes.fill_between(x, low, high, color=color, alpha=0.15, linewidth=0)
    draw_key(figure, names)
    axes.autoscale_view()
    axes.set_ylim(0, min(1, axes.get_ylim()[1]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(as_percent)
    axes.grid(axis="y")
    if is_text:
        ticks = [printable(text if len(text) <= 12 else text[:11] + "…") for text in categories]
        axes.set_xticks(range(len(ticks)), ticks, rotation=90)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    axes.set(xlabel=printable(x_label), ylabel=y_label)
