"""One `@njit` function of one position, lifted into a compiled loop over the batch."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numba
import numpy as np
from numba import types

from ...kernels.game import LIVE, Array, Deals
from ...kernels.jit.bits import select
from ...kernels.jit.intrinsics import on_stack
from ...kernels.jit.lane_loop import for_each_lane, without_remarks
from ...kernels.jit.user_functions import compile_for, merged, or_no_move, refusal, result_type
from ..strategy import Player, Turn
from . import Bot, Candidate, Shape

_CHANCE = "use position.random(n) or position.random_move(moves)"
_MOST_PLAYERS = 8


class Lifted(Shape[Any]):
    games = "boards", "hangman", "custom"
    usage = "@njit move(position)"
    names = ("move", "guess")
    block = None
    priority = 20
    fills_in = ()

    def __init__(self) -> None:
        self._players: dict[tuple[Any, ...], Player] = {}

    def fits(self, candidate: Candidate) -> bool:
        return candidate.is_compiled and candidate.owner is None and candidate.takes(1)

    def prepare(self, game: Any, bot: Bot) -> None:
        self.start(game, bot, 0)

    def start(self, game: Any, bot: Bot, seat: int) -> Player:
        key = game, bot.function, repr(bot.arguments)
        if key not in self._players:
            if len(self._players) >= _MOST_PLAYERS:
                self._players.clear()
            self._players[key] = self._player(game, bot)
        return self._players[key]

    def _player(self, game: Any, bot: Bot) -> Player:
        positions, arguments = game.positions, _arguments(bot)
        span = positions.span
        nothing = positions.arrays(game.start(Deals(0, 0, 0)).view())
        kinds = map(numba.typeof, (span, nothing, arguments, np.empty(0, game.move_type)))
        loop = _lift(bot.function, positions.at, *kinds)

        def play(turn: Turn[Any]) -> None:
            arrays = positions.arrays(turn.view)
            loop(span, arrays, arguments, turn.moves, turn.over, turn.keys, turn.number)

        return play


def _arguments(bot: Bot) -> tuple[Any, ...]:
    """All that follow the position, in order."""
    function: Any = bot.function
    _, *parameters = inspect.signature(function.py_func).parameters.values()
    values = []
    for parameter in parameters:
        value = bot.arguments.get(parameter.name, parameter.default)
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
    lane = span, arrays, types.int64, types.CPointer(types.uint64), types.int64
    position = result_type(position_at, lane)
    choose = merged(function)
    answer = compile_for(choose, (position, *arguments), _CHANCE)
    if not isinstance(getattr(answer, "type", answer), types.Integer):
        raise refusal(choose, f"returns {answer}: return a move, which is a whole number")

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
        live = (over[i] == LIVE) & (position._legal != 0)
        # A finished lane's move is ignored. Taking it from the key spares that load a slow mask.
        chosen = np.int16(np.int8(keys[i]))
        if live:
            move = or_no_move(choose(position, *arguments))
            # Checked here, since 256 would turn into move 0 in a byte.
            chosen = np.int16(select((move >= 0) & (move < span.move_count), move, -1))
        moves[i] = chosen

    def loop(
        span: Any, arrays: Any, arguments: Any, moves: Array, over: Array, keys: Array, turn: int
    ) -> None:
        for_each_lane(lane_move, len(moves), (span, arrays, arguments, moves, over, keys, turn))

    signature = span, arrays, arguments, moves, types.int8[::1], types.uint64[::1], types.int64
    with without_remarks():
        return numba.njit(signature, nogil=True)(loop)


SHAPES = [Lifted()]
