"""A user's `Rules` as a `Game`. It holds only a path and settings, so it goes to any worker."""

from __future__ import annotations

import hashlib
import sys
from collections import namedtuple
from contextlib import redirect_stdout
from functools import cache, cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from ...errors import InputError, unknown
from ...game import Array, Breakdown, Deals, Game
from ...jit.constants import Span
from ...parameters import parameter
from ...user_code import loading, run_file
from .batch import CustomBatch, CustomView, Loops, compile_rules
from .position import CustomPositions
from .rules import Rules

_LIMITS = {"players": 2, "move_count": 1024, "state_size": 1024, "most_turns": 32767}
_METHODS = "start(self, state, chance)", "is_legal(self, state, move)", "apply(self, state, move)"
_IN_SELF = "state_size", "move_count", "PLAY_ON", "WIN", "LOSS", "DRAW"


class CustomGame(Game[CustomView]):
    """A game from a user's file."""

    source: Path = parameter(help="the file")
    rules_name: str = parameter(help="the class in it")
    values: Any = parameter(help="that class's settings, as pairs")

    families: ClassVar = "custom", "search"
    lanes: ClassVar = 8192
    breakdowns: ClassVar = (Breakdown("histogram", "turns", "Game lengths", "Moves in the game"),)

    @staticmethod
    def of(source: Path, rules: Rules) -> CustomGame:
        values = tuple(rules.settings().items())
        for name, value in values:
            if name == "source" or isinstance(value, Path):
                raise InputError(
                    f"{source.name}: {name} cannot be a parameter: "
                    "use numbers, booleans and text, with any name but source."
                )
        for name, most in _LIMITS.items():
            with loading(source.name):
                size = getattr(rules, name, None)
            if not isinstance(size, int) or not 1 <= size <= most:
                raise InputError(
                    f"{source.name}: {rules.name}.{name} must be a whole number "
                    f"from 1 to {most:,}, not {size!r}."
                )
        game = CustomGame(source=source, rules_name=type(rules).__name__, values=values)
        name = f"{source.name}:{game.rules_name}"
        vars(game).update(name=name, players=rules.players, version=rules.version)
        return game

    def __post_init__(self) -> None:
        """The rules have checked their own settings."""

    def settings(self) -> dict[str, Any]:
        return {**dict(self.values), "source": self.source}

    def __getstate__(self) -> dict[str, Any]:
        kept = "source", "rules_name", "values", "name", "players", "version"
        return {name: getattr(self, name) for name in kept}

    @cached_property
    def rules(self) -> Rules:
        with loading(self.source.name):
            return load_rules(self.source, self.rules_name)(**dict(self.values))

    @cached_property
    def span(self) -> Span:
        return Span(self.rules.move_count)

    @cached_property
    def record(self) -> Any:
        """What the compiled methods get as `self`."""
        values = dict(self.values) | {name: getattr(self.rules, name) for name in _IN_SELF}
        return _record_type(tuple(values))(**values)

    @cached_property
    def loops(self) -> Loops:
        return compile_rules(type(self.rules), self.record)

    @cached_property
    def positions(self) -> CustomPositions:
        return CustomPositions(self.span)

    def start(self, deals: Deals) -> CustomBatch:
        return CustomBatch(self.rules, self.record, self.span, self.loops, deals)

    @property
    def variety(self) -> str:
        return "use `chance` in the game's start, or a strategy that varies its moves"

    def dealt(self, deals: Deals) -> Array:
        return self.start(deals).view().states


@cache
def _record_type(names: tuple[str, ...]) -> Any:
    # Numba tells named tuples apart by their class's name, so that holds the fields'.
    return namedtuple("_".join(("rules", *names)), names, rename=True)


def load_rules(source: Path, name: str | None) -> type[Rules]:
    """The class of that name in a file, or else its only one."""
    try:
        text = source.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {source} ({error.strerror}): check the path.") from None
    module = _load(source.resolve(), text)
    found = {
        kind.__name__: kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Rules) and kind is not Rules
    }
    if not found:
        raise InputError(f"{source} has no game: write a subclass of playout.kernels.Rules.")
    if name is None and len(found) > 1:
        raise InputError(f"{source} has the games {', '.join(found)}: write {source}:NAME.")
    if name is not None and name not in found:
        raise unknown(f"game in {source.name}", name, found)
    kind = found[name or next(iter(found))]
    for usage in _METHODS:
        method = getattr(getattr(kind, usage.partition("(")[0], None), "py_func", None)
        if method is None or method.__code__.co_argcount != 3:
            raise InputError(f"{source.name}: {kind.__name__} needs an @njit method {usage}.")
    return kind


@lru_cache(maxsize=16)
def _load(source: Path, text: bytes) -> ModuleType:
    name = f"playout_game_{hashlib.sha256(bytes(source) + text).hexdigest()[:16]}"
    with loading(source.name), redirect_stdout(sys.stderr):
        return run_file(source, name, text)
