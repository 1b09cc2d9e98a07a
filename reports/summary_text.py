"""The summary as text: for a terminal, for a program, for a spreadsheet or for a document."""

from __future__ import annotations

import csv
import io
import json
import shutil
import textwrap

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from .analysis import Analysis, GameResults
from .errors import ReportError
from .summary import summary_frame
from .tables import Table, blunder_table, ranking_table, size_of
from .user_text import for_markdown, for_spreadsheet, printable
from .verdicts import verdicts

FORMATS = ("table", "json", "csv", "markdown")
_LEGEND = "Brackets hold 95% intervals."
_GAP = 2  # spaces between columns
_NARROWEST_NAMES = 12
_NAMES_BESIDE_INTERVALS = 20  # with less room for names, intervals go under their values
_HEADING = 8  # letters in a line of a heading, where room is short


def render_summary(
    analysis: Analysis, format: str, *, width: int | None = None, color: bool = False
) -> str:
    """Ends with a newline. `width` (by default the terminal's) and `color` apply to "table"."""
    if format == "table":
        return _terminal(analysis, width or shutil.get_terminal_size().columns, color)
    if format == "json":
        return json.dumps(summary_frame(analysis).to_dicts(), indent=2, allow_nan=False) + "\n"
    if format == "csv":
        return _csv(analysis)
    if format == "markdown":
        return _markdown(analysis)
    raise ReportError(f"There is no format {format!r}: use one of {', '.join(FORMATS)}.")


def _csv(analysis: Analysis) -> str:
    summary, text = summary_frame(analysis), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(summary.columns)
    for row in summary.iter_rows():
        writer.writerow(for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue()


def _markdown(analysis: Analysis) -> str:
    blocks = [f"> **Warning:** {for_markdown(warning)}" for warning in analysis.warnings]
    for game in analysis.games:
        blocks += [
            f"## {for_markdown(game.game.label)} ({size_of(game)})",
            *map(for_markdown, game.traits.notes),
            *map(_markdown_table, _tables(game)),
            "\n".join(f"- {for_markdown(sentence)}" for sentence in verdicts(game)),
        ]
    return "\n\n".join([*blocks, _LEGEND]) + "\n"


def _markdown_table(table: Table) -> str:
    rule = [":--" if n < table.text_columns else "--:" for n in range(len(table.headings))]
    rows = [
        [for_markdown(str(cell)) if n < table.text_columns else str(cell) for n, cell in row]
        for row in map(enumerate, table.rows)
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [table.headings, rule, *rows])


def _tables(game: GameResults) -> list[Table]:
    return [table for table in (ranking_table(game), blunder_table(game)) if table.rows]


def _terminal(analysis: Analysis, width: int, color: bool) -> str:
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
    for game in analysis.games:
        console.print(Text.assemble((printable(game.game.label), "bold"), f" ({size_of(game)})"))
        for note in game.traits.notes:
            console.print(Text(printable(note), style="dim"))
        console.print()
        for table in _tables(game):
            _print_table(console, table)
            console.print()
        for sentence in verdicts(game):
            lines = textwrap.wrap(
                printable(sentence), max(width, 3), subsequent_indent="  ", break_on_hyphens=False
            )
            console.print(Text("\n".join(lines)))
        console.print()
    console.print(Text(_LEGEND, style="dim"))
    return "".join(line.rstrip() + "\n" for line in text.getvalue().splitlines())


def _print_table(console: Console, table: Table) -> None:
    """Names may wrap and intervals may go under their values, but no number is ever cut."""

    def lay_out(joint: str) -> tuple[list[list[str]], list[int]]:
        cells = [
            [joint.join(map(printable, filter(None, each))) for each in row] for row in table.rows
        ]
        headings = [joint.join(textwrap.wrap(heading, _HEADING)) for heading in table.headings]
        widths = [
            max(cell_len(line) for cell in column for line in cell.split("\n"))
            for column in zip(headings, *cells, strict=True)
        ]
        return [headings, *cells], widths

    def room_for_names(widths: list[int]) -> int:
        return console.width - sum(width + _GAP for width in widths[1:])

    rows, widths = lay_out(" ")
    if room_for_names(widths) < min(widths[0], _NAMES_BESIDE_INTERVALS):
        rows, widths = lay_out("\n")
    widths[0] = min(widths[0], max(room_for_names(widths), _NARROWEST_NAMES))

    total = sum(widths) + _GAP * (len(widths) - 1)
    grid = Grid(box=None, padding=(0, _GAP // 2), pad_edge=False, width=total)
    for index, (heading, width) in enumerate(zip(rows[0], widths, strict=True)):
        grid.add_column(heading, justify="right" if index else "left", width=width, overflow="fold")
    for row in rows[1:]:
        grid.add_row(*map(Text, row))
    console.print(grid, crop=False)
