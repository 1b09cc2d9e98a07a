"""A *frame* is one position of a user's game, as a row of words. Its *table* says how to move it.

The table starts with the addresses of the game's compiled rules, and goes on as their `self`.
"""

from typing import Any

import numpy as np

from ...chance import below
from ...jit.bits import count_bits, lowest_member, nth_bit, resize
from ...jit.compiling import inlined
from ...jit.pointers import call_at, further, recast
from ...jit.tracing import traced
from ...position import LOSS, WIN

# A frame: the last move's result and its mover, the moves made, and how many are legal. Then, to
# tell it from other positions: the seat to move, a bit for each legal move, and the state.
RESULT, MOVER, TURN, COUNT, SEAT, LEGAL = range(6)

# A table. Each address is of a function (table, frame, number, key), or is 0.
START, SETTLE, ADVANCE, HIDE, IMAGINE, POINTS, EVALUATE = range(7)
SIZE, STATE, PLAYERS, MOST_TURNS, ROLLS, WHOLE_POINTS, DOING, TABLE_HEAD = range(7, 15)


@inlined
def ask(table: Any, what: int, frame: Any, number: int, key: Any) -> int:
    return call_at(table[what], table, frame, number, key)


@inlined
def frame_at(frames: Any, table: Any, lane: int) -> Any:
    return further(frames, lane * table[SIZE])


@inlined
def copy_frame(table: Any, frame: Any, into: Any) -> Any:
    for i in range(table[SIZE]):
        into[i] = frame[i]
    return into


@inlined
def is_legal(table: Any, frame: Any, move: int) -> bool:
    is_inside = 0 <= move < 64 * (table[STATE] - LEGAL)
    return is_inside and frame[LEGAL + (move >> 6)] >> (move & 63) & 1 != 0


@traced
def _members(word: int) -> int:
    return count_bits(resize(word, 64))


@traced
def _nth_member(word: int, n: int) -> int:
    return nth_bit(resize(word, 64), n)


@inlined
def count_members(words: Any, length: int) -> int:
    count = 0
    for i in range(length):
        count += _members(words[i])
    return count


@inlined
def nth_member(words: Any, n: int) -> int:
    """Of a set of moves that has more than n."""
    place = 0
    while n >= _members(words[place]):
        n -= _members(words[place])
        place += 1
    return 64 * place + _nth_member(words[place], n)


@inlined
def member_from(words: Any, least: int) -> int:
    """The lowest from this one on, of which there must be one."""
    place = least >> 6
    word = words[place] >> (least & 63) << (least & 63)
    while not word:
        place += 1
        word = words[place]
    return 64 * place + lowest_member(word)


@inlined
def any_legal(frame: Any, key: np.uint64, counter: int) -> int:
    return nth_member(further(frame, LEGAL), below(key, counter, frame[COUNT]))


@inlined
def worth(frame: Any, seat: int) -> int:
    """The result for a seat: 1, 0 or -1."""
    for_mover = (frame[RESULT] == WIN) - (frame[RESULT] == LOSS)
    return for_mover if frame[MOVER] == seat else -for_mover


@inlined
def points_of(table: Any, frame: Any, seat: int, key: Any) -> float:
    if not table[POINTS]:
        return 0.0
    points = ask(table, POINTS, frame, seat, key)
    return float(points) if table[WHOLE_POINTS] else recast(points)


@inlined
def lead_of(table: Any, frame: Any, seat: int, key: Any) -> float:
    own = points_of(table, frame, seat, key)
    return own - points_of(table, frame, 1 - seat, key) if table[PLAYERS] == 2 else own
