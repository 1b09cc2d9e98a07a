"""The loops that play a user's `Rules` on a batch."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from ...errors import InputError
from ...game import DRAWN, ILLEGAL, LIVE, LOST, WON, Array, Batch, Deals
from ...jit.bits import bits_dtype, load, resize, store
from ...jit.constants import Span
from ...jit.intrinsics import on_stack
from ...jit.move_sets import only
from ...jit.tracing import Bits, traced
from ...jit.user_functions import compile_for, merged, refusal
from ...position import Chance, new_chance
from .rules import Rules

_PLAY_ON, _WIN, _LOSS, _DRAW = Rules.PLAY_ON, Rules.WIN, Rules.LOSS, Rules.DRAW
_STATE = types.Array(types.int64, 1, "C")
_CHANCE = "use chance.random(n), in start"


class CustomView(NamedTuple):
    game: Any  # the parameters, as a named tuple
    states: Array  # (lanes, state_size), read-only
    legal: Array  # `Bits`, one bit a move


class Loops(NamedTuple):
    start: Callable[..., None]
    step: Callable[..., None]
    find_legal: Callable[..., None]


class CustomBatch(Batch[CustomView]):
    def __init__(self, rules: Rules, record: Any, span: Span, loops: Loops, deals: Deals) -> None:
        self._rules, self._record, self._span, self._loops = rules, record, span, loops
        self.status = np.zeros(deals.count, np.int8)
        self._turns = np.zeros(deals.count, np.int16)
        self._legal = np.zeros(deals.count, bits_dtype(span.moves_width))
        self._states = np.zeros((deals.count, rules.state_size), np.int64)
        self._seen = self._states.view()
        self._seen.flags.writeable = False
        self._call("start", loops.start, self._states, deals.keys())
        self._find_legal()

    def view(self) -> CustomView:
        return CustomView(self._record, self._seen, self._legal)

    def step(self, moves: Array) -> int:
        seat = self.turn % self._rules.players
        arrays = self._states, self._legal, self.status, self._turns, moves
        self._call("apply", self._loops.step, *arrays, seat)
        if self.turn + 1 >= self._rules.most_turns:
            self.status[self.status == LIVE] = DRAWN
        self._find_legal()
        return len(self.status) - int(np.count_nonzero(self.status))

    def columns(self) -> dict[str, Array]:
        return {"turns": self._turns}

    def _find_legal(self) -> None:
        arrays = self._seen, self._legal, self.status
        self._call("is_legal", self._loops.find_legal, self._span, *arrays)

    def _call(self, method: str, loop: Callable[..., None], *arguments: Any) -> None:
        try:
            loop(self._record, *arguments)
        except InputError:
            raise
        except Exception as error:
            fault = f"failed in play ({type(error).__name__}: {error}): mend the game"
            raise refusal(getattr(type(self._rules), method), " ".join(fault.split())) from None


def compile_rules(rules: Any, record: Any) -> Loops:
    return _compile(rules, numba.typeof(record))


@traced
def _no_moves(span: Span, zero: int) -> Bits:
    return resize(zero, span.moves_width)


@lru_cache(maxsize=16)
def _compile(rules: Any, record: Any) -> Loops:
    # With bounds checks, since a slip past the end of one state would change the next game's.
    start, is_legal, apply = (
        merged(method, boundscheck=True) for method in (rules.start, rules.is_legal, rules.apply)
    )
    chance = Chance((types.CPointer(types.uint64), types.int64))
    compile_for(start, (record, _STATE, chance), _CHANCE)
    answer = compile_for(is_legal, (record, _STATE.copy(readonly=True), types.int64), _CHANCE)
    if not isinstance(answer, types.Boolean | types.Integer):
        raise refusal(is_legal, "must always return True or False")
    if not isinstance(compile_for(apply, (record, _STATE, types.int64), _CHANCE), types.Integer):
        raise refusal(apply, "must always return self.PLAY_ON, self.WIN, self.LOSS or self.DRAW")

    def start_all(game: Any, states: Array, keys: Array) -> None:
        for i in range(len(keys)):
            start(game, states[i], new_chance((on_stack(keys[i]), 0)))

    def find_legal(game: Any, span: Span, states: Array, legal: Array, status: Array) -> None:
        for i in range(len(status)):
            moves = _no_moves(span, 0)
            if status[i] == LIVE:
                state = states[i]
                for move in range(span.move_count):
                    if is_legal(game, state, move):
                        moves |= only(moves, move)
                if moves == 0:
                    status[i] = DRAWN
            store(legal, i, moves)

    def step(
        game: Any, states: Array, legal: Array, status: Array, turns: Array, moves: Array, seat: int
    ) -> None:
        for i in range(len(status)):
            if status[i] != LIVE:
                continue
            allowed, move = load(legal, i), np.int64(moves[i])
            if allowed & only(allowed, move) == 0:
                status[i] = ILLEGAL + seat
                continue
            turns[i] += 1
            result = apply(game, states[i], move)
            if result == _WIN:
                status[i] = WON + seat
            elif result == _LOSS:
                status[i] = LOST - seat
            elif result == _DRAW:
                status[i] = DRAWN
            elif result != _PLAY_ON:
                raise ValueError("it returned none of PLAY_ON, WIN, LOSS and DRAW")

    return Loops(*map(numba.njit(nogil=True), (start_all, step, find_legal)))
