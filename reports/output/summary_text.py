"""The summary as text: for a terminal, for a program, for a spreadsheet or for a document."""

import io
import json
import math
import re
import shutil
import textwrap
from collections.abc import Sequence

import polars as pl
from rich.console import Console
from rich.text import Text

from ..analysis.run_analysis import Analysis
from ..errors import ReportError
from ..wording.answers import ORDER_KEY
from ..wording.cautions import run_warnings
from ..wording.roster import LEGEND
from ..wording.shell import detail_command
from ..wording.sweep_sentences import is_command
from ..wording.text_table import TextTable
from ..wording.tuning import tuning_sentences
from ..wording.user_text import for_latex, for_markdown, printable
from ..wording.verdicts import sweep_verdicts
from .csv_text import csv_text
from .summary import differences_frame, ratings_frame, roster_frame, summary_frame
from .summary_sections import (
    INDENT,
    Section,
    full_section,
    overview,
    roster_sections,
    tuning_sections,
)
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
    ranking = roster_sections(analysis.roster, format == "table") if has_roster else []
    tuning = analysis.tuning if view == "matchups" else None
    if tuning:
        sections = tuning_sections(tuning, analysis.games)
    elif is_overview:
        sections = overview(analysis.games, detail, width)
    elif view == "roster":
        sections = []
    else:
        sections = [each for game in analysis.games if (each := full_section(game, view)).tables]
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


def _json(frame: pl.DataFrame) -> str:
    def strict(cell: object) -> object:  # a parameter may be infinite, which JSON cannot hold
        return str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell

    rows = [{key: strict(cell) for key, cell in row.items()} for row in frame.to_dicts()]
    return json.dumps(rows, indent=2, allow_nan=False) + "\n"


def _markdown(
    ranking: Sequence[Section],
    warnings: Sequence[str],
    opening: Sequence[str],
    sections: Sequence[Section],
    closing: str,
) -> str:
    blocks = list(map(_markdown_section, ranking))
    blocks += [f"> **Warning:** {for_markdown(warning)}" for warning in warnings]
    blocks += [
        f"    {printable(each)}" if is_command(each) else for_markdown(each) for each in opening
    ]
    return "\n\n".join(filter(None, [*blocks, *map(_markdown_section, sections), closing])) + "\n"


def _markdown_section(section: Section) -> str:
    blocks = [
        f"## {for_markdown(section.title)} ({section.size})",
        *map(for_markdown, section.notes),
        *map(markdown_table, section.tables),
        "\n".join(f"- {for_markdown(sentence)}" for sentence in section.sentences),
        section.spec and f"    {printable(section.spec)}",
    ]
    return "\n\n".join(filter(None, blocks))


def markdown_table(table: TextTable) -> str:
    rule = [":--" if table.is_text(n) else "--:" for n in range(len(table.headings))]
    rows = [
        [for_markdown(str(cell)) if table.is_text(n) else str(cell) for n, cell in row]
        for row in map(enumerate, table.rows)
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [table.headings, rule, *rows])


def _latex(remarks: Sequence[str], sections: Sequence[Section]) -> str:
    """A float for each table. Sentences are comments, for the author to word."""

    def comments(sentences: Sequence[str]) -> str:
        return "\n".join(f"% {for_latex(sentence)}" for sentence in sentences if sentence)

    blocks = ["% Needs \\usepackage{booktabs}.\n" + comments(remarks)]
    for section in sections:
        for table in section.tables:
            has_intervals = any(" to " in cell.detail for row in table.rows for cell in row)
            caption = f"{section.title} ({section.size}). {_LEGEND if has_intervals else ''}"
            blocks.append(latex_table(table, caption.rstrip()))
        blocks.append(comments([*section.notes, *section.sentences]))
        if section.spec:  # as it is, since a comment needs no escapes
            blocks[-1] += f"% {printable(section.spec)}"
    return "\n\n".join(blocks) + "\n"


def latex_table(table: TextTable, caption: str) -> str:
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
    ranking: Sequence[Section],
    opening: Sequence[str],
    sections: Sequence[Section],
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


def _print_section(console: Console, section: Section) -> None:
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
    _print_sentences(console, section.sentences, INDENT * section.is_compact)
    if section.spec:
        console.print(Text(printable(section.spec)), end="\n\n", soft_wrap=True)


def _print_sentences(console: Console, sentences: Sequence[str], indent: str = "") -> None:
    for sentence in map(printable, sentences):
        lines = textwrap.wrap(
            sentence,
            max(console.width, 5),
            initial_indent=indent,
            subsequent_indent=indent + INDENT,
            break_on_hyphens=False,
        )
        text = f"  {sentence}" if is_command(sentence) else "\n".join(lines)
        console.print(Text(text), soft_wrap=True)
    if sentences:
        console.print()
