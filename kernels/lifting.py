"""Compiles a user's `@njit` function of one position into a loop over a batch."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types

from .game import LIVE, Array, Deals, Game
from .jit.bits import select
from .jit.intrinsics import on_stack
from .jit.lane_loop import for_each_lane, without_remarks
from .jit.users.machine_code import compiled_once, from_python
from .jit.users.user_functions import compile_for, merged, or_no_move, refusal, result_type

_CHANCE = "use position.random(n) or position.random_move(moves)"


def lifted(game: Game[Any], function: Any, given: dict[str, Any]) -> Callable[..., None]:
    """A function of a view, the lanes' moves, statuses and keys, and the turn."""
    positions, arguments = game.positions, _arguments(function, given)
    span, nothing = positions.span, positions.arrays(game.start(Deals(0, 0, 0)).view())
    kinds = map(numba.typeof, (span, nothing, arguments, np.empty(0, game.move_type)))
    loop = _lift(function, positions.at, *kinds)
    return lambda view, *lanes: loop(span, positions.arrays(view), arguments, *lanes)


def _arguments(function: Any, given: dict[str, Any]) -> tuple[Any, ...]:
    """All that follow the position, in order."""
    _, *parameters = inspect.signature(function.py_func).parameters.values()
    values = []
    for parameter in parameters:
        value = given.get(parameter.name, parameter.default)
        try:
            numba.typeof(value)
        except (ValueError, TypeError, numba.errors.NumbaError):
            fault = f"needs a number, text, a tuple or an array for {parameter.name}"
            raise refusal(function, fault) from None
        values.append(value)
    return tuple(values)


@lru_cache(maxsize=32)
def _lift(
    function: Any, position_at: Any, span: Any, arrays: Any, arguments: Any, moves: Any
) -> Callable[..., None]:
    """The last four are the types of the loop's first four arguments."""
    kinds = span, arrays, arguments, moves, types.int8[::1], types.uint64[::1], types.int64
    inputs = "lifted", function, position_at, kinds
    code = compiled_once(inputs, lambda: ({0: _compile(function, position_at, kinds)}, None))
    return from_python(code, _loop_parameters, kinds)


def _loop_parameters(
    span: Any, arrays: Any, arguments: Any, moves: Array, over: Array, keys: Array, turn: int
) -> None: ...


def _compile(function: Any, position_at: Any, kinds: tuple[Any, ...]) -> Any:
    span, arrays, arguments, *_ = kinds
    lane = span, arrays, types.int64, types.CPointer(types.uint64), types.int64
    position = result_type(position_at, lane)
    choose = merged(function)
    answer = compile_for(choose, (position, *arguments), _CHANCE)
    if not isinstance(getattr(answer, "type", answer), types.Integer):
        raise refusal(choose, f"returns {answer}: return a move, which is a whole number")
    narrow = np.int16 if span.value.move_count < 2**15 else np.int32

    @merged
    def lane_move(
        i: int,
        span: Any,
        arrays: Any,
        arguments: Any,
        moves: Array,
        over: Array,
        keys: Array,
        turn: int,
    ) -> None:
        position = position_at(span, arrays, i, on_stack(keys[i]), turn)
        # Testing the moves too keeps their load out of the branch: AVX2 cannot mask a byte's.
        live = (over[i] == LIVE) & position._has_moves
        # A finished lane's move is ignored. Taking it from the key spares that load a slow mask.
        chosen = narrow(np.int8(keys[i]))
        if live:
            move = or_no_move(choose(position, *arguments))
            # Checked here, since 256 would turn into move 0 in a byte.
            chosen = narrow(select((move >= 0) & (move < span.move_count), move, -1))
        moves[i] = chosen

    def loop(
        span: Any, arrays: Any, arguments: Any, moves: Array, over: Array, keys: Array, turn: int
    ) -> None:
        for_each_lane(lane_move, len(moves), (span, arrays, arguments, moves, over, keys, turn))

    with without_remarks():
        return numba.njit(kinds, nogil=True, no_cfunc_wrapper=True)(loop)
