"""A user's plain class as a `Game`."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import MISSING
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ...errors import InputError, unknown
from ...parameters import Parameter, user_path
from ...spec import Spec
from ..objects.luck import Luck
from ..objects.object_game import MOST_TURNS, ObjectGame, check_players
from ..objects.play import Play, PlayBatch
from ..objects.state import State
from ..user_files.file_game import OPENING, FileGame
from ..user_files.game_file import Code, GameFile, files_read, load_game_file
from .bot_copy import BotCopies
from .members import Members, class_in
from .stage import Stage, dice_for
from .state import ClassState, Reading
from .survey import survey
from .values import attributes

_LATE_IMPORT = re.compile(r"^[ \t]+(?:from|import)\s", re.MULTILINE)


class ClassGame(FileGame[Sequence[Play]], ObjectGame):
    """A class with `legal_moves()`, `play(move)` and `winner()`."""

    families: ClassVar = ("objects",)
    is_shared: ClassVar = False

    if TYPE_CHECKING:
        deals_differ: ClassVar[bool]
        _points_seen: ClassVar[float]
        _own_mover: ClassVar[str | None]

    @classmethod
    def in_file(cls, spec: Spec, code: Code) -> Self:
        file = load_with_dice(code)
        kind = class_in(file, spec.path, spec.attribute or None)
        name = next(name for name, value in vars(file.module).items() if value is kind)
        title, given = f"{spec.path.name}:{name}", dict(spec.arguments)
        declared = {each.name: each for each in parameters_of(kind)}
        opening = given.pop("opening", 0) if declared["opening"] is OPENING else 0
        takes_any = any(each.kind is each.VAR_KEYWORD for each in _signature(kind))
        for key in given:
            if key not in declared and not takes_any:
                raise unknown(f"{title} parameter", key, declared)
        values = {}
        for key, each in declared.items():
            if each.default is MISSING and key not in given:
                raise InputError(f"{title} needs {key}: write '{spec.name}({key}=...)'.")
            if each is not OPENING and each is not MOST_TURNS and _is_storable(each.default):
                values[key] = each.default
        values |= {key: _as_setting(title, key, value, spec.folder) for key, value in given.items()}
        return cls.of(code, name, values, opening)

    def examine(self) -> None:
        stage = self._stage
        with files_read() as read:
            with stage.running(Luck(0)):
                game = self._build()
            stage.shifts_seeds = bool(stage.generators_in(game))
            members = self._reading.members
            if members.players < 1:
                raise InputError(f"{self.name} has {members.players} players: give it 1 or 2.")
            check_players(self.name, members.players)
            found = survey(self.new_state, stage, members)
        if not isinstance(most_turns := getattr(game, "most_turns", None), int):
            most_turns = MOST_TURNS.default
        if self._ours:
            most_turns = self.arguments.get("most_turns", most_turns)
        scripts = [path for path in stage.code.values() if path.suffix == ".py"]
        imports_late = len(scripts) > 1 and any(
            _LATE_IMPORT.search(path.read_text("utf-8", "replace")) for path in scripts
        )
        stage.stays_home = imports_late or any(path.suffix != ".pyc" for path in read)
        self.declare(
            players=members.players,
            has_points=members.has_points,
            most_turns=MOST_TURNS.convert(self.name, most_turns),
            has_chance=found.has_chance,
            has_secret_moves=members.has_hide and not found.has_chance,
            deals_differ=found.deals_differ,
            _points_seen=found.most_points,
            _own_mover=found.own_mover if members.players == 2 else None,
            _staging=(stage.stays_home, stage.shifts_seeds),
        )
        Play(self, 0)  # refuses an opening that is too long

    @cached_property
    def file(self) -> GameFile:
        return load_with_dice(self.code)

    @cached_property
    def _kind(self) -> type:
        return class_in(self.file, self.source, self.class_name)

    @cached_property
    def _ours(self) -> bool:
        """Whether `most_turns` is Playout's parameter, and not the constructor's."""
        return any(each is MOST_TURNS for each in parameters_of(self._kind))

    @cached_property
    def _stage(self) -> Stage:
        stage, _ = Stage(self.file, self.code, self.name), (self.arguments, self._ours)
        stage.stays_home, stage.shifts_seeds = vars(self).get("_staging", (True, False))
        return stage

    @cached_property
    def _reading(self) -> Reading:
        with self._stage.running(Luck(0)):
            members = Members.of(game := self._build(), self.name)
        return Reading(self._stage, members, BotCopies(self._stage, members, set(attributes(game))))

    def _build(self) -> Any:
        given = {k: str(v) if isinstance(v, Path) else v for k, v in self.arguments.items()}
        if self._ours:
            given.pop("most_turns", None)
        return self._kind(**given)

    def start(self, deals: Any) -> PlayBatch:
        self._reading  # noqa: B018  (its paths are read before any bot changes the folder)
        return super().start(deals)

    def new_state(self, luck: Luck) -> ClassState:
        return ClassState(self._build(), self._reading)

    def running(self, luck: Luck, state: State | None = None) -> AbstractContextManager[Any]:
        game = state.game if isinstance(state, ClassState) else None
        return self._reading.stage.running(luck, game)

    def why_not_searched(self) -> str | None:
        members = self._reading.members
        if members.has_imagine or not (members.has_hide or self.deals_differ):
            return None
        cause = "hides things" if members.has_hide else "deals at random"
        empty = "" if members.has_hide else " (an empty one if nothing is secret)"
        return (
            f"{self.name} {cause}, and a search must not see the deal: give it a method "
            f"imagine(self, seat) that deals again what that seat cannot see{empty}"
        )

    def most_points(self) -> float:
        """An estimate, which only sets the pace of a comparison."""
        return 2 * self._points_seen or super().most_points()

    def doubts(self) -> tuple[str, ...]:
        if not self._own_mover:
            return ()
        return (
            f"{self.name} has no to_move(), so its seats alternate, but its {self._own_mover} does "
            "not: if that is whose turn it is, add to_move(self).",
        )

    def notes(self) -> tuple[str, ...]:
        members = self._reading.members
        may_have_secrets = members.has_secrets or (self.deals_differ and not members.has_imagine)
        if members.has_hide or not may_have_secrets:
            return self.doubts()
        open_deal = f"{self.name} has no hide(seat), so a user's bot could see the whole deal."
        return *self.doubts(), open_deal


def load_with_dice(code: Code) -> GameFile:
    """What a file draws as it loads is then the same in every process."""
    with suppress(OSError):  # the loader tells of that
        if dice := dice_for(code):
            return dice.loading(lambda: load_game_file(code))
    return load_game_file(code)


def parameters_of(kind: type) -> list[Parameter]:
    """Its constructor's, and then Playout's own two."""
    named = (p for p in _signature(kind) if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD))
    own = {
        p.name: Parameter(p.name, object, True, MISSING if p.default is p.empty else p.default)
        for p in named
    }
    return [*own.values(), *(each for each in (OPENING, MOST_TURNS) if each.name not in own)]


def _signature(kind: type) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(kind).parameters.values())
    except ValueError:
        return []


def _is_storable(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_storable, value))
    is_number = type(value) is float and math.isfinite(value)
    return is_number or value is None or type(value) in (bool, int, str)


def _as_setting(title: str, name: str, value: Any, folder: Path) -> Any:
    """Text that names a file is an input file. A run folder keeps tuples as lists."""

    def as_tuples(value: Any) -> Any:
        return tuple(map(as_tuples, value)) if isinstance(value, list | tuple) else value

    if not _is_storable(value := as_tuples(value)):
        raise InputError(f"{title}: {name} must be a number, text or a tuple, not {value!r}.")
    with suppress(OSError, ValueError):
        if isinstance(value, str) and (path := folder / user_path(value)).is_file():
            return path
    return value
