"""`open_spiel(name=...)`."""

from __future__ import annotations

import math
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import MISSING, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ...errors import InputError
from ...game import LIVE
from ...parameters import Parameter, parameter, user_path
from ...spec import Spec
from ..objects.luck import Luck
from ..objects.object_game import MOST_TURNS, ObjectGame, check_players
from ..objects.state import State
from ..user_files.file_game import OPENING
from . import library
from .state import Nature, SpielState

_NAME = Parameter(
    "name",
    str,
    False,
    MISSING,
    "OpenSpiel's name for it, such as go; its own parameters may follow",
)
_FILE = "filename"  # the parameter by which a game reads its rules
_UNDECLARED_SECRETS = ("python_hangman",)  # its state holds the word
_TRIED_MOVES, _TRIED_DEALS = 12, 3


class OpenSpiel(ObjectGame):
    """Any of OpenSpiel's turn-taking games for one or two players. Its returns are the points."""

    values: Any = parameter(help="its `name` and OpenSpiel's parameters, as pairs")
    opening: int = parameter(default=0, help=OPENING.help, low=0)
    most_turns: int = parameter(default=32767, help=MOST_TURNS.help, low=1, high=32767)  # type: ignore[misc]

    families: ClassVar = "open_spiel", "objects"
    has_points: ClassVar = True

    if TYPE_CHECKING:
        nature: ClassVar[Nature]

    @classmethod
    def listed_parameters(cls) -> list[Parameter]:
        return [_NAME, OPENING, replace(MOST_TURNS, default=MOST_TURNS.high)]

    @classmethod
    def from_spec(cls, spec: Spec) -> Self:
        given = dict(spec.arguments)
        if "name" not in given:
            raise InputError("open_spiel needs a game's name: write open_spiel(name=othello).")
        ours = {name: given.pop(name) for name in ("opening", "most_turns") if name in given}
        for name, value in given.items():
            if not isinstance(value, str | int | float):
                raise InputError(f"open_spiel: {name} must be a number or text, not {value!r}.")
        if _FILE in given:
            given[_FILE] = spec.folder / user_path(str(given[_FILE]))
        given["name"] = str(given["name"])  # one game is called 2048
        return cls(values=tuple(given.items()), **ours)

    def check(self) -> None:
        title, kinds = self._parameters["name"], library.pyspiel().GameType
        if (file := self.files().get(_FILE)) and not file.is_file():
            raise InputError(f"There is no file {file}: check the path.")
        with library.refusing(f"OpenSpiel cannot load {title}", "check its parameters"):
            kind, players = self.theirs.get_type(), self.theirs.num_players()
        if kind.dynamics == kinds.Dynamics.MEAN_FIELD:
            raise InputError(
                f"{title} is a mean-field game: choose one in which players take turns."
            )
        may_be_fewer = kind.min_num_players <= 2 and "players" in kind.parameter_specification
        check_players(title, players, "give it players=2" if may_be_fewer else "choose another")
        if kind.dynamics != kinds.Dynamics.SEQUENTIAL:
            raise InputError(
                f"In {title} the players move at once: to have them take turns, write "
                f"open_spiel(name=turn_based_simultaneous_game, game={title})."
            )
        with library.refusing(
            f"OpenSpiel cannot play {title}", "check its parameters, or choose another"
        ):
            vars(self).update(
                players=players,
                has_chance=kind.chance_mode != kinds.ChanceMode.DETERMINISTIC,
                is_shared=players == 2 and kind.utility == kinds.Utility.IDENTICAL,
                nature=self._examine(kind, kinds),
            )
        vars(self)["has_secret_moves"] = self.nature.has_secrets and not self.nature.deals_again

    def _examine(self, kind: Any, kinds: Any) -> Nature:
        """By a few moves, which also bring out parameters that it cannot play with."""
        has_secrets = kind.information != kinds.Information.PERFECT_INFORMATION
        has_secrets |= kind.short_name in _UNDECLARED_SECRETS
        is_sampled = kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC
        rolls_itself = is_sampled and library.seeded(self._parameters, 1) != library.seeded(
            self._parameters, 2
        )
        deals_again, history_tells, luck = has_secrets and not rolls_itself, False, Luck(0)
        for _ in range(1 if rolls_itself else _TRIED_DEALS):
            state = SpielState(self.theirs.new_initial_state(), Nature(), luck)
            for _ in range(1 if rolls_itself else _TRIED_MOVES):
                if state.status != LIVE:
                    break
                if deals_again and (again := _dealt_again(state, luck)) is not None:
                    is_same = again.history() == state.theirs.history()
                    history_tells |= is_same and str(again) != str(state.theirs)
                else:
                    deals_again = False
                state.play_out(1, luck)
        return Nature(has_secrets, deals_again, deals_again and history_tells, rolls_itself)

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        given = {k: str(v.absolute()) if isinstance(v, Path) else v for k, v in self.values}
        return library.checked(library.read_game_string(given.pop("name")) | given)

    @cached_property
    def theirs(self) -> Any:
        """OpenSpiel's game."""
        return library.load(self._parameters)

    def settings(self) -> dict[str, Any]:
        return {**dict(self.values), "opening": self.opening, "most_turns": self.most_turns}

    def with_files(self, files: dict[str, Path]) -> Self:
        moved = copy(self)
        vars(moved)["values"] = tuple((name, files.get(name, value)) for name, value in self.values)
        return moved

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("theirs", "_parameters")}

    def new_state(self, luck: Luck) -> SpielState:
        if not self.nature.rolls_itself:
            return SpielState(self.theirs.new_initial_state(), self.nature, luck)
        twin = partial(library.load, library.seeded(self._parameters, luck.key))
        return SpielState(twin().new_initial_state(), self.nature, luck, twin)

    def running(self, luck: Luck, state: State | None = None) -> AbstractContextManager[Any]:
        return _Running(self._parameters["name"])

    def why_not_searched(self) -> str | None:
        title, fix = self._parameters["name"], "use random, or a bot of your own"
        if self.nature.rolls_itself:
            return f"{title} keeps its dice inside the game, where a search would see them: {fix}"
        if self.nature.has_secrets and not self.nature.deals_again:
            return f"OpenSpiel cannot deal the secrets of {title} again, for a search: {fix}"
        return None

    def most_points(self) -> float:
        most = max(abs(self.theirs.min_utility()), abs(self.theirs.max_utility()))
        return most if 0 < most < math.inf else super().most_points()

    def notes(self) -> tuple[str, ...]:
        title, nature, notes = self._parameters["name"], self.nature, []
        if self.players == 1:
            notes.append("A return above 0 counts as a win, and one below 0 as a loss.")
        elif self.is_shared:
            notes.append("Both players get one return, so every game is a draw: read the points.")
        elif self.theirs.utility_sum() is None:
            notes.append("The higher return counts as the win.")
        if nature.rolls_itself:
            notes.append(f"A user's bot could see the whole deal and the coming dice of {title}.")
        elif nature.has_secrets and not nature.deals_again:
            notes.append(
                f"OpenSpiel cannot deal the secrets of {title} again, so a user's bot could see "
                "the whole deal."
            )
        elif nature.history_tells:
            notes.append(f"A user's bot could read the true deal from the history of {title}.")
        return tuple(notes)


def _dealt_again(state: SpielState, luck: Luck) -> Any:
    try:
        again = state.theirs.resample_from_infostate(state.seat, luck.stream.random)
    except Exception:
        return None
    return again if again is not None and again.legal_actions() == state.moves else None


class _Running:
    def __init__(self, title: str) -> None:
        self._title = title

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        if isinstance(error, Exception) and not isinstance(error, InputError):
            raise InputError(
                f"OpenSpiel failed in a game of {self._title} ({library.said(error)}): "
                "check its parameters, or choose another."
            ) from None
