"""A bot's file, read and parsed once."""

import ast
import bisect
import itertools
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib.util import decode_source
from pathlib import Path

from .notebooks import notebook_cells
from .pickles import texts_in

SUFFIXES = ".py", ".ipynb"


class SourceFile:
    """A script or a notebook. A pickle has only `texts`, and any other file has nothing."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_notebook = path, path.suffix == ".ipynb"

    @cached_property
    def _cells(self) -> list[str]:
        if self.is_notebook:
            return notebook_cells(self.path.read_bytes(), self.path.name)
        return [decode_source(self.path.read_bytes())] if self.path.suffix == ".py" else []

    @cached_property
    def text(self) -> str:
        return "\n".join(self._cells)

    @cached_property
    def tree(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(self.text, self.path)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        with suppress(OSError, SyntaxError, ValueError, RecursionError):  # loading will tell of it
            return list(ast.walk(self.tree))
        return []

    @cached_property
    def texts(self) -> set[str]:
        """Its string constants."""
        if self.path.suffix == ".pickle":
            return texts_in(self.path.read_bytes())
        return {n.value for n in self.nodes if isinstance(n, ast.Constant) and type(n.value) is str}

    @cached_property
    def imported(self) -> set[str]:
        """The top-level modules that it imports anywhere."""
        return {name.partition(".")[0] for name in self._imports()}

    def _imports(self) -> Iterator[str]:
        for node in self.nodes:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from [node.module] if node.module else (alias.name for alias in node.names)

    def place(self, line: int) -> str:
        """In words: a line, or a notebook's cell."""
        if not self.is_notebook:
            return f"line {line}"
        ends = list(itertools.accumulate(cell.count("\n") + 1 for cell in self._cells))
        return f"cell {bisect.bisect_left(ends, line) + 1}"


def source_file(path: Path) -> SourceFile:
    try:
        status = path.stat()
    except OSError:
        return SourceFile(path)
    return _cached(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=512)
def _cached(path: Path, *_stamp: int) -> SourceFile:
    return SourceFile(path)
