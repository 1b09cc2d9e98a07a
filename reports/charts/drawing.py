"""Draws a game's charts from their data: rows of intervals, and lines."""

import math
from collections.abc import Callable, Sequence

import polars as pl

from ..statistics.intervals import Estimate
from ..wording.digits import Shown, number, percent
from .canvas import DOT, LEFT, RIGHT, Canvas, Scale, span_of
from .chart import AXIS, LETTERS, LINE, WIDTH, as_percent, key_height, wrapped
from .palette import GRID, MUTED, SERIES

_EDGE, _TOP = 14, 8
_PLOT_HEIGHT = 170  # of a line chart
_DOTTED = "stroke-dasharray: 1 1.65"


def draw_intervals(
    data: pl.DataFrame,
    *,
    label: str,
    is_share: bool,
    even: float | None,
    anchor: str | None = None,
    opponent: str = "",
) -> Canvas:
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
    top = _TOP + len(heading) * (LINE + 3)
    foot = top + sum(len(lines) * LINE + 18 for lines in names)

    ends = [end for each in estimates for end in (each.value, each.low, each.high)]
    low, high = span_of([*ends, *([] if even is None else [even])], 0.08)
    if is_share:
        low, high = max(0, low), min(1, high)
    x, canvas = Scale(low, high, _EDGE, WIDTH - _EDGE), Canvas(foot + AXIS)
    for place, line in enumerate(heading, 1):
        canvas.text((x.start, _TOP + place * LINE - 3), line, MUTED)
    for lines, shown, estimate in zip(names, numbers, estimates, strict=True):
        for line in lines:
            canvas.text((x.start, top := top + LINE), line)
        canvas.text((x.stop, top), str(shown), MUTED, "end")
        level, top = top + 8, top + 18
        canvas.line([(x.start, level), (x.stop, level)], GRID)
        if even is not None:
            canvas.line([(x(even), level - 6), (x(even), level + 6)], MUTED, style=_DOTTED)
        _draw_interval(canvas, estimate, x, level)
    as_text: Callable[[float], str] = as_percent if is_share else _as_number
    _draw_axis(canvas, x, foot, {tick: as_text(tick) for tick in x.ticks()}, label)
    return canvas


def draw_lines(
    data: pl.DataFrame, *, x_label: str, y_label: str, even: float | None = None
) -> Canvas:
    """A line a matchup, with a band if the data has intervals, and a key underneath.

    Shares start at 0, or with an `even` one to mark, a little under the least.
    """
    series = data.partition_by("matchup", maintain_order=True)
    names = [wrapped(each["name"][0], LETTERS - 4) for each in series]
    is_text, has_bands = data["value"].dtype == pl.String, "low" in data.columns
    categories = data["value"].unique().sort().to_list() if is_text else []
    foot, axis_height = _TOP + _PLOT_HEIGHT, AXIS + 60 * is_text
    canvas = Canvas(foot + axis_height + key_height(names))

    left, right = span_of(range(len(categories)) if is_text else data["value"], 0.05)
    x = Scale(left, right, 44, WIDTH - _EDGE)
    shares = [*data["low"], *data["high"]] if has_bands else data["share"].to_list()
    low, high = span_of([*shares, even or 0], 0.05)
    y = Scale(max(0, low), min(1, high), foot, _TOP)
    for tick in y.ticks():
        canvas.line([(x.start, y(tick)), (x.stop, y(tick))], GRID, 0.8)
        canvas.text((x.start - 4, y(tick) + 3), as_percent(tick), MUTED, "end", 9)
    canvas.text((10, (_TOP + foot) / 2), y_label, anchor="middle", is_upright=True)
    if even is not None:
        canvas.line([(x.start, y(even)), (x.stop, y(even))], MUTED, style=_DOTTED)

    for shape, (rows, color) in enumerate(zip(series, SERIES, strict=False)):
        places = [x(categories.index(value) if is_text else value) for value in rows["value"]]
        points = {
            name: list(zip(places, map(y, rows[name]), strict=True))
            for name in ("share", *("low", "high") * has_bands)
        }
        if has_bands and (is_text or len(places) == 1):
            for ends in zip(points["low"], points["high"], strict=True):
                canvas.line(ends, color, 5, "opacity: 0.25")
        elif has_bands:
            canvas.area(points["low"] + points["high"][::-1], color)
        if not is_text:
            canvas.line(points["share"], color, 1.2)
        canvas.marks(points["share"], color, shape, 1.8)

    for place, text in enumerate(categories):
        short = text if len(text) <= 12 else text[:11] + "…"
        canvas.text((x(place) + 3, foot + 6), short, MUTED, "end", 9, is_upright=True)
    ticks = [] if is_text else x.ticks(7 if right < 1000 else 5, least_step=1)
    _draw_axis(canvas, x, foot, {tick: _as_count(tick) for tick in ticks}, x_label, axis_height)
    _draw_key(canvas, names, foot + axis_height)
    return canvas


def _draw_interval(canvas: Canvas, estimate: Estimate, x: Scale, level: float) -> None:
    if math.isfinite(estimate.high - estimate.low):
        canvas.line([(x(estimate.low), level), (x(estimate.high), level)], SERIES[0], 1.5)
        for end in (estimate.low, estimate.high):
            canvas.line([(x(end), level - 4), (x(end), level + 4)], SERIES[0])
    elif math.isfinite(bound := estimate.low if estimate.value > 0 else estimate.high):
        canvas.marks([(x(bound), level)], SERIES[0], RIGHT if estimate.value > 0 else LEFT, 3)
    if math.isfinite(estimate.value):
        canvas.marks([(x(estimate.value), level)], SERIES[0], DOT, 2.75)


def _draw_axis(
    canvas: Canvas, x: Scale, foot: float, ticks: dict[float, str], label: str, height: int = AXIS
) -> None:
    canvas.line([(x.start, foot), (x.stop, foot)], MUTED, 0.8)
    for tick, text in ticks.items():
        canvas.line([(x(tick), foot), (x(tick), foot + 3.5)], MUTED, 0.8)
        canvas.text((x(tick), foot + 14), text, MUTED, "middle", 9)
    canvas.text(((x.start + x.stop) / 2, foot + height - 6), label, anchor="middle")


def _draw_key(canvas: Canvas, names: Sequence[Sequence[str]], top: float) -> None:
    top += 4
    for shape, (lines, color) in enumerate(zip(names, SERIES, strict=False)):
        canvas.line([(14, top + 9), (32, top + 9)], color, 1.2)
        canvas.marks([(23, top + 9)], color, shape, 2.8)
        for text in lines:
            canvas.text((38, top := top + LINE), text)
        top += 2


def _as_number(tick: float) -> str:
    return f"{tick:,.10g}"


def _as_count(tick: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(tick) >= size and len(short := f"{tick / size:.10g}") <= 4:
            return short + suffix
    return _as_number(tick)
