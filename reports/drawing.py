"""Draws charts from their data.

Charts are about as wide as a phone, with names above their marks and not beside them, so that
long names and small screens never shrink the text. All lengths are in points.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from .digits import Shown, duration, number, percent
from .intervals import Estimate
from .palette import GRID, HEAT, INK, MUTED, ON_HEAT, SERIES
from .user_text import printable

_WIDTH = 300
_LINE = 12  # the height of a line of text
_AXIS = 34  # the height of an axis's numbers and label
_LETTER = 5.4  # the width of a letter on an axis
_LETTERS = 48  # in a line as wide as the chart
_MARKERS = "osD^vP<X"  # so that no series is told by its colour alone
_MOST_TICKS = 16
_LONGEST_TICK = 18  # letters


@dataclass(frozen=True)
class Chart:
    title: str
    data: pl.DataFrame
    draw: Callable[[Figure, pl.DataFrame], None]
    caption: str = ""


def draw_intervals(
    figure: Figure,
    data: pl.DataFrame,
    *,
    label: str,
    is_share: bool,
    even: float | None,
    anchored: bool = False,
) -> None:
    """A row each: the name and the numbers, and under them a dot with its interval."""
    estimates = [Estimate(*row) for row in data.select("value", "low", "high").rows()]
    numbers: list[Shown] = [percent(each) if is_share else number(each) for each in estimates]
    for place, each in enumerate(estimates):
        if anchored and each == Estimate.exactly(0):
            numbers[place] = Shown("0", "(anchor)")
    names = []
    for name, shown in zip(data["name"], numbers, strict=True):
        beside = len(name) + len(str(shown)) < _LETTERS
        names.append(_wrapped(name, _LETTERS) if beside else [*_wrapped(name, _LETTERS), ""])
    height = sum(len(lines) * _LINE + 18 for lines in names)
    axes = _axes(figure, left=14, height=height, below=_AXIS)
    across = axes.get_yaxis_transform()  # x as a share of the width, y in points from the top
    top, levels = 0, []
    for lines, shown in zip(names, numbers, strict=True):
        for line in lines:
            top += _LINE
            axes.text(0, top, line, transform=across)
        axes.text(1, top, str(shown), transform=across, ha="right", color=MUTED)
        levels.append(top + 9)
        top += 18
    axes.hlines(levels, 0, 1, transform=across, color=GRID, linewidth=1)
    for level, each in zip(levels, estimates, strict=True):
        if math.isfinite(each.high - each.low):
            ends = [each.low, each.high]
            axes.plot(ends, [level, level], "|-", color=SERIES[0], markersize=9, clip_on=False)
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
        axes.xaxis.set_major_formatter(_as_percent)
    else:
        axes.ticklabel_format(axis="x", useOffset=False, style="plain")
    axes.set(ylim=(height, 0), yticks=[], xlabel=printable(label))


def draw_lines(figure: Figure, data: pl.DataFrame, *, x_label: str, y_label: str) -> None:
    """A line a matchup, with a band if the data has intervals, and a key underneath."""
    series = data.partition_by("matchup", maintain_order=True)
    names = [_wrapped(each["name"][0], _LETTERS - 4) for each in series]
    is_text = data["value"].dtype == pl.String
    categories = data["value"].unique().sort().to_list() if is_text else []
    axis_height = _AXIS + (60 if is_text else 0)
    axes = _axes(figure, left=44, height=170, below=axis_height + _key_height(names))
    for rows, color, marker in zip(series, SERIES, _MARKERS, strict=False):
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
    _draw_key(figure, names)
    axes.autoscale_view()
    axes.set_ylim(0, min(1, axes.get_ylim()[1]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(_as_percent)
    axes.grid(axis="y")
    if is_text:
        ticks = [printable(text if len(text) <= 12 else text[:11] + "…") for text in categories]
        axes.set_xticks(range(len(ticks)), ticks, rotation=90)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    axes.set(xlabel=printable(x_label), ylabel=y_label)


def draw_sweep(
    figure: Figure,
    data: pl.DataFrame,
    *,
    x: str,
    y: str,
    values: Sequence[Any] | None,
    x_label: str,
    y_label: str,
    is_share: bool,
    joined: bool,
) -> None:
    """Estimates along a parameter with these `values`, or without them along thinking time."""
    series = data.partition_by("series", maintain_order=True)
    names = [_wrapped(each["series"][0], _LETTERS - 4) for each in series]
    is_text = data[x].dtype == pl.String
    places, ticks = _ticks(values) if values and is_text else ([], [])
    upright = _upright_room(ticks, _WIDTH - 62)
    axes = _axes(figure, left=48, height=170, below=_AXIS + upright + _key_height(names))
    if not values or (not is_text and suits_log_axis(values)):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        x_label += " (log scale)"
    for rows, color, marker in zip(series, SERIES, _MARKERS, strict=False):
        along = [values.index(each) for each in rows[x]] if values and is_text else list(rows[x])
        order = sorted(range(len(along)), key=along.__getitem__)
        along = [along[place] for place in order]
        middle, low, high = (rows[name].gather(order).to_numpy() for name in (y, "low", "high"))
        for bounds, sign, arrow in ((low, 1, "^"), (high, -1, "v")):  # of unbounded ratings
            for place in np.flatnonzero(middle == sign * math.inf):
                axes.plot(along[place], bounds[place], arrow, color=color, markerfacecolor="none")
        is_line = joined and not is_text and len(along) > 1
        size = 3.5 if len(along) < 40 else 2
        look: dict[str, Any] = {"color": color, "marker": marker, "markersize": size}
        axes.plot(along, middle, linestyle="-" if is_line else "", linewidth=1.2, **look)
        if is_line:
            axes.fill_between(along, low, high, color=color, alpha=0.15, linewidth=0)
        else:
            width = 3 if len(along) < 40 else 1
            axes.vlines(along, low, high, color=color, alpha=0.3, linewidth=width)
    _draw_key(figure, names)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if is_share:
        bottom, top = axes.get_ylim()
        axes.set_ylim(max(-0.01, bottom), min(1.01, top))
        axes.yaxis.set_major_formatter(_as_percent)
    else:
        axes.yaxis.set_major_formatter(_as_number)
    if not values:
        left, right = axes.get_xlim()
        axes.set_xlim(left / 1.3, right * 1.3)
        axes.xaxis.set_major_locator(_log_ticks(right / left))
        axes.xaxis.set_major_formatter(lambda seconds, _: duration(seconds))
    elif is_text:
        axes.set_xticks(places, ticks, rotation=90 if upright else 0)
        axes.set_xlim(-0.5, len(values) - 0.5)
    else:
        _mark_numbers(axes, values)
    axes.grid(axis="y")
    axes.set(xlabel=printable(x_label), ylabel=y_label)


def draw_heat_map(
    figure: Figure,
    data: pl.DataFrame,
    *,
    x: str,
    y: str,
    z: str,
    xs: Sequence[Any],
    ys: Sequence[Any],
    x_label: str,
    y_label: str,
    label: str,
    is_share: bool,
) -> None:
    """A cell a setting, in steps of one hue. Settings that were not played stay empty."""
    (x_places, x_ticks), (y_places, y_ticks) = _ticks(xs), _ticks(ys)
    left = 30 + math.ceil(_LETTER * max(map(len, y_ticks)))
    upright = _upright_room(x_ticks, _WIDTH - 14 - left)
    height = min(220, max(36 * len(ys), 6 * len(y_label)))
    axes = _axes(figure, left=left, height=height, below=_AXIS + upright + 42)
    finite = [each for each in data[z] if math.isfinite(each)] or [0.0]
    least, most = min(finite), max(finite)
    column, row = ({value: n for n, value in enumerate(each)} for each in (xs, ys))
    has_room = (_WIDTH - 14 - left) / len(xs) >= 30 and height / len(ys) >= 14
    cells: list[list[tuple[int, int]]] = [[] for _ in HEAT]
    for across, up, value, low, high in data.select(x, y, z, "low", "high").rows():
        share = (min(max(value, least), most) - least) / (most - least or 1)
        step = min(int(share * len(HEAT)), len(HEAT) - 1)
        cells[step].append((column[across], row[up]))
        if has_room:
            estimate = Estimate(value, low, high)
            text = (percent(estimate) if is_share else number(estimate, sign="+")).value
            text = text.replace("at least ", "≥").replace("at most ", "≤")
            look: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8}
            axes.text(column[across], row[up], text, color=ON_HEAT[step], **look)
    for color, places in zip(HEAT, cells, strict=True):
        corners = ((-0.48, -0.48), (0.48, -0.48), (0.48, 0.48), (-0.48, 0.48))
        squares = [[(a + right, b + up) for right, up in corners] for a, b in places]
        axes.add_collection(PolyCollection(squares, facecolors=color, linewidths=0))
    if "best" in data.columns:
        for across, up in data.filter("best").select(x, y).rows():
            corner = column[across] - 0.5, row[up] - 0.5
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, color=SERIES[1], linewidth=2))
            axes.patches[-1].set_clip_on(False)
    axes.set_xticks(x_places, x_ticks, rotation=90 if upright else 0)
    axes.set_yticks(y_places, y_ticks)
    axes.tick_params(length=0)
    axes.spines["bottom"].set_visible(False)
    axes.set(xlim=(-0.5, len(xs) - 0.5), ylim=(-0.5, len(ys) - 0.5))
    axes.set(xlabel=printable(x_label), ylabel=printable(y_label))

    in_points, width = figure.dpi_scale_trans, 160 / len(HEAT)
    for step, color in enumerate(HEAT):
        corner = (70 + step * width) / 72, 20 / 72
        figure.add_artist(
            Rectangle(corner, width / 72, 10 / 72, color=color, lw=0, transform=in_points)
        )
    ends = [f"{100 * each:.3g}%" if is_share else f"{each:+,.0f}" for each in (least, most)]
    for place, text, side in ((66, ends[0], "right"), (234, ends[1], "left")):
        figure.text(place / 72, 22 / 72, text, ha=side, size=9, color=MUTED, transform=in_points)
    figure.text(150 / 72, 6 / 72, label, ha="center", color=INK, transform=in_points)


def suits_log_axis(values: Sequence[float]) -> bool:
    """Whether sorted values span a wide range, and lie more evenly by ratio than by difference."""
    if len(values) < 3 or values[0] <= 0 or values[-1] < 8 * values[0]:
        return False
    return _widest_gap([math.log(value) for value in values]) < _widest_gap(values)


def _widest_gap(values: Sequence[float]) -> float:
    return max(b - a for a, b in pairwise(values)) / (values[-1] - values[0])


def _mark_numbers(axes: Axes, values: Sequence[float]) -> None:
    """Ticks at the values played, if their numbers have room."""
    is_log = axes.get_xscale() == "log"
    places = [math.log(value) for value in values] if is_log else values
    closest = min(b - a for a, b in pairwise(places)) / (places[-1] - places[0])
    if closest * (_WIDTH - 85) > _LETTER * (1 + max(len(_as_number(each)) for each in values)):
        axes.set_xticks(values)
    elif is_log:
        axes.xaxis.set_major_locator(_log_ticks(values[-1] / values[0]))
    else:
        whole = all(isinstance(value, int) for value in values)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=whole, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(_as_number)


def _log_ticks(ratio: float) -> LogLocator:
    if ratio > 300:
        return LogLocator(numticks=6)
    return LogLocator(subs=(1, 3) if ratio > 30 else (1, 2, 5))


def _ticks(values: Sequence[Any]) -> tuple[list[int], list[str]]:
    """Places and short names for evenly spaced values. Files lose the folder that they share."""
    texts = [printable(each) if isinstance(each, str) else _as_number(each) for each in values]
    folder = _shared_start(texts).rfind("/") + 1
    texts = [text[folder:] for text in texts]
    if max(map(len, texts)) > _LONGEST_TICK and (shared := len(_shared_start(texts))) > 4:
        texts = ["…" + text[shared - 3 :] for text in texts]
    texts = [t if len(t) <= _LONGEST_TICK else f"{t[:9]}…{t[-8:]}" for t in texts]
    places = list(range(0, len(texts), math.ceil(len(texts) / _MOST_TICKS)))
    return places, [texts[place] for place in places]


def _shared_start(texts: Sequence[str]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in shared)


def _upright_room(ticks: Sequence[str], width: int) -> int:
    """The further height for ticks that must be turned to fit, or 0."""
    longest = _LETTER * max(map(len, ticks), default=0)
    return max(1, math.ceil(longest) - 8) if (longest + 5) * len(ticks) > width else 0


def _key_height(names: Sequence[Sequence[str]]) -> int:
    return sum(len(lines) * _LINE + 2 for lines in names) + 6


def _draw_key(figure: Figure, names: Sequence[Sequence[str]]) -> None:
    in_points = figure.dpi_scale_trans  # in inches, hence the 72
    level = _key_height(names) - 4
    for lines, color, marker in zip(names, SERIES, _MARKERS, strict=False):
        sample = Line2D([14 / 72, 23 / 72, 32 / 72], [(level - 9) / 72] * 3, markevery=[1])
        figure.add_artist(sample).set(
            color=color, marker=marker, markersize=5, linewidth=1.2, transform=in_points
        )
        for text in lines:
            level -= _LINE
            figure.text(38 / 72, level / 72, text, transform=in_points)
        level -= 2


def _as_number(value: float, _position: float = 0) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 and value % 1 == 0 else f"{value:.4g}"


def _axes(figure: Figure, *, left: int, height: int, below: int) -> Axes:
    """Placed by arithmetic: matplotlib's layout engines would double the time of a report."""
    total = 8 + height + below
    figure.set_size_inches(_WIDTH / 72, total / 72)
    return figure.add_axes((left / _WIDTH, below / total, 1 - (left + 14) / _WIDTH, height / total))


def _as_percent(share: float, _position: float) -> str:
    return f"{round(100 * share, 10):.10g}%"


def _wrapped(name: str, letters: int) -> list[str]:
    return textwrap.wrap(printable(name), letters) or [""]
