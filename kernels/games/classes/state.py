"""An instance of a user's class, as a position."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Self

from ...game import LIVE
from ..objects.luck import Luck
from ..objects.state import State
from .bot_copy import BotCopies
from .members import Members
from .stage import Stage
from .values import attributes, place_among, writes


class Reading(NamedTuple):
    """How one class is played."""

    stage: Stage
    members: Members
    copies: BotCopies


class ClassState(State):
    def __init__(self, game: Any, reading: Reading, seat: int = 0, mover: int = 0) -> None:
        self.game, self._reading, self._mover = game, reading, mover
        self._has_generators: bool | None = None  # in this position
        self._settle(seat)

    def _settle(self, seat: int) -> None:
        members = self._reading.members
        self.status, self.moves, self._values = members.look_at(self.game)
        self.seat = members.seat_in(self.game, seat) if self.status == LIVE else 0

    def play(self, place: int, luck: Luck) -> None:
        self.game.play(self.moves[place])
        self._mover, self._has_generators = self.seat, None
        self._settle(self.seat + 1)

    def points(self) -> list[float]:
        members = self._reading.members
        return [members.points_in(self.game, seat) for seat in range(members.players)]

    def imagined(self, luck: Luck) -> Self:
        copy = self._seen_by(self.seat, luck)
        if self._reading.members.has_imagine:
            copy.imagine(self.seat)
        return type(self)(copy, self._reading, self.seat, self._mover)

    def for_bot(self, luck: Luck) -> Any:
        _, members, copies = self._reading
        copy = self._seen_by(self.seat, luck)
        return copies.dressed(copy, self.seat, self._mover, not members.has_secrets)

    def copy(self, luck: Luck) -> Any:
        stage, members, _ = self._reading
        if self._has_generators is None:
            self._has_generators = bool(stage.generators_in(self.game))
        new_seed = luck.stream.getrandbits if self._has_generators else None
        return stage.copy_of(self.game, members, new_seed)

    def _seen_by(self, seat: int, luck: Luck) -> Any:
        copy = self.copy(luck)
        if self._reading.members.has_hide:
            copy.hide(seat)
        return copy

    def place_of(self, answer: Any) -> int | None:
        return place_among(self.moves, self._values, answer)

    def keys(self) -> Sequence[Hashable]:
        return self._values

    def codes(self) -> Sequence[int]:
        """Whole numbers from 0 stand for themselves, and other moves go by their place."""
        are_numbers = all(type(each) is int and 0 <= each < 2**31 for each in self._values)
        return self._values if are_numbers else range(len(self.moves))

    def text(self, seat: int | None, luck: Luck) -> str:
        return _text(self.copy(luck) if seat is None else self._seen_by(seat, luck), "\n")

    def move_text(self, place: int) -> str:
        return _text(self.moves[place], ", ")


def _text(item: Any, between: str) -> str:
    """Its own, unless that would be an address."""
    kind = type(item)
    if writes(kind, "__str__") or writes(kind, "__repr__"):
        return str(item)
    named = ((name, str(value)) for name, value in attributes(item).items() if name[0] != "_")
    shown = (f"{name}: {text:.200}" for name, text in named if " at 0x" not in text)
    return between.join(shown) or kind.__name__
