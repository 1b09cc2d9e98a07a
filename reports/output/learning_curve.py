"""The report of a training: how the score has grown with the games learnt from."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from ..charts.chart import Chart
from ..charts.drawing import draw_lines
from ..charts.palette import SERIES
from ..folder.whole_file import write_whole
from ..statistics.intervals import Estimate, bounded_mean
from ..wording.digits import counted, percent
from .page import render_page


@dataclass(frozen=True)
class Training:
    started: str
    opponent: str | None  # None for self-play
    opening: int
    seed: str
    games: int


@dataclass(frozen=True)
class Evaluation:
    """Games played with no exploration, and not learnt from."""

    trained_games: int
    opponent: str
    opening: int
    pairs: tuple[int, ...]  # how many pairs scored 0, 1, 2, 3 and 4 half points

    @property
    def name(self) -> str:
        return f"{self.opponent} (opening={self.opening})" if self.opening else self.opponent

    @property
    def games(self) -> int:
        return 2 * sum(self.pairs)

    @property
    def score(self) -> Estimate:
        return bounded_mean({k / 4: count for k, count in enumerate(self.pairs) if count}, 0, 1)


@dataclass(frozen=True)
class History:
    """All the trainings of one file, oldest first."""

    file: str
    game: str
    positions: int
    trainings: tuple[Training, ...]
    evaluations: tuple[Evaluation, ...]

    @property
    def games(self) -> int:
        return sum(training.games for training in self.trainings)

    def curves(self) -> dict[str, list[Evaluation]]:
        """For each opponent, one evaluation at each number of games: the larger, if two."""
        curves: dict[str, dict[int, Evaluation]] = {}
        for each in self.evaluations:
            points = curves.setdefault(each.name, {})
            if each.trained_games not in points or each.games > points[each.trained_games].games:
                points[each.trained_games] = each
        return {name: list(points.values()) for name, points in curves.items()}


def sentences(history: History) -> tuple[str, ...]:
    """What the latest training did."""
    latest = history.trainings[-1]
    how = f"against {latest.opponent}" if latest.opponent else "of self-play"
    lines = [
        f"Learnt from {counted(latest.games, 'game')} {how}. {history.file} now holds "
        f"{counted(history.positions, 'position')} from {counted(history.games, 'game')}."
    ]
    for name, points in history.curves().items():
        if points[-1].trained_games == history.games:
            began = history.games - latest.games
            before = next(point for point in points if point.trained_games >= began)
            lines.append(
                f"Against {name} it scores {percent(points[-1].score)}; "
                f"before this training, {percent(before.score)}."
            )
    return tuple(lines)


def curve_chart(history: History) -> Chart:
    curves = list(history.curves().items())
    rows = []
    for series, (name, points) in enumerate(curves[: len(SERIES)]):
        for point in points:
            score = point.score
            row = point.trained_games, score.value, score.low, score.high
            rows.append((series, f"against {name}", *row))
    columns = ["matchup", "name", "value", "share", "low", "high"]
    caption = "Bands are 95% intervals, some narrower than their lines. A draw counts half."
    if len(curves) > len(SERIES):
        caption += f" These are the first {len(SERIES)} of {len(curves)} opponents."
    data = pl.DataFrame(rows, columns, orient="row")
    draw = partial(draw_lines, x_label="Games learnt from", y_label="Score", even=0.5)
    return Chart("Learning curve", data, draw, caption, is_plain=True)


def write_report(history: History, path: Path) -> Path:
    chart = curve_chart(history)
    page = render_page(
        "learning_curve.html.jinja",
        history=history,
        sentences=sentences(history),
        chart=chart,
        percent=percent,
        count="{:,}".format,
    )
    write_whole(path, page.encode())
    return path
