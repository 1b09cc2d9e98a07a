from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from . import _running


@click.command("bench", short_help="Play the built-in experiment.")
@_running.seed_option
@_running.jobs_option
@_running.out_option
@_running.format_option
@_running.report_option
def command(
    seed: int | None, jobs: int | None, out: Path | None, form: str, no_report: bool
) -> None:
    """Plays the built-in strategies at every game, prints the summary and writes the report.

    \b
    Example:
      playout bench --out results/first
    """
    from ..experiment_file import BUILT_IN, read_experiment

    experiment = replace(read_experiment(BUILT_IN), seed=seed or 0)
    _running.play_and_show(experiment, jobs, out, form, not no_report)
