"""Draws a chart as SVG, with its text kept as text."""

import io
import re
import warnings
from typing import Any
from xml.etree import ElementTree

from ..wording.user_text import printable
from .chart import Chart
from .palette import COLORS, GRID, INK, MUTED

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "ytick.major.size": 0,
}
_VARIABLES = {light: f"var(--{name})" for name, (light, _) in COLORS.items()}


def standalone_svg(chart: Chart, salt: str = "") -> str:
    """A whole SVG file in the light colours. `salt` sets its IDs apart from other charts'."""
    if chart.is_plain:
        return f"{chart.draw(chart.data)}\n"
    import matplotlib
    from matplotlib.figure import Figure

    text = io.StringIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        # The reader's fonts draw the text, so a glyph that matplotlib's lack is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        defaults: dict[Any, Any] = dict(matplotlib.rcParamsDefault.copy())
        del defaults["backend"]
        matplotlib.rcParams.update(defaults | _STYLE | {"svg.hashsalt": f"playout{salt}"})
        figure = Figure()
        chart.draw(figure, chart.data)
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    return text.getvalue()


def inline_svg(chart: Chart, salt: str) -> str:
    """An element for an HTML page, which gives it its size, font and colours."""
    root = ElementTree.fromstring(standalone_svg(chart, salt))
    for element in root.iter():
        element.tag = _without_namespace(element.tag)
        element.attrib = {_without_namespace(name): value for name, value in element.items()}
        if element.tag == "g":
            element.attrib.pop("id", None)  # the same in every chart
        if style := element.get("style"):
            style = re.sub(r"font-family:[^;]*;? ?", "", style)
            style = re.sub(r"#[0-9a-f]{6}", lambda found: _VARIABLES.get(found[0], found[0]), style)
            element.set("style", style)
    for definitions in root.findall("defs"):
        for sheet in definitions.findall("style"):  # it would apply to the whole page
            definitions.remove(sheet)
    root.attrib = {
        "viewBox": root.attrib["viewBox"],
        "role": "img",
        "aria-label": printable(chart.title),
    }
    return ElementTree.tostring(root, encoding="unicode")


def _without_namespace(name: str) -> str:
    return name.rpartition("}")[2]
