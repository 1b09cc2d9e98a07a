"""Fills in an HTML template, with users' text kept as text."""

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..charts.palette import COLORS
from ..charts.svg import inline_svg
from ..wording.user_text import printable

_TEMPLATES = Path(__file__).parent / "templates"


def render_page(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = (_TEMPLATES / "viewer.js").read_text(encoding="ascii")
    return environment.get_template(template).render(
        colors=COLORS,
        svg=lambda chart, salt: Markup(inline_svg(chart, salt)),
        script=Markup(script),  # the only one that the page's policy lets run
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
