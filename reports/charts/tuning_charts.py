"""A tuning's charts: strength along each parameter, and the path that its best value took."""

import ast
from collections.abc import Sequence
from functools import partial
from typing import Any

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from ..folder.manifest import as_unicode
from ..folder.tuning import Answer, Profile, Tuning
from ..wording.user_text import printable
from .canvas import Canvas
from .chart import AXIS, Chart, key_height
from .drawing import draw_intervals
from .layout import add_axes, draw_key
from .palette import SERIES
from .sweep_drawing import LETTER, as_number, log_ticks, short_ticks

MOST_CHOICES = 12  # rows of a chart
_UNITS = {"elo": "Elo", "wins": "Percentage points", "points": "Points a game"}
_LEAST_SPAN = 1 / 3  # of the widest chart's, so that noise does not look like a hill
_MOST_DOTS = 12


def tuning_charts(tuning: Tuning) -> list[Chart]:
    """For each parameter, its strength and then its path. Those that matter come first."""
    if not (answer := tuning.answer):
        return []
    scale = 100 if tuning.unit == "wins" else 1
    ranges = [each for each in answer.profiles if each.kind != "choice"]
    span = scale * max((max(each.strength) - min(each.strength) for each in ranges), default=0)
    label, charts = _UNITS[tuning.unit], []
    for profile in sorted(answer.profiles, key=lambda each: not each.matters):
        data = _strengths(profile, answer, scale)
        if profile.kind == "choice":
            charts.append(_among_choices(profile, data, label))
        else:
            charts.append(_along_range(profile, answer, data, label, span * _LEAST_SPAN))
        charts.append(_path(profile, answer))
    return charts


def _strengths(profile: Profile, answer: Answer, scale: int) -> pl.DataFrame:
    def marked(setting: dict[str, Any]) -> list[bool]:
        value = _on_axis(profile, setting[profile.name]) if profile.name in setting else None
        return [each == value for each in values]

    is_choice = profile.kind == "choice"
    values = [_plain(each) for each in profile.values] if is_choice else profile.values
    lines = {"strength": profile.strength, "low": profile.low, "high": profile.high}
    return pl.DataFrame(
        {
            _column(profile): pl.Series(values, strict=False),
            **{name: [float(scale * each) for each in line] for name, line in lines.items()},
            "start": marked(answer.start_parameters),
            "best": marked(answer.parameters),
        }
    )


def _along_range(
    profile: Profile, answer: Answer, data: pl.DataFrame, label: str, least_span: float
) -> Chart:
    draw = partial(
        _draw_range,
        profile=profile,
        best=answer.parameters[profile.name],
        start=answer.start_parameters.get(profile.name),
        label=label,
        least_span=least_span,
    )
    caption = f"{_finding(profile)} The band is a 95% interval."
    return Chart(f"Strength by {profile.name}", data, draw, caption)


def _among_choices(profile: Profile, data: pl.DataFrame, label: str) -> Chart:
    def draw(data: pl.DataFrame) -> Canvas:
        marked = data.filter(pl.col("start") | pl.col("best"))
        others = data.filter(~pl.col("start") & ~pl.col("best")).head(MOST_CHOICES - len(marked))
        rows = pl.concat([marked, others]).sort("strength", descending=True, maintain_order=True)
        names = [
            name + " (best)" * best + " (start)" * start
            for name, best, start in rows.select(_column(profile), "best", "start").rows()
        ]
        rows = rows.select("low", "high", value="strength", name=pl.Series(names))
        anchor = next((name for name in names if " (best)" in name), None)
        return draw_intervals(rows, label=label, is_share=False, even=0, anchor=anchor)

    caption = f"{_finding(profile)} Bars are 95% intervals."
    if len(data) > MOST_CHOICES:
        caption += f" Of {len(data):,} choices, these are the strongest"
        caption += " and the start." if data["start"].any() else "."
    ranked = data.sort("strength", descending=True, maintain_order=True)
    return Chart(f"Strength by {profile.name}", ranked, draw, caption, is_plain=True)


def _finding(profile: Profile) -> str:
    if profile.at_edge:
        return "The best value is at the edge of its range: try a wider one."
    return "It matters." if profile.matters else "These games show no effect of it."


def _path(profile: Profile, answer: Answer) -> Chart:
    steps = [(games, each[profile.name]) for games, each in answer.path]
    values = pl.Series([_on_axis(profile, value) for _, value in steps], strict=False)
    data = pl.DataFrame({"games": [games for games, _ in steps], _column(profile): values})
    from_start = steps[0][1] == answer.start_parameters.get(profile.name)
    draw = partial(_draw_path, profile=profile, from_start=from_start)
    return Chart(f"Path of {profile.name}", data, draw)


def _column(profile: Profile) -> str:
    return as_unicode(f"parameter.{profile.name}")


def _on_axis(profile: Profile, value: Any) -> Any:
    """A choice as text, from its value as JSON keeps it."""
    if profile.kind != "choice":
        return value
    if isinstance(value, str):
        return as_unicode(value)
    return repr(_as_tuples(value))


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list | tuple) else value


def _plain(written: str) -> str:
    """A choice as a spec writes it, less its quotes."""
    if written[0] not in "'\"":
        return as_unicode(written)
    return as_unicode(ast.literal_eval(written) if "\\" in written else written[1:-1])


def _draw_range(
    figure: Figure,
    data: pl.DataFrame,
    *,
    profile: Profile,
    best: float,
    start: float | None,
    label: str,
    least_span: float,
) -> None:
    values, strength, low, high = (data[name].to_list() for name in data.columns[:4])
    names = [["estimate"], [f"best: {best}" + ", at the edge" * profile.at_edge]]
    names += [[f"start: {start}"]] if start is not None else []
    axes = add_axes(figure, left=52, height=140, below=AXIS + key_height(names))
    dots = "o" if len(values) <= _MOST_DOTS else ""
    axes.plot(values, strength, color=SERIES[0], marker=dots, markersize=3.5, linewidth=1.2)
    axes.fill_between(values, low, high, color=SERIES[0], alpha=0.15, linewidth=0)
    axes.plot(best, 0, "s", color=SERIES[1], markersize=6, clip_on=False, zorder=4)
    shown = [*values, best]
    if start is not None and (start > 0 or not _is_log(profile)):
        axes.axvline(start, color=SERIES[2], linewidth=1, linestyle="--")
        foot = axes.get_xaxis_transform()
        axes.plot(start, 0, "D", color=SERIES[2], markersize=5, transform=foot, clip_on=False)
        shown.append(start)
    draw_key(figure, names)
    room = max(max(strength) - min(strength), least_span) / 2  # for a band where few games were
    bottom, top = axes.get_ylim()
    if room:
        bottom, top = max(bottom, min(strength) - room), min(top, max(strength) + room)
    axes.set_ylim(min(bottom, top - least_span), top)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(as_number)
    axes.grid(axis="y")
    axes.set(xlabel=_scale(axes, "x", profile, shown), ylabel=label)


def _draw_path(figure: Figure, data: pl.DataFrame, *, profile: Profile, from_start: bool) -> None:
    games, values = (data[name].to_list() for name in data.columns)
    if profile.kind == "choice":
        order = {_plain(each): place for place, each in enumerate(profile.values)}
        leaders = sorted(dict.fromkeys(values), key=lambda each: order.get(each, len(order)))
        places, ticks = short_ticks(leaders)
        left = 14 + round(LETTER * max(map(len, ticks)))
        axes = add_axes(figure, left=left, height=min(170, 30 + 20 * len(ticks)), below=AXIS)
        values = [leaders.index(each) for each in values]
        axes.set_yticks(places, ticks)
        axes.set_ylim(-0.5, len(leaders) - 0.5)
    else:
        axes = add_axes(figure, left=52, height=140, below=AXIS)
        searched = [min(profile.values), max(profile.values)]
        axes.update_datalim([(0, each) for each in searched])
        axes.set_ylabel(_scale(axes, "y", profile, [*searched, *values]))
    axes.step(games, values, where="post", color=SERIES[0], linewidth=1.2)
    axes.plot(games[-1], values[-1], "s", color=SERIES[1], markersize=6, clip_on=False)
    if from_start:
        axes.plot(0, values[0], "D", color=SERIES[2], markersize=5, clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(_as_count)
    axes.grid(axis="y")
    axes.set_xlabel("Games of the search")


def _is_log(profile: Profile) -> bool:
    return profile.kind.startswith("log ")


def _scale(axes: Axes, which: str, profile: Profile, values: Sequence[float]) -> str:
    """Sets up a range's axis, and returns its label."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    if is_log := _is_log(profile) and min(values) > 0:
        axes.set(**{f"{which}scale": "log"})
        axis.set_minor_locator(NullLocator())
    if is_log and max(values) >= 8 * min(values):
        axis.set_major_locator(log_ticks(max(values) / min(values)))
    else:
        whole = profile.kind.endswith("whole")
        axis.set_major_locator(MaxNLocator(5, integer=whole, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(as_number)
    return printable(profile.name) + " (log scale)" * is_log


def _as_count(games: float, _position: float) -> str:
    return f"{games / 1e6:g}M" if games >= 1e6 else f"{games:,.0f}"
