"""What the game objects share: taking turns, asking a person, and calling a bot."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ...kernels.errors import InputError

MOST_IDLE_MOVES = 100

Makers = Mapping[str, Callable[[], Any]]  # for the parameters that are filled in, by name


class TurnTaking(ABC):
    """A game in which each seat has a bot, or else a person at the keyboard."""

    _bots: list[Callable[[], Any] | None]  # by seat: each gives its next move
    _idle = 0  # moves in a row that changed nothing

    @property
    @abstractmethod
    def game_finished(self) -> bool: ...

    @abstractmethod
    def make_move(self, move: Any) -> Any:
        """Makes a move for the seat whose turn it is. An illegal one raises `ValueError`."""

    def do_turn(self) -> None:
        """Asks the seat to move for one move, and makes it."""
        self._check_unfinished()
        bot = self._bots[self._seat]
        if bot is None:
            self._ask_person()
        else:
            self.make_move(bot())
            if self._idle >= MOST_IDLE_MOVES:
                raise InputError(f"The bot made {self._idle} moves in a row that changed nothing.")
        if self.game_finished and None in self._bots:
            print(f"\n{self}\n{self._ending()}")

    def _play_out(self) -> None:
        while not self.game_finished:
            self.do_turn()

    def _check_unfinished(self) -> None:
        if self.game_finished:
            raise InputError("The game is over: start a new one.")

    def _ask_person(self) -> None:
        print(f"\n{self}")
        while True:
            try:
                self.make_move(self._read(input(self._prompt()).strip()))
            except InputError as mistake:
                print(mistake)
            else:
                return

    @property
    def _seat(self) -> int:
        return 0

    @abstractmethod
    def _prompt(self) -> str: ...

    @abstractmethod
    def _read(self, typed: str) -> Any:
        """The move that a person means, or an `InputError`."""

    @abstractmethod
    def _ending(self) -> str: ...


class Method(NamedTuple):
    """The function of a bot that gives its moves."""

    name: str
    call: Callable[..., Any]
    parameters: tuple[str, ...]  # the positional ones that are not filled in
    required: int  # how many of those have no default
    instance: Any


def method_of(player: Any, names: tuple[str, ...], makers: Makers) -> Method:
    """Of a function, an object or a class, made ready for a new game."""
    if isinstance(player, type):
        player = _bind(player, makers).call()
    name = next((name for name in names if callable(getattr(player, name, None))), None)
    if name is None and not callable(player):
        raise InputError(
            f"{player!r} is not a bot: give a function, or a class or an object with {names[0]}()."
        )
    if hasattr(player, "new_game"):
        _bind(player.new_game, makers).call()
    if name is None:
        return _bind(player, makers)
    return _bind(getattr(player, name), makers)._replace(name=name, instance=player)


def _bind(function: Callable[..., Any], makers: Makers) -> Method:
    declared = inspect.signature(function).parameters.values()
    filled = {p.name: makers[p.name]() for p in declared if p.name in makers}
    positional = [p for p in declared if p.kind <= p.POSITIONAL_OR_KEYWORD]
    free = [p for p in positional if p.name not in filled]
    names = tuple(p.name for p in free)

    def call(*arguments: Any) -> Any:
        return function(**dict(zip(names, arguments, strict=False)), **filled)

    required = sum(p.default is p.empty for p in free)
    name = getattr(function, "__name__", "")
    return Method(name, call if filled else function, names, required, None)


def read_choice(typed: str, choices: list[int], what: str) -> int:
    """People count from 1, and code from 0."""
    shown = [str(choice + 1) for choice in choices]
    if typed not in shown:
        raise InputError(f"{typed[:40]!r} is not a free {what}: choose from {', '.join(shown)}.")
    return int(typed) - 1
