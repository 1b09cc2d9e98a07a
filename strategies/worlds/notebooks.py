"""A Jupyter notebook's code, as one script."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from ...kernels.errors import InputError

_RUN_AS_PYTHON = ("writefile", "file", "time", "capture", "prun")  # cell magics
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%time +(?=\S)|((?:\w+ *= *)?(?:%[a-z]|!)|\?|[\w.]+\?+$).*)")


def notebook_cells(content: bytes, name: str) -> list[str]:
    """Each cell as Python, or empty if it has none. Lines keep their places."""
    try:
        notebook = json.loads(content)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        texts = list(_texts(cells))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{name} is no Jupyter notebook, or is damaged: save it again.") from None
    return [_as_python(text, f"{name} cell {n}") for n, text in enumerate(texts, 1)]


def _texts(cells: Any) -> Iterator[str]:
    for cell in cells:
        text = "".join(cell.get("source") or cell.get("input") or "")
        yield re.sub(r"\r\n?", "\n", text) if cell["cell_type"] == "code" else ""


def _as_python(text: str, where: str) -> str:
    if magic := re.match(r"\s*%%(\w+).*", text):
        if magic[1] not in _RUN_AS_PYTHON:
            return ""
        text = "\n" * magic[0].count("\n") + text[magic.end() :]
    plain = _MAGIC.sub(lambda line: line[1] + "pass" * bool(line[2]), text)
    for attempt in text, plain:
        if not (fault := _syntax_error(attempt)):
            return attempt
    if re.search(r"^(def|class) ", text, re.MULTILINE):  # an older definition would play instead
        raise InputError(f"{where} is not Python ({fault}): mend that.")
    return ""


def _syntax_error(text: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text + "\n\n")
    except SyntaxError as error:
        return f"{error.msg}, line {error.lineno}"
    except (ValueError, RecursionError, MemoryError) as error:
        return type(error).__name__
    return ""
