"""Imports a bot as if it were the only one, so that two bots' `utils.py` never collide."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import ClassVar

from ...kernels.user_code import new_module
from .sources import root_of


class Modules:
    """One bot's own modules. They are in `sys.modules` only while it is the active bot."""

    active: ClassVar[Modules | None] = None

    def __init__(self, code: dict[str, Path]) -> None:
        root, first = root_of(code), next(iter(code))
        self._main = main = root / first
        self._folders = list(dict.fromkeys(map(str, (main.parent, root))))
        *packages, _ = first.split("/")
        scripts = [name.removesuffix(".py") for name in code if name.endswith(".py")]
        beside = first.removesuffix(main.name)
        names = {name.removeprefix(start) for name in scripts for start in ("", beside)}
        stem = main.stem.encode(errors="replace").decode()
        tops = {name.partition("/")[0] for name in names}
        is_pickle = main.suffix == ".pickle"  # named after a function, as a neighbour may be
        shadows = stem in sys.stdlib_module_names or stem in ("playout", "numpy", "numba")
        shadows |= is_pickle and stem in tops
        self._package = ".".join(packages) if all(map(str.isidentifier, packages)) else ""
        self._name = f"{self._package}.{stem}" if self._package else stem + "_bot" * shadows
        self.neighbours = tops if is_pickle else tops - {main.stem}
        self._tops = self.neighbours | {self._name.partition(".")[0]}
        self._has_others = bool(self.neighbours)
        self._own: dict[str, ModuleType] = {}
        self._displaced: dict[str, ModuleType] = {}
        self._seen = -1  # the size of sys.modules when it was last searched

    def start(self) -> ModuleType:
        """The bot's module, still empty."""
        self._bring_out()
        sys.dont_write_bytecode = True  # beside a run folder's copies
        if self._package:
            import_module(self._package)
        return new_module(self._main, self._name)

    def activate(self) -> None:
        """Before each call of the bot. One with no neighbours has nothing to import later."""
        if Modules.active is not self and self._has_others:
            self._bring_out()

    def _bring_out(self) -> None:
        if Modules.active is not None:
            Modules.active.put_away()
        Modules.active = self
        if self._seen < 0:
            self._displaced = self._take_out()
        for name in self._displaced:
            sys.modules.pop(name, None)
        sys.modules.update(self._own)
        sys.path[:0] = self._folders

    def put_away(self) -> None:
        if Modules.active is not self:
            return
        Modules.active = None
        if len(sys.modules) != self._seen:
            self._seen, self._own = len(sys.modules), self._take_out()
        for name in self._own:
            sys.modules.pop(name, None)
        sys.modules.update(self._displaced)
        sys.path[:] = [folder for folder in sys.path if folder not in self._folders]

    def _take_out(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self._tops]
        return {name: sys.modules.pop(name) for name in names}
