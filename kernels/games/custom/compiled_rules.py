"""Compiles a user's rules into the functions that a table points to. See `frames.py`."""

import math
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types

from ...jit.bits import as_int
from ...jit.intrinsics import equal_bytes
from ...jit.pointers import ENTRY, KEY, array_at, flags_on_stack, further, read_only, recast
from ...jit.users.machine_code import Code, compiled_once
from ...jit.users.own_self import SelfType
from ...jit.users.user_functions import compile_for, marking_lines, merged, refusal
from ...position import DRAW, PLAY_ON, Chance, new_chance
from . import frames
from .frames import COUNT, DOING, LEGAL, MOST_TURNS, MOVER, RESULT, SEAT, TURN, count_members

_STATE, _FLAGS = types.Array(types.int64, 1, "C"), types.Array(types.boolean, 1, "C")
_SEEN, _CHANCE, _NUMBER = _STATE.copy(readonly=True), Chance((KEY, types.int64)), types.int64
_WHOLE, _REAL = types.Integer, types.Integer | types.Float | types.Boolean
_RESULTS = "self.PLAY_ON, self.WIN, self.LOSS or self.DRAW"
_NO_RESULT = f"it returned none of {_RESULTS.replace('or', 'and')}"
_OWN_CHANCE = "use chance.random(n), in start or in apply(self, state, move, chance)"
_FEW_MOVES = 16  # flags that are quicker to gather one by one

# What each takes after `self`, the types that it may return, and those in words.
SIGNATURES: dict[str, tuple[tuple[Any, ...], Any, str]] = {
    "start": ((_STATE, _CHANCE), object, ""),
    "is_legal": ((_SEEN, _NUMBER), types.Boolean | _WHOLE, "True or False"),
    "legal": ((_SEEN, _FLAGS), types.NoneType, "nothing, and set allowed[move] = True instead"),
    "apply": ((_STATE, _NUMBER, _CHANCE), _WHOLE, _RESULTS),
    "to_move": ((_SEEN,), types.Boolean | _WHOLE, "a seat: 0 or 1"),
    "hide": ((_STATE, _NUMBER), types.NoneType, "nothing, and change the state instead"),
    "imagine": (
        (_STATE, _NUMBER, _CHANCE),
        types.NoneType,
        "nothing, and change the state instead",
    ),
    "points": ((_SEEN, _NUMBER), _REAL, "a number"),
    "evaluate": ((_SEEN, _NUMBER), _REAL, "a number"),
}
_START, _IS_LEGAL, _LEGAL, _APPLY, _TO_MOVE, _HIDE, _IMAGINE, _POINTS, _EVALUATE = range(9)


def rolls(members: dict[str, Any]) -> bool:
    return bool(members["apply"].py_func.__code__.co_argcount == 4)


@lru_cache(maxsize=64)
def compile_rules(members: tuple[tuple[str, Any], ...], own: SelfType, players: int) -> Code:
    """Addresses by their places in a table. Its `facts` say whether points are whole numbers."""
    inputs = tuple(each for each in members if each[0] in SIGNATURES), own, players
    return compiled_once(("rules", inputs), lambda: _compile(*inputs))


def _compile(
    members: tuple[tuple[str, Any], ...], own: SelfType, players: int
) -> tuple[dict[int, Any], bool]:
    methods, answers = {}, {}
    with marking_lines():
        for name, member in members:
            takes, gives, in_words = SIGNATURES[name]
            kinds = (own, *takes)[: member.py_func.__code__.co_argcount]
            methods[name] = merged(member)
            answers[name] = compile_for(methods[name], kinds, _OWN_CHANCE)
            if not isinstance(answers[name], gives):
                raise refusal(member, f"must always return {in_words}")
    whole_points = not isinstance(answers.get("points"), types.Float)
    entries = _entries(methods, own, players, whole_points)
    for function in entries.values():
        function.compile(types.int64(*ENTRY))
    return entries, whole_points


def _entries(
    methods: dict[str, Any], own: SelfType, players: int, whole_points: bool
) -> dict[int, Any]:
    """Numba drops each branch that tests one of the flags here, with any member that is absent."""
    found: list[Any] = [methods.get(name) for name in SIGNATURES]
    start, is_legal, legal, apply, to_move, hide, imagine, points, evaluate = found
    has_is_legal, has_to_move, has_dice = (
        "is_legal" in methods,
        "to_move" in methods,
        rolls(methods),
    )
    size, move_count = own.fixed["state_size"], own.fixed["move_count"]
    words, has_few = -(-move_count // 64), move_count <= _FEW_MOVES
    as_self, new_flags = own.from_block, flags_on_stack(move_count)
    no_seat = f"it returned no seat: that is {'0 or 1' if players == 2 else '0, in a solo game'}"
    entry = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)

    @entry
    def settle(table: Any, frame: Any, number: int, key: Any) -> int:
        """Finds the seat to move, and its moves."""
        game, state = as_self(table), read_only(array_at(further(frame, LEGAL + words), size))
        if has_to_move:
            table[DOING] = _TO_MOVE
            frame[SEAT] = to_move(game, state)
            if not 0 <= frame[SEAT] < players:
                raise ValueError(no_seat)
        if has_is_legal:
            table[DOING] = _IS_LEGAL
            for word in range(words):
                bits = 0
                for bit in range(min(64, move_count - 64 * word)):
                    bits |= int(is_legal(game, state, 64 * word + bit) != 0) << bit
                frame[LEGAL + word] = bits
        else:
            table[DOING], allowed = _LEGAL, new_flags()
            legal(game, state, allowed)
            if has_few:
                bits = 0
                for bit in range(move_count):
                    bits |= int(allowed[bit]) << bit
                frame[LEGAL] = bits
            else:
                for word in range(words):
                    frame[LEGAL + word] = ~as_int(equal_bytes(allowed, 64 * word, 0, np.uint64(0)))
        frame[COUNT] = count_members(further(frame, LEGAL), words)
        if not frame[COUNT]:
            frame[RESULT] = DRAW
        return 0

    @entry
    def advance(table: Any, frame: Any, move: int, key: Any) -> int:
        game, state = as_self(table), array_at(further(frame, LEGAL + words), size)
        table[DOING], mover, turn = _APPLY, frame[SEAT], frame[TURN]
        if has_dice:
            result = apply(game, state, move, new_chance((key, turn)))
        else:
            result = apply(game, state, move)
        if not PLAY_ON <= result <= DRAW:
            raise ValueError(_NO_RESULT)
        is_too_long = result == PLAY_ON and turn + 1 >= table[MOST_TURNS]
        frame[RESULT] = DRAW if is_too_long else np.int64(result)
        frame[MOVER], frame[TURN], frame[SEAT] = mover, turn + 1, players - 1 - mover
        if frame[RESULT] == PLAY_ON:
            return settle(table, frame, move, key)  # a literal would compile it a second time
        frame[COUNT] = 0
        for word in range(words):
            frame[LEGAL + word] = 0
        return 0

    @entry
    def begin(table: Any, frame: Any, number: int, key: Any) -> int:
        table[DOING] = _START
        start(as_self(table), array_at(further(frame, LEGAL + words), size), new_chance((key, 0)))
        return 0

    @entry
    def conceal(table: Any, frame: Any, seat: int, key: Any) -> int:
        table[DOING] = _HIDE
        hide(as_self(table), array_at(further(frame, LEGAL + words), size), seat)
        return 0

    @entry
    def fill_in(table: Any, frame: Any, seat: int, key: Any) -> int:
        table[DOING], state = _IMAGINE, array_at(further(frame, LEGAL + words), size)
        imagine(as_self(table), state, seat, new_chance((key, frame[TURN])))
        return 0

    def number_from(method: Any, doing: int, is_whole: bool) -> Any:
        @entry
        def score(table: Any, frame: Any, seat: int, key: Any) -> int:
            table[DOING], state = doing, read_only(array_at(further(frame, LEGAL + words), size))
            value = method(as_self(table), state, seat)
            if is_whole:
                return int(np.int64(value))
            if math.isnan(value) or (doing == _POINTS and math.isinf(value)):
                raise ValueError("it returned no finite number")
            return recast(np.float64(value))

        return score

    entries = {
        frames.START: begin,
        frames.SETTLE: settle,
        frames.ADVANCE: advance,
        frames.HIDE: hide and conceal,
        frames.IMAGINE: hide and imagine and fill_in,
        frames.POINTS: points and number_from(points, _POINTS, whole_points),
        frames.EVALUATE: evaluate and number_from(evaluate, _EVALUATE, False),
    }
    return {place: function for place, function in entries.items() if function}
