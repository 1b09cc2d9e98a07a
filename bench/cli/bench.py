from dataclasses import replace
from pathlib import Path

import click

from . import _options


@click.command("bench", short_help="Play the built-in experiment.")
@_options.seed_option()
@_options.jobs_option
@_options.out_option
@_options.summary_format_option
@_options.report_option
def command(
    seed: int | None, jobs: int | None, out: Path | None, form: str, no_report: bool
) -> None:
    """Plays the built-in strategies at every game, prints the summary and writes the report.

    \b
    Example:
      playout bench --out results/first
    """
    from ..planning.experiment_file import BUILT_IN, read_experiment

    experiment = replace(read_experiment(BUILT_IN), seed=seed or 0)
    _options.play_and_show(experiment, jobs, out, form, not no_report)
