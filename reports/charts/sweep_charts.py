"""A sweep's charts: strength along each parameter, over two, and against thinking time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import combinations

import polars as pl

from ..analysis.sweeps import Point, Sweep, setting_text
from .chart import Chart
from .palette import SERIES
from .sweep_drawing import draw_heat_map, draw_sweep

MOST_AXES = 6
MOST_HEAT_MAPS = 4
_SOME_LINES = 5  # drawn where there are too many to draw them all
_POINTS = "Mean points"


def sweep_charts(sweep: Sweep) -> list[Chart]:
    axes = [axis for axis in sweep.axes if any(axis in point.setting for point in sweep.points)]
    charts = [_along(sweep, axis, sweep.measure) for axis in axes[:MOST_AXES]]
    charts += _heat_maps(sweep)
    if sweep.points and all(point.points for point in sweep.points):
        charts += [_along(sweep, axis, _POINTS) for axis in sweep.own_axes[:MOST_AXES]]
    if sweep.role == "strategy" and (against_time := _against_time(sweep)):
        charts.append(against_time)
    return charts


def _along(sweep: Sweep, axis: str, measure: str) -> Chart:
    points = [point for point in sweep.points if axis in point.setting]
    lines = _lines(points, axis)
    longest = max(map(len, lines.values()))
    is_numeric = not isinstance(sweep.axes[axis][0], str)
    joined, note = longest > 1, ""
    if len(lines) > len(SERIES):
        if len(points) >= 0.75 * len(lines) * len(sweep.axes[axis]):
            note = (
                f"These are {_SOME_LINES} of {len(lines):,} lines, from the highest to the lowest."
            )
            lines = _some(lines)
        else:  # a sampled grid has too many holes for lines
            lines, joined = _by_series(points), False
            note = "Each dot is a setting: the other parameters differ from dot to dot."
            if len(lines) > len(SERIES):
                note += f" These are the first {len(SERIES)} of {len(lines):,} strategies."
                lines = dict(list(lines.items())[: len(SERIES)])
    draw = partial(
        draw_sweep,
        x=_column(axis),
        y=_measured(measure),
        values=sweep.axes[axis],
        x_label=axis,
        y_label=_label(measure),
        is_share=_is_share(measure),
        joined=joined,
    )
    caption = f"{'Bands' if joined and is_numeric else 'Bars'} are 95% intervals. {note}".rstrip()
    if measure == "Rating":
        caption += " They share the anchor's error, so two that overlap may still differ."
    if any(math.isinf(point.strength.value) for point in points):
        caption += " A hollow arrow marks a bound."
    return Chart(f"{measure} by {axis}", _frame(sweep, lines, measure), draw, caption)


def _heat_maps(sweep: Sweep) -> list[Chart]:
    charts: list[Chart] = []
    by_series = _by_series(sweep.points)
    for series, points in by_series.items():
        for x, y in combinations(points[0].setting, 2):
            others = [axis for axis in points[0].setting if axis not in (x, y)]
            if len(charts) == MOST_HEAT_MAPS:
                return charts
            cells, note = points, ""
            if others and sweep.role == "strategy":
                in_order = sorted(points, key=lambda point: point.strength.value)
                cells = list(
                    {(each.setting[x], each.setting[y]): each for each in in_order}.values()
                )
                note = f" Each cell is the highest over {', '.join(others)}, so is biased upward."
            elif others:
                held = {axis: points[0].setting[axis] for axis in others}
                cells = [each for each in points if held.items() <= each.setting.items()]
                note = f" With {setting_text(held)}."
            if len(cells) < 2:
                continue
            if len(cells) < len(sweep.axes[x]) * len(sweep.axes[y]):
                note += " Empty cells were not played."
            if sweep.best:
                note += " The best setting is outlined."
            draw = partial(
                draw_heat_map,
                x=_column(x),
                y=_column(y),
                z=_measured(sweep.measure),
                xs=sweep.axes[x],
                ys=sweep.axes[y],
                x_label=x,
                y_label=y,
                label=_label(sweep.measure),
                is_share=_is_share(sweep.measure),
            )
            title = f"{sweep.measure} by {x} and {y}" + f": {series}" * (len(by_series) > 1)
            data = _frame(sweep, {series: cells}, sweep.measure)
            charts.append(Chart(title, data, draw, f"Darker is higher.{note}"))
    return charts


def _against_time(sweep: Sweep) -> Chart | None:
    points = [point for point in sweep.points if point.seconds_per_move]
    if len(points) < 2:
        return None
    lines = _by_series(points)
    for axis in sweep.own_axes:  # colour by the first parameter with few enough values
        if len(sweep.axes[axis]) <= len(SERIES):
            lines = defaultdict(list)
            for point in sorted(points, key=lambda p: sweep.axes[axis].index(p.setting[axis])):
                lines[setting_text({axis: point.setting[axis]})].append(point)
            break
    paces = pl.Series([point.seconds_per_move for line in lines.values() for point in line])
    draw = partial(
        draw_sweep,
        x="seconds_per_move",
        y=_measured(sweep.measure),
        values=None,
        x_label="Time a move",
        y_label=_label(sweep.measure),
        is_share=_is_share(sweep.measure),
        joined=False,
    )
    data = _frame(sweep, lines, sweep.measure).with_columns(seconds_per_move=paces)
    caption = "Each dot is a setting: up and to the left is better. Bars are 95% intervals."
    return Chart(f"{sweep.measure} against thinking time", data, draw, caption)


def _lines(points: Sequence[Point], axis: str) -> dict[str, list[Point]]:
    """Points that differ in `axis` alone, by a name for what they share."""
    has_one_series = len({point.series for point in points}) == 1
    lines = defaultdict(list)
    for point in points:
        rest = setting_text({name: value for name, value in point.setting.items() if name != axis})
        name = (
            rest if rest and has_one_series else f"{point.series}, {rest}" if rest else point.series
        )
        lines[name].append(point)
    return lines


def _some(lines: dict[str, list[Point]]) -> dict[str, list[Point]]:
    """Evenly spaced in rank, starting with the line that has the highest point."""
    ranked = sorted(lines, key=lambda name: -max(point.strength.value for point in lines[name]))
    places = (round(n * (len(ranked) - 1) / (_SOME_LINES - 1)) for n in range(_SOME_LINES))
    return {ranked[place]: lines[ranked[place]] for place in places}


def _by_series(points: Sequence[Point]) -> dict[str, list[Point]]:
    lines = defaultdict(list)
    for point in points:
        lines[point.series].append(point)
    return lines


def _frame(sweep: Sweep, lines: dict[str, list[Point]], measure: str) -> pl.DataFrame:
    points = [point for line in lines.values() for point in line]
    estimates = [(measure == _POINTS and point.points) or point.strength for point in points]
    columns = [pl.Series("series", [name for name, line in lines.items() for _ in line])]
    for axis, values in sweep.axes.items():
        kind = pl.Series(values, strict=False).dtype
        columns.append(pl.Series(_column(axis), [each.setting.get(axis) for each in points], kind))
    for name, end in ((_measured(measure), "value"), ("low", "low"), ("high", "high")):
        columns.append(pl.Series(name, [getattr(each, end) for each in estimates], pl.Float64))
    if sweep.best:
        best = sweep.best.player.key
        columns.append(pl.Series("best", [point.player.key == best for point in points]))
    return pl.DataFrame(columns)


def _column(axis: str) -> str:
    """The prefix keeps a parameter called `low` apart from the interval's."""
    return f"parameter.{axis}"


def _measured(measure: str) -> str:
    return measure.lower().replace(" ", "_")


def _label(measure: str) -> str:
    return "Rating in Elo" if measure == "Rating" else measure


def _is_share(measure: str) -> bool:
    return measure in ("Score", "Win rate")
