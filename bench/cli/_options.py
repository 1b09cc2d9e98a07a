"""What the commands share: each option that several take, so that it reads alike, and output."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...reports.wording.user_text import printable
from ..imports import heavy_imports
from ..running.head_start import head_start
from ..running.reporting import analyse_with_progress, write_report

if TYPE_CHECKING:
    from ...reports.analysis.run_analysis import Analysis
    from ..planning.experiment import Experiment

SUMMARY_FORMATS = ("table", "json", "csv", "markdown", "latex")

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def against_option(default: str, **how: Any) -> _Decorator:
    text = f"The opponent.  [default: {default}]"
    return click.option("--against", metavar="STRATEGY", help=text, **how)


def games_option(scope: str, shown_default: str = "", **how: Any) -> _Decorator:
    default = f"  [default: {shown_default}]" if shown_default else ""
    text = f"How many games {scope}: 5000, 20k, 1e6, 1M.{default}"
    return click.option("--games", metavar="N", help=text, **how)


def seed_option(default: str = "0") -> _Decorator:
    text = f"Fixes all chance.  [default: {default}]"
    return click.option("--seed", metavar="S", type=int, help=text)


def format_option(*formats: str, is_checked: bool = True) -> _Decorator:
    """The first is the default."""
    return click.option(
        "--format",
        "form",
        metavar="FORMAT",
        type=click.Choice(formats) if is_checked else str,
        default=formats[0],
        help=f"What to print: {', '.join(formats[:-1])} or {formats[-1]}.  [default: {formats[0]}]",
    )


folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
out_option = click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The run folder; a run there is resumed.  [default: a new one in results/]",
)
jobs_option = click.option(
    "--jobs", "-j", metavar="J", type=int, help="Cores to use.  [default: all]"
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."
)
move_time_option = click.option(
    "--move-time",
    metavar="SECONDS",
    type=float,
    help="Against hangs: the longest for one move.  [default: 10]",
)
think_option = click.option("--think", metavar="TIME", help="Time for each move, such as 10ms.")
clock_option = click.option(
    "--clock", metavar="BANK+INC", help="Time for each game, plus some for each move: 1s+10ms."
)
memory_option = click.option(
    "--memory", metavar="SIZE", help="The most that a bot or an engine may use: 500MB, 2GB."
)
keep_going_option = click.option(
    "--keep-going", is_flag=True, help="List a bot that fails to load, and go on with the others."
)
metric_option = click.option(
    "--metric", type=click.Choice(["wins", "points"]), help="What counts.  [default: wins]"
)
report_option = click.option("--no-report", is_flag=True, help="Do not write report.html.")
summary_format_option = format_option(*SUMMARY_FORMATS)


def show_summary(analysis: Analysis, form: str) -> None:
    from ...reports.output.summary_text import render_summary

    on_terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if on_terminal else None
    print(render_summary(analysis, form, width=width, color=on_terminal).rstrip("\n"))


def play_and_show(
    experiment: Experiment,
    jobs: int | None,
    out: Path | None,
    form: str,
    report: bool,
    cluster: str | None = None,
) -> None:
    with head_start(experiment.entrants):
        with heavy_imports():
            from ..running.runs import play

        folder = play(experiment, jobs, out, cluster, report)
    analysis = analyse_with_progress(folder)
    show_summary(analysis, form)
    line = f"Report: {write_report(analysis)}" if report else f"Games: {folder}"
    if form == "table":
        print(f"\n{printable(line)}")
    else:
        print(printable(line), file=sys.stderr)
