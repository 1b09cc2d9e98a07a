"""`report.html`: one file that opens offline."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markupsafe import Markup

from . import charts, tables
from .analysis import Analysis, GameResults
from .digits import counted
from .palette import COLORS
from .pictures import Picture
from .svg import inline_svg
from .user_text import printable
from .verdicts import verdicts
from .whole_file import write_whole

FILE_NAME = "report.html"
MOST_GAMES_IN_FULL = 12  # a sweep over a game's parameters gives the others no charts
MOST_PICTURES = 8


@dataclass(frozen=True)
class Hardest:
    title: str
    caption: str
    overall: tables.Table
    for_each: tables.Table


@dataclass(frozen=True)
class Section:
    """One game's part of the page."""

    title: str
    size: str
    is_solo: bool
    notes: tuple[str, ...]
    verdicts: list[str]
    ranking: tables.Table
    differences: tables.Table
    speed: tables.Table
    charts: list[charts.Chart]  # the ranking first
    hardest: list[Hardest]
    blunders: tables.Table
    pictures: list[Picture]


def write_report(analysis: Analysis) -> Path:
    path = analysis.folder / FILE_NAME
    write_whole(path, render_report(analysis).encode())
    return path


def render_report(analysis: Analysis) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    names = list(dict.fromkeys(game.game.name for game in analysis.games))
    return environment.get_template("report.html.jinja").render(
        subject=", ".join(names),
        games=counted(sum(result.games for result in analysis.results), "game"),
        matchups=counted(len(analysis.results), "matchup"),
        manifest=analysis.manifest,
        warnings=analysis.warnings,
        sections=[
            _section(game, in_full=index < MOST_GAMES_IN_FULL)
            for index, game in enumerate(analysis.games)
        ],
        in_full=MOST_GAMES_IN_FULL,
        colors=COLORS,
        svg=lambda chart, salt: Markup(inline_svg(chart, salt)),
    )


def game_charts(game: GameResults) -> list[charts.Chart]:
    found = [charts.ranking_chart(game), charts.first_player_chart(game)]
    found += [
        charts.breakdown_chart(game, breakdown)
        for breakdown in game.traits.breakdowns
        if breakdown.kind != "hardest"
    ]
    return [chart for chart in (*found, charts.blunder_chart(game)) if chart]


def _section(game: GameResults, *, in_full: bool) -> Section:
    return Section(
        title=game.game.label,
        size=tables.size_of(game),
        is_solo=game.is_solo,
        notes=game.traits.notes,
        verdicts=verdicts(game),
        ranking=tables.ranking_table(game, detailed=True),
        differences=tables.differences_table(game),
        speed=tables.speed_table(game),
        charts=game_charts(game) if in_full else [],
        hardest=_hardest(game) if in_full else [],
        blunders=tables.blunder_table(game),
        pictures=_blunder_pictures(game) if in_full else [],
    )


def _blunder_pictures(game: GameResults) -> list[Picture]:
    """One for each strategy before a second for any."""
    examples: dict[str, list[Picture]] = {}
    for side in (side for result in game.ranked for side in result.judged):
        examples.setdefault(side.player.key, []).extend(side.examples)
    in_turn = itertools.chain(*itertools.zip_longest(*examples.values()))
    return list(filter(None, in_turn))[:MOST_PICTURES]


def _hardest(game: GameResults) -> list[Hardest]:
    together = "Over all the strategies together. " if len(game.ranked) > 1 else ""
    return [
        Hardest(
            breakdown.title,
            f"{together}{hardest.never_scored:,} of the {hardest.values_met:,} that came up were "
            "lost every time. Among equal scores, the most played come first.",
            tables.hardest_table(breakdown, hardest),
            tables.hardest_for_each_table(breakdown, game.ranked[: charts.MOST_ROWS]),
        )
        for breakdown, hardest in game.hardest.items()
    ]
