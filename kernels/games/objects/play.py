"""One game in play, and a batch of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

import numpy as np

from ...errors import InputError
from ...game import DRAWN, ILLEGAL, LIVE, Array, Batch
from ...plain_game import IllegalMove, RefereedGame
from .luck import Luck, key_for
from .state import State

T = TypeVar("T")

_MOST_OPENINGS_DRAWN = 1000


class Playable(Protocol):
    """What this module needs of an `ObjectGame`, which explains it."""

    name: ClassVar[str]
    players: ClassVar[int]
    has_points: ClassVar[bool]

    @property
    def opening(self) -> int: ...

    @property
    def most_turns(self) -> int: ...

    def new_state(self, luck: Luck) -> State: ...

    def running(self, luck: Luck, state: State | None = None) -> AbstractContextManager[Any]: ...


class Code(NamedTuple):
    """A move by its stored number. A bot's answer is the move itself."""

    number: int


class Play(RefereedGame):
    """Its dice follow from the deal's key and the turn, and from nothing that anyone else draws."""

    def __init__(self, game: Playable, key: int) -> None:
        self.game = game
        self._fault: InputError | None = None
        for attempt in range(_MOST_OPENINGS_DRAWN):
            if self._open(key_for(key, attempt)):
                return
        raise InputError(
            f"{game.name}: opening={game.opening} ends the game before anyone has moved, in "
            f"{_MOST_OPENINGS_DRAWN:,} tries: use a shorter one."
        )

    def _open(self, key: int) -> bool:
        self._key = key
        self._chosen: int | None = None  # the place of a move that is yet to be made
        self.moves: list[int] = []
        self.seats: list[int] = []  # who made each
        self.opening: list[str] = []  # in words
        with self.game.running(luck := Luck(key, "deal")):
            self._state = self.game.new_state(luck)
        for turn in range(self.game.opening):
            if self.game_finished:
                return False
            place = key_for(key, "opening", turn) % len(self.state.moves)
            self.opening.append(self.move_text(place))
            self._choose(place)
        return not (self.opening and self.game_finished)

    @property
    def state(self) -> State:
        """A move is made only now, so that the rules never run on its bot's clock or account."""
        if self._fault:
            raise self._fault
        if (place := self._chosen) is not None:
            self._chosen = None
            self._run("move", lambda state, luck: state.play(place, luck))
        return self._state

    @property
    def status(self) -> int:
        status = self.state.status
        return DRAWN if status == LIVE and len(self.moves) >= self.game.most_turns else status

    @property
    def seat_to_move(self) -> int:
        return self.state.seat

    @property
    def game_finished(self) -> bool:
        return self.status != LIVE

    def make_move(self, move: Any) -> None:
        place = self.place_of(move.number) if type(move) is Code else self.state.place_of(move)
        if place is None or self.game_finished:
            raise IllegalMove("That is not a legal move.", move)
        self._choose(place)

    def place_of(self, code: int) -> int | None:
        codes = self.state.codes()
        return codes.index(code) if code in codes else None

    def _choose(self, place: int) -> None:
        self.seats.append(self._state.seat)
        self.moves.append(self._state.codes()[place])
        self._chosen = place

    def columns(self) -> dict[str, float]:
        points = self.look(lambda state, _: state.points()) if self.game.has_points else ()
        return dict(zip(("points", "opponent_points"), points, strict=False))

    def move_text(self, place: int) -> str:
        return self.look(lambda state, _: state.move_text(place))

    def look(self, function: Callable[[State, Luck], T]) -> T:
        """Runs the game's code for an onlooker or a bot, with luck that is no move's."""
        self.state  # noqa: B018  (makes the last move)
        return self._run("look", function)

    def _run(self, purpose: str, function: Callable[[State, Luck], T]) -> T:
        luck = Luck(self._key, purpose, len(self.moves))
        try:
            with self.game.running(luck, self._state):
                return function(self._state, luck)
        except InputError as fault:
            self._fault = fault  # if a bot's guard takes it for the bot's, it is raised again
            raise


class PlayBatch(Batch[Sequence[Play]]):
    """Only built-in strategies get its view, and they look through `State.imagined`."""

    seats: Array

    def __init__(self, game: Playable, keys: Sequence[int]) -> None:
        self._game, self.plays = game, [Play(game, key) for key in keys]
        self.status = np.array([play.status for play in self.plays], np.int8)
        self.seats = np.array([play.seat_to_move for play in self.plays], np.int8)
        if game.opening and keys:
            self.turn = game.opening
            self.opening = np.array([play.moves for play in self.plays], np.int32)

    def view(self) -> Sequence[Play]:
        return self.plays

    def step(self, moves: Array) -> int:
        for lane in np.flatnonzero(self.status == LIVE).tolist():
            play = self.plays[lane]
            try:
                play.make_move(Code(moves.item(lane)))
            except IllegalMove:
                self.status[lane] = ILLEGAL + play.seat_to_move
            else:
                self.status[lane], self.seats[lane] = play.status, play.seat_to_move
        return len(self.status) - int(np.count_nonzero(self.status))

    def columns(self) -> dict[str, Array]:
        rows = [play.columns() for play in self.plays]
        names = ("points", "opponent_points")[: self._game.players * self._game.has_points]
        points = {name: np.array([row[name] for row in rows], np.float64) for name in names}
        return {"turns": np.array([len(play.moves) for play in self.plays], np.int16), **points}
