"""The axes and key of the charts that matplotlib draws. All lengths are in points."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .chart import LINE, WIDTH, key_height
from .palette import SERIES

MARKERS = "osD^vP<X"  # so that no series is told by its colour alone


def add_axes(figure: Figure, *, left: int, height: int, below: int) -> Axes:
    """Placed by arithmetic: matplotlib's layout engines would double the time of a report."""
    total = 8 + height + below
    figure.set_size_inches(WIDTH / 72, total / 72)
    return figure.add_axes((left / WIDTH, below / total, 1 - (left + 14) / WIDTH, height / total))


def draw_key(figure: Figure, names: Sequence[Sequence[str]]) -> None:
    in_points = figure.dpi_scale_trans  # in inches, hence the 72
    level = key_height(names) - 4
    for lines, color, marker in zip(names, SERIES, MARKERS, strict=False):
        sample = Line2D([14 / 72, 23 / 72, 32 / 72], [(level - 9) / 72] * 3, markevery=[1])
        figure.add_artist(sample).set(
            color=color, marker=marker, markersize=5, linewidth=1.2, transform=in_points
        )
        for text in lines:
            level -= LINE
            figure.text(38 / 72, level / 72, text, transform=in_points)
        level -= 2
