"""A user's game as a compiled bot sees it. Each position that it makes has a frame of its own."""

from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from ...game import Array
from ...jit.bits import resize
from ...jit.constants import Span
from ...jit.intrinsics import start_of
from ...jit.move_sets import new_moves
from ...jit.pointers import array_at, bits_at, further, read_only
from ...jit.tracing import Bits, traced
from ...jit.users.own_self import SelfType, block_of
from ...jit.users.user_functions import merged
from ...jit.wide_moves import WIDEST_BITS, new_wide_moves
from ...position import PLAY_ON, AnyPosition, Chance
from .engine import Engine
from .frames import (
    ADVANCE,
    COUNT,
    HIDE,
    IMAGINE,
    LEGAL,
    RESULT,
    SEAT,
    SIZE,
    STATE,
    TURN,
    ask,
    frame_at,
    is_legal,
    member_from,
    points_of,
)

NOT_LEGAL = "after() was given a move that is not legal"
NOT_IMAGINED = "this game has secrets: call imagined() before after()"
NO_IMAGINE = "imagined() needs the game to have @njit imagine(self, state, seat, chance)"


class CustomPosition(AnyPosition):
    fields: ClassVar[Any] = *Chance.fields, "_span", "game", "_frame", "_is_hidden"

    @property
    def is_wide(self) -> bool:
        return bool(self.members[2].value.move_count > WIDEST_BITS)


_new = CustomPosition.maker()


class CustomPositions:
    """What `Positions` is for a built-in game, as far as bots and `random` need it."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self.span = engine, Span(engine.rules.move_count)
        self.at = _position_maker(engine.own)

    def arrays(self, view: Any) -> tuple[Array, Array]:
        return self._engine.table, view.frames


@lru_cache(maxsize=64)
def _position_maker(own: SelfType) -> Any:
    as_self = own.from_block

    @merged
    def at(span: Span, arrays: Any, lane: int, key: Any, turn: int) -> Any:
        table = start_of(arrays[0])
        frame = array_at(frame_at(start_of(arrays[1]), table, lane), table[SIZE])
        return _new((key, turn, span, as_self(table), frame, table[HIDE] != 0))

    return at


@traced
def _whole_words(span: Span, zero: int) -> Bits:
    return resize(zero, -(-span.move_count // 64) * 64)


@traced
def _as_moves(span: Span, words: Bits) -> Bits:
    return resize(words, span.moves_width)


def _legal_bits(position: Any) -> Any:
    span, words = position._span, further(start_of(position._frame), LEGAL)
    return new_moves((span, _as_moves(span, bits_at(words, _whole_words(span, 0)))))


def _legal_list(position: Any) -> Any:
    words, moves = further(start_of(position._frame), LEGAL), np.empty(position._frame[COUNT], "i8")
    for i in range(len(moves)):
        moves[i] = member_from(words, moves[i - 1] + 1 if i else 0)
    return new_wide_moves((moves,))


CustomPosition.method_by_type("legal_moves", lambda p: _legal_list if p.is_wide else _legal_bits)


@CustomPosition.attribute
def _has_moves(position: Any) -> bool:
    return position._frame[RESULT] == PLAY_ON


@CustomPosition.attribute
def state(position: Any) -> Array:
    first = block_of(position.game)[STATE]
    return read_only(position._frame[first : first + position.game.state_size])


@CustomPosition.attribute
def seat(position: Any) -> int:
    return position._frame[SEAT]


@CustomPosition.attribute
def result(position: Any) -> int:
    return position._frame[RESULT]


@CustomPosition.method
def points(position: Any, seat: int) -> float:
    return points_of(block_of(position.game), start_of(position._frame), seat, position._key)


@CustomPosition.method
def after(position: Any, move: int) -> Any:
    table, frame = block_of(position.game), position._frame.copy()
    if position._is_hidden:
        raise ValueError(NOT_IMAGINED)
    if not is_legal(table, start_of(frame), move):
        raise ValueError(NOT_LEGAL)
    ask(table, ADVANCE, start_of(frame), move, position._key)
    return _new((position._key, frame[TURN], position._span, position.game, frame, False))


@CustomPosition.method
def imagined(position: Any) -> Any:
    table, frame = block_of(position.game), position._frame.copy()
    if table[HIDE]:
        if not table[IMAGINE]:
            raise ValueError(NO_IMAGINE)
        if not position._is_hidden:
            ask(table, HIDE, start_of(frame), frame[SEAT], position._key)
        ask(table, IMAGINE, start_of(frame), frame[SEAT], position._key)
    return _new((position._key, position._turn, position._span, position.game, frame, False))
