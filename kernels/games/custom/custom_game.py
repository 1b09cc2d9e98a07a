"""A user's `Rules` as a `Game`. It holds only a path and settings, so it goes to any worker."""

from __future__ import annotations

from collections import namedtuple
from functools import cache, cached_property
from typing import Any, ClassVar

from ...errors import InputError
from ...game import Array, Deals
from ...jit.constants import Span
from ..user_files.file_game import FileGame
from .batch import CustomBatch, CustomView, Loops, compile_rules
from .position import CustomPositions
from .rules import Rules, rules_in

_LIMITS = {"players": 2, "move_count": 1024, "state_size": 1024, "most_turns": 32767}
_IN_SELF = "state_size", "move_count", "PLAY_ON", "WIN", "LOSS", "DRAW"


class CustomGame(FileGame[CustomView]):
    """A user's `Rules`."""

    families: ClassVar = "custom", "search"
    lanes: ClassVar = 8192

    def examine(self) -> None:
        rules = self.rules
        for name, most in _LIMITS.items():
            with self.setting_up():
                size = getattr(rules, name, None)
            if not isinstance(size, int) or not 1 <= size <= most:
                raise InputError(
                    f"{self.source.name}: {rules.name}.{name} must be a whole number "
                    f"from 1 to {most:,}, not {size!r}."
                )
        self.declare(players=rules.players, version=rules.version)

    @cached_property
    def rules(self) -> Rules:
        with self.setting_up():
            return rules_in(self.file, self.source, self.class_name)(**self.arguments)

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
