"""All that a bot has to itself, in a process that it shares with its opponent and with Playout."""

import os
import sys
from collections.abc import Collection
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any

from .digests import Digest, digest
from .global_chance import GlobalChance, Habits, generator_states, seed_for_loading
from .keyboard import Keyboard, forbid_windows
from .modules import Modules
from .pickles import unpickled
from .script import Script
from .source_file import source_file
from .working_folder import WorkingFolder

_SLOW_TO_LOAD = 0.002  # seconds


class World:
    """Making one loads the bot's file."""

    def __init__(
        self,
        code: dict[str, Path],
        original: Path | None,
        users: Path,
        wanted: Collection[str] = (),
    ) -> None:
        self.sources = [source_file(path) for path in code.values()]
        self.habits = Habits(code.values())
        self.chance = GlobalChance([self.habits])
        self.folder, self.keyboard = WorkingFolder(code, original, users), Keyboard()
        self._modules, self.script = Modules(code), None
        main = self.sources[0]
        os.environ.setdefault("MPLBACKEND", "Agg")  # so that plt.show() does not wait
        os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
        sys.argv, sys.stdin = [str(main.path)], self.keyboard
        forbid_windows({name for source in self.sources for name in source.imported})
        seed_for_loading()
        before, began = generator_states(), perf_counter()
        self.folder.enter()
        try:
            self.module: ModuleType = self._modules.start()
            self._bare = dict(vars(self.module))
            if main.path.suffix == ".pickle":
                setattr(self.module, main.path.stem, unpickled(main.path.read_bytes()))
            else:
                self.script = Script(main, self._modules.neighbours)
                self.script.run(vars(self.module), self.keyboard, wanted)
        finally:
            self.folder.leave()
        self.load_seconds = perf_counter() - began
        self._draws_in_loading = generator_states() != before
        self._as_loaded: Digest | None = None  # kept if looking is quicker than loading
        self._has_tried_looking = False
        self._at_first: Digest | None = None

    @property
    def compiles(self) -> bool:
        values = (value for module in self._own_modules() for value in vars(module).values())
        return any(hasattr(type(value), "compile") and callable(value) for value in values)

    def remember(self) -> None:
        """What it is like now, for `is_as_remembered`."""
        self._at_first = None if self._draws_in_loading else self._whole_digest()

    def is_as_remembered(self) -> bool:
        """If so, another setting of the bot can play in it as in a new one."""
        return self._at_first is not None and self._at_first == self._whole_digest()

    def _whole_digest(self) -> Digest | None:
        parts = [self._digest(vars(module)) for module in self._own_modules()]
        return digest(parts) if all(parts) else None

    def _own_modules(self) -> list[ModuleType]:
        if not self._modules.neighbours:
            return [self.module]
        self._modules.activate()
        names = [name for name in sys.modules if name.partition(".")[0] in self._modules.neighbours]
        return [self.module, *(sys.modules[name] for name in sorted(names))]

    def enter(self) -> None:
        """Before each game, and whenever another bot has been called in between."""
        sys.stdin = self.keyboard
        self._modules.activate()
        self.folder.enter()
        self.chance.enter()

    def expect_draws(self) -> None:
        """Whatever its own code does: it gets a copy of a game that rolls dice."""
        self.habits.python = self.habits.numpy = self.habits.may_draw = True
        self.chance = GlobalChance([self.habits])

    def classes(self) -> list[type]:
        """Those that its own files define."""
        return [
            value
            for module in self._own_modules()
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__ == module.__name__
        ]

    def close(self) -> None:
        self.folder.leave()
        self._modules.put_away()

    def run_again(self, seat: int) -> bool:
        """Runs the file in an empty module, unless that would change nothing. Says if it did."""
        assert self.script
        if self._as_loaded and self._as_loaded == self._digest():
            return False
        namespace, began = vars(self.module), perf_counter()
        namespace.clear()
        namespace.update(self._bare)
        sys.modules.setdefault(self.module.__name__, self.module)
        self._as_loaded = None
        if self._draws_in_loading:
            self.chance.start_loading(seat)
        exec(self.script.again, namespace)
        if self._draws_in_loading:
            self.chance.rewind()
        elif not self._has_tried_looking:
            self._has_tried_looking, loaded = True, perf_counter()
            compiles = any(hasattr(type(value), "compile") for value in namespace.values())
            if compiles or loaded - began > _SLOW_TO_LOAD:
                state = self._digest()
                is_quicker = compiles or perf_counter() - loaded < loaded - began
                self._as_loaded = state if is_quicker else None
        return True

    def _digest(self, namespace: dict[str, Any] | None = None) -> Digest | None:
        namespace = vars(self.module) if namespace is None else namespace
        state: Any = [item for item in namespace.items() if not item[0].startswith("__")]
        return digest(state, namespace)
