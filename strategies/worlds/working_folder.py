"""A bot's files are found as from its own folder, and else as from the user's.

Its working folder is its own if its code names something there, and nothing that only the user's
has. Either way `open` looks in turn at the run's copy, at its own folder and at the user's.
"""

from __future__ import annotations

import builtins
import io
import os
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ClassVar

from .source_file import source_file
from .sources import exists, named_paths, root_of

_chdir = os.chdir


class WorkingFolder:
    active: ClassVar[WorkingFolder | None] = None

    def __init__(self, code: dict[str, Path], original: Path | None, users: Path) -> None:
        """`original` is the root that `code` was copied from, if it is at hand."""
        _watch_files()
        self._copy, self._users = root_of(code), users
        self._original = original if original and original.is_dir() else self._copy
        inside = dict.fromkeys((Path(next(iter(code))).parent, Path()))
        self._own = [root / part for part in inside for root in (self._copy, self._original)]
        names = [name for path in code.values() for name in named_paths(source_file(path))]
        names = [name for name in names if not exists(self._own[0] / name / "__init__.py")]
        here = [(own, name) for own in self._own[1::2] for name in names if exists(own / name)]
        theirs = {name for name in names if exists(users / name)} - {name for _, name in here}
        is_needed = any((users / name).is_file() or "/" in name for name in theirs)
        chosen = here[0][0] if here and not is_needed else users
        self._place = None if chosen == Path.cwd() else str(chosen)  # None: where the worker is
        self._return_to, self._has_moved = str(Path.cwd()), False
        self.read: set[Path] = set()
        self.written: set[Path] = set()

    def enter(self) -> None:
        if WorkingFolder.active is not self:
            WorkingFolder.leave_any()
            WorkingFolder.active = self
            if self._place:
                _chdir(self._place)

    def leave(self) -> None:
        if WorkingFolder.active is self:
            WorkingFolder.active = None
            if self._place:
                _chdir(self._return_to)

    @staticmethod
    def leave_any() -> None:
        if WorkingFolder.active:
            WorkingFolder.active.leave()

    def moved(self) -> None:
        self._place, self._has_moved = str(Path.cwd()), True

    def find(self, name: str, mode: str) -> Path | None:
        """The file to open in this one's place, if any."""
        plain = Path(os.path.abspath(name))  # noqa: PTH100
        if set(mode) & set("wax+") or plain in self.written:
            self.written.add(plain)
            return None
        if Path(name).is_absolute() or self._has_moved:
            is_ours = plain.is_relative_to(self._copy)
            places = [plain, self._original / plain.relative_to(self._copy) if is_ours else plain]
        else:
            places = [folder / name for folder in (*self._own, self._users)]
        found = next(filter(exists, places), None)
        self.read.add(Path(os.path.normpath(found or plain)))
        return None if found == plain else found


@cache
def _watch_files() -> None:
    def redirected(real: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(real)
        def open(file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
            if (folder := WorkingFolder.active) and isinstance(file, str | Path):
                file = str(found) if (found := folder.find(str(file), mode)) else file
            return real(file, mode, *more, **options)

        return open

    def chdir(path: Any) -> None:
        _chdir(path)
        if WorkingFolder.active:
            WorkingFolder.active.moved()

    builtins.open = io.open = redirected(io.open)
    os.chdir = chdir
