"""Calls `playout.reports`, showing progress and warnings."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..progress import Progress, warn

if TYPE_CHECKING:
    from ...reports.analysis.run_analysis import Analysis


def analyse_with_progress(folder: Path, told: set[str] | None = None) -> Analysis:
    """It shows the run's warnings, and adds them to `told`."""
    from ...reports.analysis.run_analysis import analyse
    from ...reports.wording.cautions import run_warnings

    with Progress("Reading", None, "games") as progress:
        analysis = analyse(folder, progress.update)
    for line in run_warnings(analysis):
        warn(line)
        if told is not None:
            told.add(line)
    return analysis


def write_report(analysis: Analysis) -> Path:
    with Progress("Drawing the report"):
        from ...kernels.jit.cache import cache_folder, source_hash
        from ...reports.output import html, page

        page.cache_templates_in(cache_folder("templates", source_hash(page.__name__)))
        return html.write_report(analysis)
