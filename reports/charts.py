"""The report's charts, each as a title, its data, and a function that draws that data.

Charts are about as wide as a phone, with names above their marks and not beside them, so that
long names and small screens never shrink the text. All lengths are in points.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .analysis import GameResults
from .digits import Shown, number, percent
from .intervals import Estimate, win_rate
from .manifest import Breakdown
from .palette import GRID, MUTED, SERIES
from .results import Result, for_all_deals, games_per_unit
from .tables import capitalized, players
from .user_text import printable

MOST_ROWS = 24
MOST_BINS = 60
_WIDTH = 300
_LINE = 12  # the height of a line of text
_AXIS = 34  # the height of an axis's numbers and label
_LETTERS = 48  # in a line as wide as the chart
_MARKERS = "osD^vP<X"  # so that no series is told by its colour alone


@dataclass(frozen=True)
class Chart:
    title: str
    data: pl.DataFrame
    draw: Callable[[Figure, pl.DataFrame], None]
    caption: str = ""


def ranking_chart(game: GameResults) -> Chart | None:
    scores = [(result, result.score) for result in game.ranked]
    if game.is_solo:
        label = "Score" if any(result.draws for result in game.ranked) else "Win rate"
        return _interval_chart(label, scores, label, is_share=True)
    label = "Score of the first named (a draw counts half)"
    return _interval_chart("Score", scores, label, is_share=True, even=0.5)


def first_player_chart(game: GameResults) -> Chart | None:
    scores = [(result, result.first_player_score) for result in game.ranked]
    label = "Score of whoever moves first"
    return _interval_chart("First-player advantage", scores, label, is_share=True, even=0.5)


def breakdown_chart(game: GameResults, breakdown: Breakdown) -> Chart | None:
    """For a "mean", a "score" or a "histogram"."""
    if breakdown.kind == "mean":
        means = [(result, result.means.get(breakdown)) for result in game.ranked]
        return _interval_chart(breakdown.title, means, capitalized(breakdown.label), is_share=False)
    results = [result for result in game.ranked if breakdown in result.by_value]
    if not results:
        return None
    shown = results[: len(SERIES)]
    data = pl.concat(
        result.by_value[breakdown].rows.select(
            pl.lit(result.matchup.number).alias("matchup"),
            pl.lit(players(result)).alias("name"),
            pl.all(),
        )
        for result in shown
    )
    data, binning = _binned(data)
    if breakdown.kind == "score":
        data, caption = _with_scores(data, shown), "Bands are 95% intervals."
        y_label = "Score" if data["draws"].sum() else "Win rate"
    else:
        games = pl.col("matchup").replace_strict({r.matchup.number: r.games for r in shown})
        data = data.select("matchup", "name", "value", "games", share=pl.col("games") / games)
        y_label, caption = "Share of games", ""
    draw = partial(_draw_lines, x_label=capitalized(breakdown.label), y_label=y_label)
    captions = (caption, binning, _the_first(len(shown), len(results)))
    return Chart(breakdown.title, data, draw, " ".join(filter(None, captions)))


def blunder_chart(game: GameResults) -> Chart | None:
    """A line a strategy, over all its opponents."""
    sides: dict[str, list[pl.DataFrame]] = {}
    for side in (side for result in game.ranked for side in result.judged if side.moves):
        sides.setdefault(side.player.label, []).append(side.by_move)
    rows = []
    for series, (name, parts) in enumerate(list(sides.items())[: len(SERIES)]):
        # A side moves once in two, so each point still has one move from a game at most.
        own_move = (pl.col("move_number") + 1) // 2
        totals = pl.concat(parts).group_by(own_move).sum().sort("move_number")
        for move_number, moves, blunders in totals.rows():
            rate = win_rate(blunders, 0, moves - blunders)
            rows.append((series, name, move_number, moves, rate.value, rate.low, rate.high))
    if not rows:
        return None
    columns = ["matchup", "name", "value", "moves", "share", "low", "high"]
    data = pl.DataFrame(rows, schema=columns, orient="row")
    draw = partial(
        _draw_lines, x_label="The player's own move, from its first", y_label="Blunder rate"
    )
    caption = "A blunder throws away a win or a draw. Bands are 95% intervals."
    return Chart("Blunders by move number", data, draw, caption)


def _interval_chart(
    title: str,
    estimates: Sequence[tuple[Result, Estimate | None]],
    label: str,
    *,
    is_share: bool,
    even: float | None = None,
) -> Chart | None:
    known = [(result, estimate) for result, estimate in estimates if estimate]
    if not known:
        return None
    rows = [(players(result), e.value, e.low, e.high) for result, e in known[:MOST_ROWS]]
    data = pl.DataFrame(rows, schema=["name", "value", "low", "high"], orient="row")
    draw = partial(_draw_intervals, label=label, is_share=is_share, even=even)
    caption = "Bars are 95% intervals, some narrower than their dots. " + _the_first(
        len(rows), len(known)
    )
    return Chart(title, data, draw, caption.rstrip())


def _the_first(shown: int, total: int) -> str:
    return f"These are the table's first {shown} of {total:,}." if shown < total else ""


def _binned(data: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """At most about MOST_BINS values, and a sentence that says how."""
    if not data["value"].dtype.is_integer():
        data = data.with_columns(pl.col("value").cast(pl.String).fill_null(""))
        totals = data.group_by("value").agg(pl.col("games").sum())
        kept = totals.sort("games", "value", descending=[True, False])["value"][:MOST_ROWS]
        note = f"These are the {len(kept)} commonest values." if len(kept) < len(totals) else ""
        return data.filter(pl.col("value").is_in(kept.implode())), note
    value = pl.col("value").cast(pl.Int64)
    step = math.ceil(data.select(value.max() - value.min() + 1).item() / MOST_BINS)
    bins = data.group_by("matchup", "name", value // step * step, maintain_order=True).sum()
    return bins, f"Each point covers {step:,} values, from its own upward." if step > 1 else ""


def _with_scores(data: pl.DataFrame, results: Sequence[Result]) -> pl.DataFrame:
    by_number = {result.matchup.number: result for result in results}
    rows = []
    for matchup, wins, draws, losses in data.select("matchup", "wins", "draws", "losses").rows():
        result = by_number[matchup]
        # At worst, a pair's two games are one piece of evidence.
        unit = games_per_unit(result.matchup)
        score = win_rate(wins / unit, draws / unit, losses / unit)
        if result.matchup.exact and result.is_partial:
            score = Estimate(score.value, 0.0, 1.0)
        else:
            score = for_all_deals(score, result.matchup, result.games)
        rows.append((score.value, score.low, score.high))
    return data.hstack(pl.DataFrame(rows, schema=["share", "low", "high"], orient="row"))


def _draw_intervals(
    figure: Figure, data: pl.DataFrame, *, label: str, is_share: bool, even: float | None
) -> None:
    """A row each: the name and the numbers, and under them a dot with its interval."""
    estimates = [Estimate(*row) for row in data.select("value", "low", "high").rows()]
    numbers: list[Shown] = [percent(each) if is_share else number(each) for each in estimates]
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
    axes.plot(data["value"], levels, "o", color=SERIES[0], markersize=4.5, clip_on=False)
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


def _draw_lines(figure: Figure, data: pl.DataFrame, *, x_label: str, y_label: str) -> None:
    """A line a matchup, with a band if the data has intervals, and a key underneath."""
    series = data.partition_by("matchup", maintain_order=True)
    names = [_wrapped(each["name"][0], _LETTERS - 4) for each in series]
    key_height = sum(len(lines) * _LINE + 2 for lines in names) + 6
    is_text = data["value"].dtype == pl.String
    categories = data["value"].unique().sort().to_list() if is_text else []
    axis_height = _AXIS + (60 if is_text else 0)
    axes = _axes(figure, left=44, height=170, below=axis_height + key_height)
    in_points = figure.dpi_scale_trans  # in inches, hence the 72
    level = key_height - 4
    for rows, lines, color, marker in zip(series, names, SERIES, _MARKERS, strict=False):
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
        sample = Line2D([14 / 72, 23 / 72, 32 / 72], [(level - 9) / 72] * 3, markevery=[1])
        figure.add_artist(sample).set(**look | {"markersize": 5, "transform": in_points})
        for text in lines:
            level -= _LINE
            figure.text(38 / 72, level / 72, text, transform=in_points)
        level -= 2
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


def _axes(figure: Figure, *, left: int, height: int, below: int) -> Axes:
    """Placed by arithmetic: matplotlib's layout engines would double the time of a report."""
    total = 8 + height + below
    figure.set_size_inches(_WIDTH / 72, total / 72)
    return figure.add_axes((left / _WIDTH, below / total, 1 - (left + 14) / _WIDTH, height / total))


def _as_percent(share: float, _position: float) -> str:
    return f"{round(100 * share, 10):.10g}%"


def _wrapped(name: str, letters: int) -> list[str]:
    return textwrap.wrap(printable(name), letters) or [""]
