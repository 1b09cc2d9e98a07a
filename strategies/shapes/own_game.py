"""Bots of the board games that take an object of their own game class.

A new one is made for each move, and told of the moves so far through its own method.
"""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...kernels.games.boards.plain import PlainBoard
from ..bots.matching import method_parameters, parameters_of, required
from ..bots.roles import Outline, cast, role_of
from ..bots.shape import Bot, Reading, Style, choices
from ._answers import Answer, BoardReading
from ._board_roles import BUILT, ROLES

_ROLES = {"setting": ROLES["setting"], "game": f"game env {ROLES['board']}", **BUILT}
_MOVING = re.compile(
    r"(?i)(make|do|play|apply|perform|take)?_?(move|action|turn|step)|"
    r"play|push|(drop|place|insert|add|put|play)_?(piece|token|disc|coin|mark|stone|chip)?"
)
_NAMINGS: dict[str, Callable[[int, int], tuple[Any, ...]]] = {
    "moves-from-0": lambda move, columns: (move,),
    "moves-from-1": lambda move, columns: (move + 1,),
    "moves-as-pairs": lambda move, columns: (divmod(move, columns),),
    "moves-as-two": divmod,
}
_MARKS = {"1/2": (1, 2), "X/O": ("X", "O"), "1/-1": (1, -1), "x/o": ("x", "o"), "0/1": (0, 1)}


@dataclass(frozen=True)
class OnOwnGame(BoardReading):
    kind: type
    method: str
    naming: str
    marks: str  # empty if nothing takes a player
    takes_player: bool  # the method does

    @property
    def tags(self) -> tuple[str, ...]:
        own = f"{self.kind.__name__}.{self.method}", self.naming, self.marks
        return "own-game", *filter(None, own), *(self.way.tags if self.way else ())

    @property
    def usage(self) -> str:  # type: ignore[override]
        answer = f" that {self.way.in_words}" if self.way else ""
        return f"a bot on its own {self.kind.__name__} (moved by {self.method}){answer}"

    @property
    def needs_proof(self) -> bool:
        return bool(self.marks)

    def for_class(self, plain: PlainBoard, seat: int) -> dict[str, Any]:
        return self.built.values(lambda role: self._value(role, plain, seat))

    def question(self, bot: Bot, seat: int) -> Callable[[PlainBoard], Answer]:
        def ask(plain: PlainBoard) -> Answer:
            return Answer(bot.call(**self.called.values(lambda r: self._value(r, plain, seat))))

        return ask

    def _value(self, role: str, plain: PlainBoard, seat: int) -> Any:
        if role in ("rows", "columns"):
            return getattr(self.grid, role)
        if role != "game":
            return _MARKS[self.marks][seat ^ (role == "opponent")]
        game = self.kind()
        move_in = getattr(game, self.method)
        for number, move in enumerate(plain.moves):
            player = [_MARKS[self.marks][number % 2]] if self.takes_player else []
            move_in(*_NAMINGS[self.naming](move, self.grid.columns), *player)
        if not any(_shows(value, plain) for value in vars(game).values()):
            raise ValueError(f"{self.kind.__name__}.{self.method} did not build the position")
        return game


class OwnGames(Style):
    games = ("boards",)
    usage = "a function of its own game object"

    def readings(self, bot: Outline, plain: Any, asked: Collection[str]) -> Iterator[Reading]:
        called, built = cast(bot.call, _ROLES, ["game"]), cast(bot.build, BUILT)
        roles = [*called.roles.values(), *built.roles.values()]
        if roles.count("game") != 1:
            return
        for kind, method, names in _ways_to_move(bot):
            takes_player = len(names) > 1 and role_of(names[-1], BUILT) == "player"
            count = len(names) - takes_player
            namings = list(_NAMINGS)[: 2 if plain.grid.gravity else None]
            is_told = takes_player or {"player", "opponent"} & set(roles)
            marks = [tag for tag, _ in choices(_MARKS, asked)] if is_told else [""]
            for (naming, name), mark in itertools.product(choices(_NAMINGS, asked, namings), marks):
                if len(name(0, 1)) == count:
                    parts = kind, method, naming, mark, takes_player
                    yield OnOwnGame(plain.grid.without_steal, called, built, *parts)


def _ways_to_move(bot: Outline) -> Iterator[tuple[type, str, list[str]]]:
    """Of the classes that need no argument."""
    for kind in bot.classes:
        if kind is not bot.owner and not required(parameters_of(kind)):
            for method in filter(_MOVING.fullmatch, dir(kind)):
                if callable(getattr(kind, method)):
                    yield kind, method, required(method_parameters(kind, method))


def _shows(value: Any, plain: PlainBoard) -> bool:
    """Whether it is a grid with as many stones of each player as the position has."""
    with suppress(ValueError, TypeError):
        if isinstance(value, list | np.ndarray):
            cells = np.array(value, object).ravel().tolist()
            counts = sorted(Counter(cells).values())
            return counts == sorted(Counter(plain.cells).values())
    return False


STYLES = [OwnGames()]
