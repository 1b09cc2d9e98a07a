from pathlib import Path

import click

from ..reporting import analyse_with_progress, write_report
from . import _running


@click.command("report", short_help="Write a run's HTML report.")
@_running.folder_argument
def command(folder: Path) -> None:
    """Writes DIR/report.html, one file that opens offline.

    \b
    Example:
      playout report results/first
    """
    print(write_report(analyse_with_progress(folder)))
