"""Draws a sweep: estimates along one parameter, and heat maps over two."""

import math
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from ..statistics.intervals import Estimate
from ..wording.digits import duration, number, percents_alike
from ..wording.user_text import printable
from .chart import AXIS, LETTERS, WIDTH, as_percent, key_height, wrapped
from .layout import MARKERS, add_axes, draw_key
from .palette import HEAT, INK, MUTED, ON_HEAT, SERIES

LETTER = 5.4  # the width of a letter on an axis
_MOST_TICKS = 16
_LONGEST_TICK = 18  # letters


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
    names = [wrapped(each["series"][0], LETTERS - 4) for each in series]
    is_text = data[x].dtype == pl.String
    places, ticks = short_ticks(values) if values and is_text else ([], [])
    upright = _upright_room(ticks, WIDTH - 62)
    axes = add_axes(figure, left=48, height=170, below=AXIS + upright + key_height(names))
    if not values or (not is_text and suits_log_axis(values)):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        x_label += " (log scale)"
    for rows, color, marker in zip(series, SERIES, MARKERS, strict=False):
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
    draw_key(figure, names)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if is_share:
        bottom, top = axes.get_ylim()
        axes.set_ylim(max(-0.01, bottom), min(1.01, top))
        axes.yaxis.set_major_formatter(as_percent)
    else:
        axes.yaxis.set_major_formatter(as_number)
    if not values:
        left, right = axes.get_xlim()
        axes.set_xlim(left / 1.3, right * 1.3)
        axes.xaxis.set_major_locator(log_ticks(right / left))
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
    (x_places, x_ticks), (y_places, y_ticks) = short_ticks(xs), short_ticks(ys)
    left = 30 + math.ceil(LETTER * max(map(len, y_ticks)))
    upright = _upright_room(x_ticks, WIDTH - 14 - left)
    height = min(220, max(36 * len(ys), 6 * len(y_label)))
    axes = add_axes(figure, left=left, height=height, below=AXIS + upright + 42)
    finite = [each for each in data[z] if math.isfinite(each)] or [0.0]
    least, most = min(finite), max(finite)
    column, row = ({value: n for n, value in enumerate(each)} for each in (xs, ys))
    has_room = (WIDTH - 14 - left) / len(xs) >= 30 and height / len(ys) >= 14
    cells: list[list[tuple[int, int]]] = [[] for _ in HEAT]
    estimates = [Estimate(*each) for each in data.select(z, "low", "high").rows()]
    shown = percents_alike(estimates) if is_share else [number(e, sign="+") for e in estimates]
    texts = [each.value.replace("at least ", "≥").replace("at most ", "≤") for each in shown]
    for (across, up, value), text in zip(data.select(x, y, z).rows(), texts, strict=True):
        share = (min(max(value, least), most) - least) / (most - least or 1)
        step = min(int(share * len(HEAT)), len(HEAT) - 1)
        cells[step].append((column[across], row[up]))
        if has_room:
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
    by_value = dict(zip(data[z], texts, strict=True))
    ends = [by_value.get(each, "") for each in (least, most)]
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
    if closest * (WIDTH - 85) > LETTER * (1 + max(len(as_number(each)) for each in values)):
        axes.set_xticks(values)
    elif is_log:
        axes.xaxis.set_major_locator(log_ticks(values[-1] / values[0]))
    else:
        whole = all(isinstance(value, int) for value in values)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=whole, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(as_number)


def log_ticks(ratio: float) -> LogLocator:
    if ratio > 300:
        return LogLocator(numticks=6)
    return LogLocator(subs=(1, 3) if ratio > 30 else (1, 2, 5))


def short_ticks(values: Sequence[Any]) -> tuple[list[int], list[str]]:
    """Places and short names for evenly spaced values. Files lose the folder that they share."""
    texts = [printable(each) if isinstance(each, str) else as_number(each) for each in values]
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
    longest = LETTER * max(map(len, ticks), default=0)
    return max(1, math.ceil(longest) - 8) if (longest + 5) * len(ticks) > width else 0


def as_number(value: float, _position: float = 0) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 and value % 1 == 0 else f"{value:.4g}"
