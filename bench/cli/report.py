from pathlib import Path

import click

from ...reports.wording.user_text import printable
from ..progress import Progress
from ..running.reporting import analyse_with_progress, write_report
from . import _options


@click.command("report", short_help="Write a run's HTML report.")
@_options.folder_argument
@click.option(
    "--figures",
    metavar="FIGDIR",
    type=click.Path(path_type=Path),
    help="Also write each chart there as SVG, with its data as CSV.",
)
def command(folder: Path, figures: Path | None) -> None:
    """Writes report.html in the run folder DIR: one file that opens offline.

    \b
    Examples:
      playout report results/first
      playout report results/first --figures paper/figures
    """
    analysis = analyse_with_progress(folder)
    print(write_report(analysis))
    if figures:
        with Progress("Drawing the figures"):
            from ...reports.output.figures import write_figures

            paths = write_figures(analysis, figures)
        for path in paths:
            print(printable(str(path)))
