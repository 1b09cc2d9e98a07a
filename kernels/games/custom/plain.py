"""A user's game as a plain Python bot sees it: its parameters, and a position's members."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, Self

import numpy as np

from ...game import Array
from ...jit.compiling import in_place_kernel
from ...jit.intrinsics import start_of
from ...position import new_chance
from ...whole_numbers import as_flags, as_index
from .engine import Engine
from .frames import (
    ADVANCE,
    HIDE,
    IMAGINE,
    LEGAL,
    POINTS,
    RESULT,
    SEAT,
    TURN,
    WHOLE_POINTS,
    ask,
    is_legal,
)
from .position import NO_IMAGINE, NOT_IMAGINED, NOT_LEGAL


class PlainPosition:
    """The second base of a named tuple of the parameters, whose names therefore come first."""

    _engine: Engine
    _frame: Array
    _key: Array  # one item, which each draw moves on
    _is_hidden: bool

    @staticmethod
    def of(engine: Engine) -> PlainPosition:
        """It is at no position until `_point_at`."""
        position: Any = tuple.__new__(_class_for(engine.record.__class__), engine.record)
        position._engine = engine
        return position

    def _point_at(self, frame: Array, key: Array, is_hidden: bool) -> Self:
        self._frame, self._key, self._is_hidden = frame, key, is_hidden
        return self

    def _another(self, is_hidden: bool = False) -> Any:
        return PlainPosition.of(self._engine)._point_at(self._frame.copy(), self._key, is_hidden)

    def __copy__(self) -> Any:
        return self._another(self._is_hidden)

    def __deepcopy__(self, memo: Any) -> Any:
        return self._another(self._is_hidden)

    @property
    def game(self) -> Any:
        return self._engine.record

    def _state(self) -> list[int]:
        return self._frame[self._engine.state_at :].tolist()

    def _legal(self) -> list[int]:
        return legal_in(self._engine, self._frame)

    state, legal_moves = property(_state), _legal

    @property
    def seat(self) -> int:
        return self._frame.item(SEAT)

    @property
    def result(self) -> int:
        return self._frame.item(RESULT)

    @property
    def turn(self) -> int:
        return self._frame.item(TURN)

    def random(self, n: int) -> int:
        return _random(self._key, self._frame.item(TURN), n)

    def random_move(self, moves: Sequence[int]) -> int:
        return sorted(moves)[PlainPosition.random(self, len(moves))] if len(moves) else -1

    def points(self, seat: int) -> float:
        engine = self._engine
        if "points" not in engine.members:
            return 0
        points = engine.call(_ask, POINTS, self._frame, seat, self._key)
        return points if engine.table[WHOLE_POINTS] else np.int64(points).view(np.float64).item()

    def after(self, move: int) -> Any:
        if self._is_hidden:
            raise ValueError(NOT_IMAGINED)
        child, number = (
            self._another(),
            as_index(int(move) if isinstance(move, bool) else move, 2**31),
        )
        if not self._engine.call(_move, child._frame, number, self._key):
            raise ValueError(NOT_LEGAL)
        return child

    def imagined(self) -> Any:
        engine, other, seat = self._engine, self._another(), self._frame.item(SEAT)
        if "hide" in engine.members:
            if "imagine" not in engine.members:
                raise ValueError(NO_IMAGINE)
            for what in (HIDE, IMAGINE)[self._is_hidden :]:
                engine.call(_ask, what, other._frame, seat, self._key)
        return other


def legal_in(engine: Engine, frame: Array) -> list[int]:
    words = frame[None, LEGAL : engine.state_at]
    return np.flatnonzero(as_flags(words, engine.rules.move_count)).tolist()


@cache
def _class_for(record: type) -> Any:
    return type(f"{record.__name__}_at", (record, PlainPosition), {})


@in_place_kernel
def _ask(rules: Array, what: int, frame: Array, number: int, key: Array) -> int:
    return ask(start_of(rules), what, start_of(frame), number, start_of(key))


@in_place_kernel
def _move(rules: Array, frame: Array, move: int, key: Array) -> bool:
    if not is_legal(start_of(rules), start_of(frame), move):
        return False
    ask(start_of(rules), ADVANCE, start_of(frame), move, start_of(key))
    return True


@in_place_kernel
def _random(key: Array, turn: int, n: int) -> int:
    return new_chance((start_of(key), turn)).random(n)
