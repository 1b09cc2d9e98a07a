"""A user's `Rules` as a `Game`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from ...errors import InputError
from ...game import Array, Deals
from ..user_files.file_game import FileGame
from .members import compiled_functions, members_of, passed_over, values_of
from .rules import Rules, rules_in

if TYPE_CHECKING:
    from .batch import CustomBatch
    from .engine import Engine

_LIMITS = {"players": 2, "move_count": 65536, "state_size": 1024, "most_turns": 32767}
_BATCH_WORDS = 1 << 18  # few enough for the cache, and enough to hide Python's share of a turn
_SURVEYED = 2000  # games


class CustomGame(FileGame[Any]):
    """A user's `Rules`."""

    families: ClassVar = "custom", "search"
    can_be_searched: ClassVar = True
    has_solver: ClassVar = True
    shrink_below: ClassVar = 0.6

    def examine(self) -> None:
        rules, members = self.rules, self.members
        with self.setting_up():
            sizes = {name: getattr(rules, name, None) for name in _LIMITS}
        for name, size in sizes.items():
            if name == "players" and isinstance(size, int) and size > 2:
                raise InputError(
                    f"{self.name} has {size} players, and games for three or more are not "
                    "supported yet: use players = 1 or 2."
                )
            if not isinstance(size, int) or not 1 <= size <= _LIMITS[name]:
                raise InputError(
                    f"{self.source.name}: {rules.name}.{name} must be a whole number "
                    f"from 1 to {_LIMITS[name]:,}, not {size!r}."
                )
        if self.opening >= rules.most_turns:
            raise InputError(
                f"{self.name}: opening={self.opening} is the whole game: "
                f"use at most {rules.most_turns - 1}."
            )
        self.declare(
            players=rules.players,
            version=rules.version,
            has_points="points" in members,
            lanes=min(max(_BATCH_WORDS // self.engine.size, 256), 16384),
        )

    @cached_property
    def rules(self) -> Rules:
        with self.setting_up():
            return rules_in(self.file, self.source, self.class_name)(**self.arguments)

    @cached_property
    def members(self) -> dict[str, Any]:
        return members_of(type(self.rules), self.source.name)

    @cached_property
    def engine(self) -> Engine:
        from .engine import Engine

        functions = compiled_functions(self.file, type(self.rules))
        for function in functions:  # else a slip past the end of a state would change the next
            if function.targetoptions.get("boundscheck") is None:
                function.targetoptions["boundscheck"] = True
        with self.setting_up():
            values = values_of(self.rules, functions)
        return Engine(self.rules, self.members, values)

    @cached_property
    def positions(self) -> Any:
        from .position import CustomPositions

        return CustomPositions(self.engine)

    @cached_property
    def searched(self) -> Any:
        from ...jit.users.user_functions import refusal
        from .search_position import FramePositions
        from .survey import imagines_what_it_sees

        if self.has_secrets and "imagine" not in self.members:
            raise InputError(
                f"{self.name} has secrets, so a search must guess at them: give it "
                "@njit imagine(self, state, seat, chance), or play it without searchers."
            )
        if self.has_secrets and not imagines_what_it_sees(self.engine):
            fault = "changes what the seat can see: fill in only what hide has blanked"
            raise refusal(self.members["imagine"], fault)
        return FramePositions.of(self.engine)

    @property
    def has_secrets(self) -> bool:
        return "hide" in self.members

    @property
    def has_dice(self) -> bool:
        return bool(self.members["apply"].py_func.__code__.co_argcount == 4)

    def start(self, deals: Deals) -> CustomBatch:
        from .batch import CustomBatch

        return CustomBatch(self.engine, deals, self.opening)

    def guarded(self, policy: Callable[[Any], None]) -> Callable[[Any], None]:
        def guarded_policy(turn: Any) -> None:
            try:
                policy(turn)
            except Exception as error:
                raise self.engine.fault(error) from None

        return guarded_policy

    def call_plain(self, name: str, argument: Any) -> str:
        """`show` or `move_name`."""
        from ...user_code import running

        with running(self.source.name, name):
            return str(self.members[name](self.rules, argument))

    @property
    def variety(self) -> str:
        if self.opening:
            return "give it a longer opening"
        own = "opening" in self.arguments
        return "use `chance` in the game's start" if own else "give it openings, such as opening=4"

    def dealt(self, deals: Deals) -> Array:
        if self.has_dice:
            return super().dealt(deals)
        return self.start(deals).frames[:, self.engine.state_at :]

    def most_points(self) -> float:
        from .survey import survey

        return 2 * float(abs(survey(self.engine, _SURVEYED).leads).max())

    def doubts(self) -> tuple[str, ...]:
        return tuple(passed_over(self.file, type(self.rules)))
