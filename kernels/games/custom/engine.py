"""One setting of a user's rules, ready to play: its table, and its faults in the user's terms."""

from collections import namedtuple
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...errors import GameFault, InputError
from ...game import Array
from ...jit.users.own_self import can_hold, own_self
from ...jit.users.user_functions import refusal
from ...user_code import users_traceback
from . import frames
from .compiled_rules import SIGNATURES, compile_rules, rolls
from .members import ALWAYS_IN_SELF, compiled_methods
from .rules import Rules

T = TypeVar("T")


class Engine:
    def __init__(self, rules: Rules, members: dict[str, Any], values: dict[str, Any]) -> None:
        """`values` are what `self` holds."""
        self.rules, self.members, self._values = rules, members, values
        self.words = -(-rules.move_count // 64)
        self.state_at = frames.LEGAL + self.words
        self.size = self.state_at + rules.state_size
        self.record = _record_type(tuple(values))(*values.values())
        of_class = (name for name in values if name not in rules.settings())
        fixed = {name for name in of_class if values[name] is getattr(type(rules), name, None)}
        held = {name: value for name, value in values.items() if can_hold(value)}
        methods = {k: v for k, v in compiled_methods(type(rules)).items() if k not in held}
        self.own, self._tail = own_self(held, {*fixed, *ALWAYS_IN_SELF}, methods, frames.TABLE_HEAD)

    @cached_property
    def table(self) -> Array:
        rules = self.rules
        self._compiled = compile_rules(tuple(self.members.items()), self.own, rules.players)
        head = self._compiled.addresses | {
            frames.SIZE: self.size,
            frames.STATE: self.state_at,
            frames.PLAYERS: rules.players,
            frames.MOST_TURNS: rules.most_turns,
            frames.ROLLS: rolls(self.members),
            frames.WHOLE_POINTS: self._compiled.facts,
        }
        return np.array(
            [*(head.get(k, 0) for k in range(frames.TABLE_HEAD)), *self._tail], np.int64
        )

    def call(self, kernel: Callable[..., T], *arguments: Any) -> T:
        """A kernel that takes the table first."""
        table = self.table
        try:
            return kernel(table, *arguments)
        except Exception as error:
            raise self.fault(error) from None

    def fault(self, error: Exception) -> InputError:
        """For an error that the compiled rules have raised."""
        if isinstance(error, InputError):
            return error
        member = self.members.get(list(SIGNATURES)[self.table[frames.DOING]], self.members["apply"])
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        if isinstance(error, IndexError) and "out of bounds" in cause:
            sizes = f"state_size is {self.rules.state_size:,}"
            sizes += f", move_count {self.rules.move_count:,}" * ("legal" in self.members)
            cause = f"IndexError: an index is past the end of its array; {sizes}"
        fault = f"failed in play ({cause}): mend the game"
        own = [each for each in users_traceback(error).stack if "-packages" not in each.filename]
        if not own:
            return GameFault(str(refusal(member, fault)))
        place = own[-1]
        return GameFault(f"{Path(place.filename).name}, line {place.lineno}: {place.name} {fault}.")


@cache
def _record_type(names: tuple[str, ...]) -> Any:
    # Numba tells named tuples apart by their class's name, so that holds the fields'.
    return namedtuple("_".join(("rules", *names)), names, rename=True)
