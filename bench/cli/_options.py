"""Options and output that the commands which play or read runs share."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...reports.wording.user_text import printable
from ..imports import put_off_f2py
from ..running.head_start import head_start
from ..running.reporting import analyse_with_progress, write_report

if TYPE_CHECKING:
    from ...reports.analysis.run_analysis import Analysis
    from ..planning.experiment import Experiment

FORMATS = ("table", "json", "csv", "markdown", "latex")

folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
out_option = click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The run folder; a run there is resumed.  [default: a new one in results/]",
)
jobs_option = click.option("--jobs", "-j", type=int, help="Cores to use.  [default: all]")
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."
)
move_time_option = click.option(
    "--move-time",
    metavar="SECONDS",
    type=float,
    help="Against hangs: the longest for one move.  [default: 10]",
)
think_option = click.option("--think", metavar="TIME", help="A budget for each move, such as 10ms.")
clock_option = click.option(
    "--clock", metavar="BANK+INC", help="A bank for each game, with an increment: 1s+10ms."
)
memory_option = click.option(
    "--memory", metavar="SIZE", help="The most that your bot may use, such as 500MB or 2GB."
)
seed_option = click.option("--seed", type=int, help="Fixes all chance.  [default: 0]")
report_option = click.option("--no-report", is_flag=True, help="Do not write report.html.")
format_option = click.option(
    "--format", "form", type=click.Choice(FORMATS), default="table", help="The summary's format."
)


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
        put_off_f2py()
        from ..running.runs import play

        folder = play(experiment, jobs, out, cluster, report)
    analysis = analyse_with_progress(folder)
    show_summary(analysis, form)
    line = f"Report: {write_report(analysis)}" if report else f"Games: {folder}"
    if form == "table":
        print(f"\n{printable(line)}")
    else:
        print(printable(line), file=sys.stderr)
