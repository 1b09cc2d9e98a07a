"""Fills in an HTML template, with users' text kept as text."""

from pathlib import Path

import jinja2
from markupsafe import Markup

from ..charts.palette import COLORS
from ..charts.svg import inline_svg
from ..wording.user_text import printable


def render_page(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(
        colors=COLORS, svg=lambda chart, salt: Markup(inline_svg(chart, salt)), **values
    )
