"""Imports a bot as if it were the only one, so that two bots' `utils.py` never collide."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from ...kernels.user_code import run_file
from .pickles import unpickled


class Modules:
    """One bot's own modules. They are in `sys.modules` only while it is the active bot."""

    active: ClassVar[Modules | None] = None

    def __init__(self, main: Path, files: Iterable[str]) -> None:
        self._main = main.resolve()
        self._folder = str(self._main.parent)
        names = {
            name.partition("/")[0].removesuffix(".py") for name in files if name.endswith(".py")
        }
        shadows = main.stem in sys.stdlib_module_names or main.stem in ("playout", "numpy", "numba")
        self._name = f"{main.stem}_bot" if shadows else main.stem.encode(errors="replace").decode()
        self._tops = names - {main.stem} | {self._name}
        self._own: dict[str, ModuleType] = {}
        self._displaced: dict[str, ModuleType] = {}
        self._seen = -1  # the size of sys.modules when it was last searched

    def load(self) -> Any:
        """The bot's module. A pickle of a notebook's object gives a module that holds it."""
        self._bring_out()
        if self._main.suffix == ".pickle":
            module = ModuleType(self._name)
            setattr(module, self._main.stem, unpickled(self._main.read_bytes()))
            return module
        return run_file(self._main, self._name)

    def activate(self) -> None:
        """Before each call of the bot. One with no neighbours has nothing to import later."""
        if Modules.active is not self and len(self._tops) > 1:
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
        sys.path.insert(0, self._folder)

    def put_away(self) -> None:
        if Modules.active is not self:
            return
        Modules.active = None
        if len(sys.modules) != self._seen:
            self._seen, self._own = len(sys.modules), self._take_out()
        for name in self._own:
            sys.modules.pop(name, None)
        sys.modules.update(self._displaced)
        while self._folder in sys.path:
            sys.path.remove(self._folder)

    def _take_out(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self._tops]
        return {name: sys.modules.pop(name) for name in names}
