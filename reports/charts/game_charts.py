"""The charts of one game, each as a title, its data, and a function that draws that data."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from ..analysis.differences import by_points
from ..analysis.game_results import GameResults
from ..analysis.results import Result, for_all_deals, games_per_unit
from ..folder.manifest import Breakdown
from ..statistics.intervals import Estimate, win_rate
from ..wording.digits import number, percent
from ..wording.tables import capitalized, players
from .chart import Chart
from .drawing import draw_intervals, draw_lines
from .palette import SERIES

MOST_ROWS = 24
MOST_OF_MANY = 10  # rows, where they cannot all be shown
MOST_BINS = 60


def game_charts(game: GameResults) -> list[Chart]:
    """The answer first. A round robin's matchups are too many to chart: it has a cross table."""
    found = [ratings_chart(game)] if game.round_robin else [ranking_chart(game)]
    found += [points_chart(game), first_player_chart(game)]
    found += [
        breakdown_chart(game, breakdown)
        for breakdown in game.traits.breakdowns
        if breakdown.kind != "hardest"
    ]
    return [chart for chart in (*found, blunder_chart(game)) if chart]


def ranking_chart(game: GameResults) -> Chart | None:
    scores = [(result, result.score) for result in game.ranked]
    if game.is_solo:
        label = "Score" if any(result.draws for result in game.ranked) else "Win rate"
        return _interval_chart(label, scores, label, is_share=True)
    label = "Score of the first named (a draw counts half)"
    return _interval_chart("Score", scores, label, is_share=True, even=0.5)


def ratings_chart(game: GameResults) -> Chart | None:
    ratings = game.tournament.ratings if game.tournament else ()
    named = [(each.player.label, each.elo) for each in ratings if each.is_known]
    label = "Rating in Elo"
    chart = _named_intervals("Ratings", named, label, is_share=False)
    if not chart:
        return None
    anchor = next(each.player.label for each in ratings if each.is_anchor)
    draw = partial(draw_intervals, label=label, is_share=False, even=None, anchor=anchor)
    bounds = " An arrow marks a bound." * any(math.isinf(elo.value) for _, elo in named)
    return replace(chart, draw=draw, caption=chart.caption + bounds)


def points_chart(game: GameResults) -> Chart | None:
    means = [(result, result.points) for result in by_points(game.ranked)]
    return _interval_chart("Points", means, "Mean points a game", is_share=False)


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
    data, step, binning = _binned(data)
    if breakdown.kind == "score":
        data, caption = _with_scores(data, shown), "Bands are 95% intervals."
        if "deals" in data.columns:
            name = game.traits.deal_name
            caption += f" They allow for how few {name}s each point has, as well as for luck."
        y_label = "Score" if data["draws"].sum() else "Win rate"
    else:
        data = _with_zeros(data, step)
        games = pl.col("matchup").replace_strict({r.matchup.number: r.games for r in shown})
        data = data.select("matchup", "name", "value", "games", share=pl.col("games") / games)
        y_label, caption = "Share of games", ""
    draw = partial(draw_lines, x_label=capitalized(breakdown.label), y_label=y_label)
    captions = (caption, binning, _the_first(len(shown), len(results)))
    return Chart(breakdown.title, data, draw, " ".join(filter(None, captions)), is_plain=True)


def blunder_chart(game: GameResults) -> Chart | None:
    """A line a strategy, over all its opponents."""
    sides: dict[str, list[pl.DataFrame]] = {}
    # The first-named come first, so that they keep the colours of the other charts.
    in_order = (side for n in (0, 1) for result in game.ranked for side in result.judged[n : n + 1])
    for side in (side for side in in_order if side.moves):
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
        draw_lines, x_label="The player's own move, from its first", y_label="Blunder rate"
    )
    caption = "A blunder throws away a win or a draw. Bands are 95% intervals."
    return Chart("Blunders by move number", data, draw, caption, is_plain=True)


def _interval_chart(
    title: str,
    estimates: Sequence[tuple[Result, Estimate | None]],
    label: str,
    *,
    is_share: bool,
    even: float | None = None,
) -> Chart | None:
    known = [(players(result), estimate) for result, estimate in estimates if estimate]
    chart = _named_intervals(title, known, label, is_share=is_share, even=even)
    opponents = {each.matchup.opponent.label for each, _ in estimates if each.matchup.opponent}
    if chart and len(known) > 1 and len(opponents) == 1:
        return replace(chart, draw=partial(chart.draw, opponent=opponents.pop()))
    return chart


def _named_intervals(
    title: str,
    known: Sequence[tuple[str, Estimate]],
    label: str,
    *,
    is_share: bool,
    even: float | None = None,
) -> Chart | None:
    if not known:
        return None
    most = MOST_ROWS if len(known) <= MOST_ROWS else MOST_OF_MANY
    rows = [(name, float(e.value), float(e.low), float(e.high)) for name, e in known[:most]]
    data = pl.DataFrame(rows, schema=["name", "value", "low", "high"], orient="row")
    draw = partial(draw_intervals, label=label, is_share=is_share, even=even)
    caption = "Bars are 95% intervals, some narrower than their dots. " + _the_first(
        len(rows), len(known)
    )
    fact = None if known[1:] else (label, (percent if is_share else number)(known[0][1]))
    return Chart(title, data, draw, caption.rstrip(), is_plain=True, fact=fact)


def _the_first(shown: int, total: int) -> str:
    return f"These are the first {shown} of {total:,}." if shown < total else ""


def _binned(data: pl.DataFrame) -> tuple[pl.DataFrame, int, str]:
    """At most about MOST_BINS values, the width of a bin, and a sentence that says how."""
    if not data["value"].dtype.is_integer():
        data = data.with_columns(pl.col("value").cast(pl.String).fill_null(""))
        totals = data.group_by("value").agg(pl.col("games").sum())
        kept = totals.sort("games", "value", descending=[True, False])["value"][:MOST_ROWS]
        note = f"These are the {len(kept)} commonest values." if len(kept) < len(totals) else ""
        return data.filter(pl.col("value").is_in(kept.implode())), 1, note
    value = pl.col("value").cast(pl.Int64)
    step = math.ceil(data.select(value.max() - value.min() + 1).item() / MOST_BINS)
    bins = data.group_by("matchup", "name", value // step * step, maintain_order=True).sum()
    return (
        bins,
        step,
        f"Each point covers {step:,} values, from its own upward." if step > 1 else "",
    )


def _with_zeros(data: pl.DataFrame, step: int) -> pl.DataFrame:
    """A row for each value that never came up, or a line would pass over it as if it had."""
    values = data["value"].unique().sort()
    if values.dtype.is_integer():
        values = pl.int_range(values[0], values[-1] + 1, step, eager=True).alias("value")
    series = data.select("matchup", "name").unique(maintain_order=True)
    grid = series.join(values.to_frame(), how="cross", maintain_order="left_right")
    counts = grid.join(data, ["matchup", "name", "value"], "left", maintain_order="left")
    return counts.with_columns(pl.col("games").fill_null(0))


def _with_scores(data: pl.DataFrame, results: Sequence[Result]) -> pl.DataFrame:
    by_number = {result.matchup.number: result for result in results}
    rows = []
    for row in data.iter_rows(named=True):
        result, games, deals = by_number[row["matchup"]], row["games"], row.get("deals")
        # At worst, a pair's two games are one piece of evidence.
        units = games / games_per_unit(result.matchup)
        if deals and not result.matchup.exact:  # drawn with replacement, from a sample of deals
            units *= deals / (units + deals - 1)
        score = win_rate(*(row[each] * units / games for each in ("wins", "draws", "losses")))
        if result.matchup.exact and result.is_short:
            score = Estimate(score.value, 0.0, 1.0)
        elif not deals:
            score = for_all_deals(score, result.matchup, result.games)
        rows.append(((row["wins"] + row["draws"] / 2) / games, score.low, score.high))
    return data.hstack(pl.DataFrame(rows, schema=["share", "low", "high"], orient="row"))
