"""The summary as text: for a terminal, for a program, for a spreadsheet or for a document."""

import io
import json
import math
import re
import shutil
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl
from rich.console import Console
from rich.text import Text

from ..analysis.game_results import GameResults
from ..analysis.roster import Roster
from ..analysis.run_analysis import Analysis
from ..analysis.standings import standings_of
from ..errors import ReportError
from ..folder.tuning import Tuning
from ..wording.answers import ORDER_KEY, answer, headline, order_line
from ..wording.cautions import run_warnings
from ..wording.digits import counted
from ..wording.losses import loss_sentences
from ..wording.roster import LEGEND, narrow_roster, rankings, roster_table
from ..wording.shell import detail_command
from ..wording.sweep_sentences import is_command
from ..wording.tables import (
    blunder_table,
    differences_table,
    ranking_table,
    settings_table,
    size_of,
)
from ..wording.text_table import TextTable
from ..wording.tournaments import cross_table, ratings_table, tournament_sentences
from ..wording.tuning import parameter_table, to_paste, tuning_sentences
from ..wording.user_text import for_latex, for_markdown, printable
from ..wording.verdicts import MOST_VERDICTS, sweep_verdicts, verdicts
from .csv_text import csv_text
from .summary import differences_frame, ratings_frame, ratings_of, roster_frame, summary_frame
from .terminal_table import print_table, side_by_side

FORMATS = ("table", "json", "csv", "markdown", "latex")
_FRAMES = {
    "matchups": summary_frame,
    "ratings": ratings_frame,
    "differences": differences_frame,
    "roster": roster_frame,
}
_NOTHING_TO_SHOW = {
    "matchups": "The run has no matchups.",
    "ratings": "No ratings: they need games between two different strategies.",
    "differences": "No paired differences: they need two strategies that played the same solo "
    "game, or met the same opponent (--against).",
}
_LEGEND = "Brackets hold 95% intervals."
_INDENT = "  "
_MOST_GAMES_IN_FULL = 3  # in the terminal's overview: with more, each has only its answer
_MOST_RANKED, _MOST_BLUNDER_ROWS, _MOST_LOSS_SENTENCES = 12, 4, 2  # of one game there
_MOST_ROWS = 40  # of its table of a game's settings
_MOST_SETTINGS = 8  # of one game, each with a section of its own there


@dataclass(frozen=True)
class _Section:
    title: str
    size: str
    notes: Sequence[str]
    tables: Sequence[TextTable]
    sentences: Sequence[str]
    spec: str = ""  # to paste
    is_cut: bool = False  # --detail has more
    is_compact: bool = False  # sentences only, indented under the title


def render_summary(
    analysis: Analysis,
    format: str,
    *,
    view: str = "matchups",
    width: int | None = None,
    color: bool = False,
    detail: bool = False,
) -> str:
    """Ends with a newline. `view` is "matchups", "ratings", "differences" or "roster".

    `width` (by default the terminal's) and `color` apply to "table", whose matchups are summed
    up unless `detail` is asked for.
    """
    if format not in FORMATS:
        raise ReportError(f"There is no format {format!r}: use one of {', '.join(FORMATS)}.")
    if format == "json":
        return _json(_FRAMES[view](analysis))
    if format == "csv":
        return csv_text(_FRAMES[view](analysis))
    is_overview = format == "table" and view == "matchups"
    width = width or shutil.get_terminal_size().columns
    has_roster = view == "roster" or (view == "matchups" and analysis.is_class)
    ranking = _ranking(analysis.roster, format == "table") if has_roster else []
    tuning = analysis.tuning if view == "matchups" else None
    if tuning:
        sections = _tuning_sections(tuning, analysis.games)
    elif is_overview:
        sections = _overview(analysis.games, detail, width)
    elif view == "roster":
        sections = []
    else:
        sections = [each for game in analysis.games if (each := _section(game, view)).tables]
    opening = sweep_verdicts(analysis) if view == "matchups" else []
    closing = LEGEND if view == "roster" else _LEGEND if sections else _NOTHING_TO_SHOW[view]
    if tuning:
        opening, closing = tuning_sentences(tuning), ""  # they explain their brackets
    if format == "markdown":
        return _markdown(ranking, run_warnings(analysis), opening, sections, closing)
    if format == "latex":
        return _latex([*run_warnings(analysis), *opening, closing], [*ranking, *sections])
    if any(each.is_compact and each.sentences[1:] for each in sections):
        closing = f"{closing} {ORDER_KEY}"
    more = f"In detail: {detail_command(analysis.folder)}" * any(each.is_cut for each in sections)
    return _terminal(ranking, opening, sections, closing, more, width, color)


def _ranking(roster: Roster, is_narrow: bool) -> list[_Section]:
    sections = []
    for title, size, lines in rankings(roster):
        table, problems = narrow_roster(lines) if is_narrow else (roster_table(lines), [])
        sections.append(_Section(title, size, (), [table], problems))
    return sections


def _section(game: GameResults, view: str) -> _Section:
    tables: list[TextTable] = []
    sentences: list[str] = []
    if view == "differences":
        tables = [differences_table(game), differences_table(game, points=True)]
        sentences = ["Verdicts allow for the number of comparisons (Holm); intervals do not."]
    if view == "matchups":
        tables, sentences = [ranking_table(game), blunder_table(game)], verdicts(game)
    rated = ratings_of(game) if view == "ratings" else game.tournament if game.round_robin else None
    if rated and view != "differences":
        tables += [ratings_table(rated), *([] if rated.is_gauntlet else [cross_table(rated)])]
        sentences = list(dict.fromkeys([*sentences, *tournament_sentences(rated)]))
    tables = [table for table in tables if table.rows]
    return _Section(game.game.label, size_of(game), game.traits.notes, tables, sentences)


def _tuning_sections(tuning: Tuning, games: Sequence[GameResults]) -> list[_Section]:
    if not (answer := tuning.answer):
        return []
    size, table = f"{counted(answer.games, 'game')} in all", parameter_table(answer)
    return [
        _Section(f"Tuned for {tuning.game}", size, (), [table], (), to_paste(answer)),
        *(
            _Section("On fresh deals", size_of(game), game.traits.notes, [ranking_table(game)], ())
            for game in games
        ),
    ]


def _answer_section(game: GameResults) -> _Section:
    if game.round_robin:
        tables = [ratings_table(game.round_robin)]
    else:
        tables = [ranking_table(game, most=_MOST_RANKED)]
    blunders = blunder_table(game)
    if 0 < len(blunders.rows) <= _MOST_BLUNDER_ROWS:
        tables.append(blunders)
    sentences, losses = answer(game), loss_sentences(game, _MOST_LOSS_SENTENCES + 1)
    is_cut = (
        bool(
            game.round_robin or losses[_MOST_LOSS_SENTENCES:] or blunders.rows[_MOST_BLUNDER_ROWS:]
        )
        or tables[0].size > _MOST_RANKED
        or not set(verdicts(game)) <= set(sentences)
    )
    return _Section(
        game.game.label,
        size_of(game),
        game.traits.notes,
        [_first_rows(each, _MOST_RANKED) for each in tables],
        [*sentences, *losses[:_MOST_LOSS_SENTENCES]],
        is_cut=is_cut,
    )


def _detail_section(game: GameResults) -> _Section:
    whole = _section(game, "matchups")
    sentences = [*whole.sentences, *loss_sentences(game, MOST_VERDICTS)]
    return replace(whole, sentences=sentences)


def _one_answer(game: GameResults, width: int) -> _Section:
    """For a run of many games, whose tables would fill screens."""
    rankings = standings_of(game)
    order = [order_line(rankings[0], width - len(_INDENT))] if len(rankings) == 1 else []
    sentences = [headline(game, answer(game)), *order, *loss_sentences(game, 1, briefly=True)]
    return _Section(game.game.label, size_of(game), (), (), sentences, is_cut=True, is_compact=True)


def _first_rows(table: TextTable, most: int) -> TextTable:
    return replace(table, rows=table.rows[:most], left_out=max(0, table.size - most))


def _overview(games: Sequence[GameResults], detail: bool, width: int) -> list[_Section]:
    """A section for each setting of a game, or one for them all if there are many."""
    by_name: dict[str, list[GameResults]] = defaultdict(list)
    for game in games:
        by_name[game.game.name].append(game)
    sections: list[_Section] = []
    for name, settings in by_name.items():
        if detail or len(settings) <= _MOST_SETTINGS:
            is_many = len(games) > _MOST_GAMES_IN_FULL
            brief = partial(_one_answer, width=width) if is_many else _answer_section
            sections += map(_detail_section if detail else brief, settings)
            continue
        matchups = counted(sum(len(game.ranked) for game in settings), "matchup")
        size = f"{len(settings):,} settings, {matchups}"
        leaders = [max(g.ranked, key=lambda r: r.score.value if r.score else -1) for g in settings]
        heading = "Setting" + ", and its highest score" * any(g.ranked[1:] for g in settings)
        table = _first_rows(settings_table(leaders, heading), _MOST_ROWS)
        sections.append(_Section(name, size, (), [table], (), is_cut=True))
    return sections


def _json(frame: pl.DataFrame) -> str:
    def strict(cell: object) -> object:  # a parameter may be infinite, which JSON cannot hold
        return str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell

    rows = [{key: strict(cell) for key, cell in row.items()} for row in frame.to_dicts()]
    return json.dumps(rows, indent=2, allow_nan=False) + "\n"


def _markdown(
    ranking: Sequence[_Section],
    warnings: Sequence[str],
    opening: Sequence[str],
    sections: Sequence[_Section],
    closing: str,
) -> str:
    blocks = list(map(_markdown_section, ranking))
    blocks += [f"> **Warning:** {for_markdown(warning)}" for warning in warnings]
    blocks += [
        f"    {printable(each)}" if is_command(each) else for_markdown(each) for each in opening
    ]
    return "\n\n".join(filter(None, [*blocks, *map(_markdown_section, sections), closing])) + "\n"


def _markdown_section(section: _Section) -> str:
    blocks = [
        f"## {for_markdown(section.title)} ({section.size})",
        *map(for_markdown, section.notes),
        *map(_markdown_table, section.tables),
        "\n".join(f"- {for_markdown(sentence)}" for sentence in section.sentences),
        section.spec and f"    {printable(section.spec)}",
    ]
    return "\n\n".join(filter(None, blocks))


def _markdown_table(table: TextTable) -> str:
    rule = [":--" if table.is_text(n) else "--:" for n in range(len(table.headings))]
    rows = [
        [for_markdown(str(cell)) if table.is_text(n) else str(cell) for n, cell in row]
        for row in map(enumerate, table.rows)
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [table.headings, rule, *rows])


def _latex(remarks: Sequence[str], sections: Sequence[_Section]) -> str:
    """A float for each table. Sentences are comments, for the author to word."""

    def comments(sentences: Sequence[str]) -> str:
        return "\n".join(f"% {for_latex(sentence)}" for sentence in sentences if sentence)

    blocks = ["% Needs \\usepackage{booktabs}.\n" + comments(remarks)]
    for section in sections:
        for table in section.tables:
            has_intervals = any(" to " in cell.detail for row in table.rows for cell in row)
            caption = f"{section.title} ({section.size}). {_LEGEND if has_intervals else ''}"
            blocks.append(_latex_table(table, caption.rstrip()))
        blocks.append(comments([*section.notes, *section.sentences]))
        if section.spec:  # as it is, since a comment needs no escapes
            blocks[-1] += f"% {printable(section.spec)}"
    return "\n\n".join(blocks) + "\n"


def _latex_table(table: TextTable, caption: str) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = [for_latex(str(cell)) for cell in cells]
        signed = (
            text if table.is_text(n) else re.sub(r"-(?=\d)", "$-$", text)
            for n, text in enumerate(texts)
        )
        return " & ".join(signed) + r" \\"

    alignment = ("l" * table.text_columns).ljust(len(table.headings), "r")
    if table.ends_in_text:
        alignment = alignment[:-1] + r"p{0.3\linewidth}"
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{for_latex(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line(table.headings),
        r"\midrule",
        *map(line, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _terminal(
    ranking: Sequence[_Section],
    opening: Sequence[str],
    sections: Sequence[_Section],
    closing: str,
    more: str,
    width: int,
    color: bool,
) -> str:
    text = io.StringIO()
    console = Console(
        file=text,
        width=width,
        height=25,  # rich heeds `width` on a dumb terminal only if it has both
        force_terminal=color,
        force_jupyter=False,
        legacy_windows=False,
        color_system="standard" if color else None,
    )
    for section in ranking:
        _print_section(console, section)
    _print_sentences(console, opening)
    for section in sections:
        _print_section(console, section)
    console.print(Text(closing, style="dim"))
    console.print(Text(more), soft_wrap=True)
    return "".join(line.rstrip() + "\n" for line in text.getvalue().rstrip("\n").splitlines())


def _print_section(console: Console, section: _Section) -> None:
    console.print(Text.assemble((printable(section.title), "bold"), f" ({section.size})"))
    for note in section.notes:
        console.print(Text(printable(note), style="dim"))
    if not section.is_compact:
        console.print()
    for table in section.tables:
        for part in side_by_side(table, console.width):
            print_table(console, part)
            if table.left_out:
                console.print(Text(f"... and {table.left_out:,} more"))
            console.print()
    _print_sentences(console, section.sentences, _INDENT * section.is_compact)
    if section.spec:
        console.print(Text(printable(section.spec)), end="\n\n", soft_wrap=True)


def _print_sentences(console: Console, sentences: Sequence[str], indent: str = "") -> None:
    for sentence in map(printable, sentences):
        lines = textwrap.wrap(
            sentence,
            max(console.width, 5),
            initial_indent=indent,
            subsequent_indent=indent + _INDENT,
            break_on_hyphens=False,
        )
        text = f"  {sentence}" if is_command(sentence) else "\n".join(lines)
        console.print(Text(text), soft_wrap=True)
    if sentences:
        console.print()
