"""Fills in an HTML template, with users' text kept as text."""

import base64
import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from ..charts.palette import COLORS
from ..charts.svg import inline_svg
from ..wording.user_text import printable

_TEMPLATES = Path(__file__).parent / "templates"


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Never a reason to fail. Jinja checks each against its source."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def cache_templates_in(folder: Path) -> None:
    """Compiling them takes 0.1 s. The folder must be for this version of this module."""
    _environment().bytecode_cache = _CompiledTemplates(str(folder), f"{jinja2.__version__}-%s")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render_page(template: str, **values: object) -> str:
    script = (_TEMPLATES / "viewer.js").read_text(encoding="ascii")
    page = _environment().get_template(template)
    return page.render(
        colors=COLORS,
        svg=lambda chart, salt: Markup(inline_svg(chart, salt)),
        script=Markup(script),  # the only one that the page's policy lets run
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
