from pathlib import Path

import click

from ..reporting import analyse_with_progress
from . import _running


@click.command("summary", short_help="Print a run's results.")
@_running.folder_argument
@_running.format_option
def command(folder: Path, form: str) -> None:
    """Prints the results in the run folder DIR, with 95% intervals.

    \b
    Example:
      playout summary results/first --format json
    """
    _running.show_summary(analyse_with_progress(folder), form)
