"""Writes each chart as an SVG file, with its data as CSV beside it."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ..analysis.run_analysis import Analysis, with_stored_labels
from ..charts.chart import Chart
from ..charts.game_charts import game_charts
from ..charts.svg import standalone_svg
from ..charts.sweep_charts import sweep_charts
from ..charts.tuning_charts import tuning_charts
from ..errors import ReportError
from ..folder.whole_file import write_whole
from .csv_text import csv_text

MOST_SETTINGS = 12  # a larger sweep over a game gives its own charts, and none for each setting
_LONGEST_PART = 60  # of a file's name


def write_figures(analysis: Analysis, folder: Path) -> list[Path]:
    """Returns the SVG files. Those of the same name are replaced, and others left alone."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ReportError(
            f"Cannot make the folder {folder} ({error.strerror}): give --figures another path."
        ) from error
    paths: dict[str, Path] = {}
    drawn = list(_charts(analysis))
    # Programs rely on the files' names and data.
    as_stored = analysis if analysis.tuning else with_stored_labels(analysis)
    listed = drawn if as_stored is analysis else _charts(as_stored)
    for (_, shown), (parts, chart) in zip(drawn, listed, strict=True):
        name = stem = "--".join(filter(None, map(_safe, (*parts, chart.title))))
        copies = 1
        while name in paths:
            copies += 1
            name = f"{stem}--{copies}"
        paths[name] = folder / f"{name}.svg"
        write_whole(paths[name], standalone_svg(shown).encode())
        write_whole(folder / f"{name}.csv", csv_text(chart.data).encode())
    return list(paths.values())


def _charts(analysis: Analysis) -> Iterator[tuple[tuple[str, ...], Chart]]:
    if tuning := analysis.tuning:
        yield from ((("tuning",), chart) for chart in tuning_charts(tuning))
        return
    left_out = set()
    for each in analysis.game_sweeps:
        yield from (((each.sweep.subject,), chart) for chart in sweep_charts(each.sweep))
        if len(each.games) > MOST_SETTINGS:
            left_out |= set(map(id, each.games))
    for game in analysis.games:
        if id(game) not in left_out:
            for sweep in game.sweeps:
                parts = game.game.label, sweep.subject
                yield from ((parts, chart) for chart in sweep_charts(sweep))
            yield from (((game.game.label,), chart) for chart in game_charts(game))


def _safe(text: str) -> str:
    """Lower-case ASCII with no dots or spaces, which suits every file system and LaTeX."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9_]+", "-", letters)[:_LONGEST_PART].strip("-")
