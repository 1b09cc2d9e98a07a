"""A user's game as the searchers see it: one type for all games, so they are compiled once.

A position's child lies in the next frame of one array, and so lasts until its parent has another.
That array's first two frames are for a set of best moves, and for a hidden copy.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...chance import draw
from ...game import Array
from ...jit.compiling import inlined
from ...jit.constants import Span
from ...jit.intrinsics import MOST_FRAMES, start_of
from ...jit.pointers import further, recast
from ...jit.records import Record
from ...position import PLAY_ON, AnyPosition, Chance, Positions
from .engine import Engine
from .frames import (
    ADVANCE,
    COUNT,
    EVALUATE,
    HIDE,
    IMAGINE,
    LEGAL,
    MOVER,
    RESULT,
    ROLLS,
    SEAT,
    SIZE,
    STATE,
    TURN,
    ask,
    copy_frame,
    frame_at,
    lead_of,
    member_from,
    nth_member,
)
from .frames import worth as _worth
from .survey import survey

_SURVEYED = 200  # games
_UNPRUNED = 0.7  # with no order of moves, alpha-beta visits about this power of a tree's leaves
_FINEST, _LARGEST = 2.0**-20, 2.0**36  # of evaluations


class FramePosition(AnyPosition):
    fields: ClassVar[Any] = *Chance.fields, "_table", "_frame", "_room"


class FrameMoves(Record):
    """The members of a set of bits from `_least` on."""

    fields: ClassVar[Any] = "_words", "_count", "_least"


_new, _new_moves = FramePosition.maker(), FrameMoves.maker()


@dataclass(frozen=True)
class FramePositions(Positions):
    engine: Any = field(default=None, repr=False)  # kernels do not see it

    has_identities: ClassVar = False

    @staticmethod
    def of(engine: Engine) -> FramePositions:
        return FramePositions(Span(engine.rules.move_count), engine)

    @cached_property
    def _numba_type_(self) -> Any:
        return FramePositions(Span(0))._numba_type_ if self.engine else super()._numba_type_

    @staticmethod
    @inlined
    def at(span: Any, arrays: Any, lane: int, key: Any, turn: int) -> Any:
        table, frames, room = start_of(arrays[0]), start_of(arrays[1]), start_of(arrays[2])
        frame = copy_frame(table, frame_at(frames, table, lane), frame_at(room, table, 2))
        return _new((key, turn, table, frame, room))

    def arrays(self, view: Any) -> tuple[Any, ...]:
        room = np.empty((MOST_FRAMES + 5, self.engine.size), np.int64)
        return self.engine.table, view.frames, room

    @property
    def most_turns(self) -> int:
        return self.engine.rules.most_turns

    @property
    def move_order(self) -> Array:
        return np.empty(0, np.int64)

    @property
    def is_uncertain(self) -> bool:
        return bool(self.engine.table[HIDE] or self.engine.table[ROLLS])

    def leaves(self, depth: int) -> float:
        """In the bushiest stretch of the game, going by random play."""
        logs = np.log(np.maximum(self._choices, 1)).cumsum(axis=1) * _UNPRUNED
        stretches = logs[:, depth - 1 :] - np.pad(logs, ((0, 0), (1, 0)))[:, : -depth or None]
        is_cut_off = depth == MOST_FRAMES - 1 and self._choices[:, -1].any()
        return np.inf if is_cut_off else np.exp(stretches.clip(max=200)).mean(axis=0).max()

    @cached_property
    def _choices(self) -> Array:
        return survey(self.engine, _SURVEYED).choices


FrameMoves.operator(len)(lambda moves: moves._count)
FrameMoves.operator(bool)(lambda moves: moves._count > 0)
FrameMoves.operator(operator.not_)(lambda moves: moves._count == 0)


@FrameMoves.method
def nth(moves: Any, n: int) -> int:
    """Of a whole set."""
    return nth_member(moves._words, n) if moves._count else -1


@FrameMoves.method
def split(moves: Any) -> tuple[int, Any]:
    move = member_from(moves._words, moves._least)
    return move, _new_moves((moves._words, moves._count - 1, move + 1))


@FrameMoves.method
def take(moves: Any, order: Array, place: int) -> tuple[int, int, Any]:
    move, rest = moves.split()
    return move, place, rest


@FrameMoves.method
def emptied(moves: Any) -> Any:
    return _new_moves((moves._words, 0, 0))


@FrameMoves.method
def adding(moves: Any, move: int) -> Any:
    """A new member of the set that `no_moves` gave last."""
    moves._words[move >> 6] |= 1 << (move & 63)
    return _new_moves((moves._words, moves._count + 1, 0))


@FramePosition.attribute
def seat(position: Any) -> int:
    return position._frame[SEAT]


@FramePosition.attribute
def mover(position: Any) -> int:
    return position._frame[MOVER]


@FramePosition.attribute
def goes_again(position: Any) -> bool:
    return position._frame[SEAT] == position._frame[MOVER]


@FramePosition.attribute
def is_over(position: Any) -> bool:
    return position._frame[RESULT] != PLAY_ON


@FramePosition.attribute
def is_uncertain(position: Any) -> bool:
    return position._table[HIDE] != 0 or position._table[ROLLS] != 0


@FramePosition.attribute
def is_board(position: Any) -> bool:
    return False


@FramePosition.method
def worth(position: Any, seat: int) -> int:
    return _worth(position._frame, seat)


@FramePosition.method
def lead(position: Any, seat: int) -> float:
    return lead_of(position._table, position._frame, seat, position._key)


@FramePosition.method
def options(position: Any) -> Any:
    return _new_moves((further(position._frame, LEGAL), position._frame[COUNT], 0))


@FramePosition.method
def no_moves(position: Any) -> Any:
    for i in range(position._table[STATE] - LEGAL):
        position._room[i] = 0
    return _new_moves((position._room, 0, 0))


@FramePosition.method
def _copy(position: Any) -> Any:
    table, frame = position._table, position._frame
    frame = copy_frame(table, frame, frame_at(frame, table, 1))
    return _new((position._key, position._turn, table, frame, position._room))


@FramePosition.method
def moved(position: Any, move: int) -> Any:
    ask(position._table, ADVANCE, position._frame, move, position._key)
    return position


@FramePosition.method
def child(position: Any, move: int) -> Any:
    return position._copy().moved(move)


@FramePosition.method
def sampled(position: Any) -> Any:
    other = position._copy()
    if other._table[IMAGINE]:
        ask(other._table, IMAGINE, other._frame, other.seat, other._key)
    return other


@FramePosition.method
def situation(position: Any) -> np.uint64:
    table, frame = position._table, position._frame
    if table[HIDE]:
        frame = copy_frame(table, frame, frame_at(position._room, table, 1))
        ask(table, HIDE, frame, frame[SEAT], position._key)
    mixed = np.uint64(frame[TURN])
    for i in range(SEAT, table[SIZE]):
        mixed = draw(mixed, 0) ^ np.uint64(frame[i])
    return draw(mixed, 0)


@FramePosition.method
def can_win(position: Any) -> bool:
    return False


@FramePosition.method
def forced_moves(position: Any) -> Any:
    return position.options().emptied()


@FramePosition.method
def likely_move(position: Any, bits: np.uint64) -> int:
    return -1


@FramePosition.method
def evaluation(position: Any) -> int:
    table, frame, key = position._table, position._frame, position._key
    if table[EVALUATE]:
        value = recast(ask(table, EVALUATE, frame, frame[SEAT], key))
    else:
        value = lead_of(table, frame, frame[SEAT], key)
    return int(min(max(value, -_LARGEST), _LARGEST) / _FINEST)


@FramePosition.method
def winning_moves(position: Any) -> Any:
    wins, untried = position.no_moves(), position.options()
    while untried:
        move, untried = untried.split()
        if position.child(move).worth(position.seat) > 0:
            wins = wins.adding(move)
    return wins


@FramePosition.method
def blocking_moves(position: Any) -> Any:
    """Those that neither lose at once nor let the opponent win with the next move."""
    safe, untried, own = position.no_moves(), position.options(), position.seat
    while untried:
        move, untried = untried.split()
        after = position.child(move)
        is_safe = after.worth(own) >= 0
        replies = after.options().emptied() if after.goes_again else after.options()
        while replies and is_safe:
            reply, replies = replies.split()
            is_safe = after.child(reply).worth(own) >= 0
        if is_safe:
            safe = safe.adding(move)
    return safe
