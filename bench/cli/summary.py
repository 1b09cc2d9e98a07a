import sys
from pathlib import Path

import click

from ..imports import heavy_imports
from ..running.reporting import analyse_with_progress
from . import _options


@click.command("summary", short_help="Print a run's results.")
@_options.folder_argument
@click.option("--detail", is_flag=True, help="Print every table and verdict, not just the answer.")
@click.option("--ratings", is_flag=True, help="Print joint Elo ratings and the cross table.")
@click.option(
    "--differences", is_flag=True, help="Print the gaps between strategies that met the same deals."
)
@click.option("--roster", is_flag=True, help="Print a row for each bot's folder or file.")
@_options.summary_format_option
def command(
    folder: Path, detail: bool, ratings: bool, differences: bool, roster: bool, form: str
) -> None:
    """Prints the results in the run folder DIR, with 95% intervals.

    \b
    Examples:
      playout summary results/first --detail
      playout summary results/first --format json
      playout summary results/league --ratings --format latex
      playout summary results/class --roster --format csv
    """
    with heavy_imports():
        from ...reports import ReportError
        from ...reports.output.summary_text import render_summary

    flags = {"ratings": ratings, "differences": differences, "roster": roster}
    view, *others = [name for name, given in flags.items() if given] or ["matchups"]
    if others:
        raise ReportError(f"--{view} and --{others[0]} are different tables: give one at a time.")
    analysis = analyse_with_progress(folder)
    text = render_summary(analysis, form, view=view, color=sys.stdout.isatty(), detail=detail)
    print(text, end="")
