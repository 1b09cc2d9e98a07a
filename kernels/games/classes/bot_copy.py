"""A bot's copy of a plain game: the user's own class, with the members of a compiled position.

Its class is a subclass of the same name that adds no attribute. Who is to move, who moved last and
whether it may look ahead are told by which such subclass it has, so any way of copying keeps them.
"""

import itertools
import random
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from ..objects.state import MUST_IMAGINE, result_for
from .members import Members
from .stage import Stage
from .values import are_simple, in_order, place_among

_numbers = itertools.count()


class _Computed:
    """A property that gives way to an instance's attribute of the same name."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __get__(self, game: Any, owner: type) -> Any:
        return self if game is None else self._function(game)


class _MovesInOrder(set[Any]):
    """A set of text has another order in each process."""

    def __iter__(self) -> Iterator[Any]:
        return iter(in_order(super().__iter__())[0])


class BotCopies:
    def __init__(self, stage: Stage, members: Members, taken: Collection[str]) -> None:
        """`taken` are the names of an instance's own attributes."""
        self._stage, self._members, self._taken = stage, members, taken
        self._classes: dict[tuple[int, int, bool], type] = {}

    def dressed(self, game: Any, seat: int, mover: int, looks_ahead: bool) -> Any:
        with suppress(TypeError):  # a class that allows no subclass goes without
            if (key := (seat, mover, looks_ahead)) not in self._classes:
                self._classes[key] = self._subclass(*key)
            object.__setattr__(game, "__class__", self._classes[key])
        return game

    def _subclass(self, seat: int, mover: int, looks_ahead: bool) -> type:
        stage, members, dressed = self._stage, self._members, self.dressed
        base: Any = members.kind

        def to_move(game: Any) -> int:
            return members.seat_in(game, seat)

        def copied(game: Any, looks_ahead: bool) -> Any:
            return dressed(
                stage.copy_of(game, members, random.getrandbits), seat, mover, looks_ahead
            )

        def legal_moves(game: Any, *given: Any, **named: Any) -> Any:
            moves = base.legal_moves(game, *given, **named)
            return _MovesInOrder(moves) if type(moves) is set else moves

        def play(game: Any, *given: Any, **named: Any) -> Any:
            moving = to_move(game)
            answer = base.play(game, *given, **named)
            dressed(game, (moving + 1) % members.players, moving, looks_ahead)
            return answer

        def clone(game: Any) -> Any:
            return copied(game, looks_ahead)

        def after(game: Any, move: Any) -> Any:
            if not looks_ahead:
                raise ValueError(MUST_IMAGINE)
            following = clone(game)
            if not are_simple([move]):  # it may hold a piece of the game that it came from
                moves, values = in_order(following.legal_moves())
                move = move if (place := place_among(moves, values, move)) is None else moves[place]
            following.play(move)
            return following

        def imagined(game: Any) -> Any:
            if members.has_secrets and not members.has_imagine:
                raise ValueError(f"{members.title} has no imagine(self, seat): write one")
            copy = copied(game, True)
            if members.has_imagine:
                copy.imagine(to_move(game))
            return copy

        def result(game: Any) -> int:
            return result_for(mover, members.look_at(game)[0])

        offered = {
            "after": after,
            "imagined": imagined,
            "clone": clone,
            "result": _Computed(result),
            "seat": _Computed(to_move),
        }
        own = {k: v for k, v in offered.items() if not (hasattr(base, k) or k in self._taken)}
        own |= {"play": play, "legal_moves": legal_moves} | (
            {"clone": clone} if members.has_clone else {}
        )
        home = ModuleType(f"playout_bot_copy_{next(_numbers)}")  # where pickle will look for it
        made = type(base)(
            base.__name__, (base,), {"__slots__": (), "__module__": home.__name__, **own}
        )
        setattr(home, base.__name__, made)
        sys.modules[home.__name__] = home
        return made
