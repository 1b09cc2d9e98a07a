"""A user's `Rules` on a batch: one frame a lane."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...chance import draw
from ...errors import GameFault
from ...game import DRAWN, ILLEGAL, LIVE, WON, Array, Batch, Deals
from ...jit.bits import bits_dtype
from ...jit.compiling import in_place_kernel, inlined
from ...jit.constants import width_for
from ...jit.intrinsics import on_stack, start_of
from ...lanes import gather
from ...position import DRAW, LOSS, PLAY_ON
from .engine import Engine
from .frames import (
    ADVANCE,
    HIDE,
    LEGAL,
    MOVER,
    POINTS,
    RESULT,
    SEAT,
    SETTLE,
    SIZE,
    START,
    TURN,
    WHOLE_POINTS,
    any_legal,
    ask,
    frame_at,
    is_legal,
)

_MOST_ATTEMPTS = 2000  # at an opening that leaves the game open
_OPENING_STREAM = -1  # beside one for each turn's dice


class CustomView:
    """In a game with secrets, each lane as its mover may see it."""

    def __init__(self, batch: CustomBatch) -> None:
        self._engine, self._frames = batch.engine, batch.frames
        # One bit a move: `Bits`, or for over 64 moves a row of words.
        self.legal = batch.first_word if self._engine.words == 1 else self._legal_words

    @property
    def game(self) -> Any:
        return self._engine.record

    @cached_property
    def frames(self) -> Array:
        if "hide" not in self._engine.members:
            return self._frames
        self._engine.call(hide_frames, hidden := self._frames.copy(), -1)
        return hidden

    @property
    def states(self) -> Array:
        return self.frames[:, self._engine.state_at :]

    @property
    def _legal_words(self) -> Array:
        return self._frames[:, LEGAL : self._engine.state_at]


class CustomBatch(Batch[CustomView]):
    def __init__(self, engine: Engine, deals: Deals, opening: int) -> None:
        self.engine, self._keys, lanes = engine, deals.keys(), deals.count
        self.frames = np.zeros((lanes, engine.size), np.int64)
        self.status, self._seats = np.zeros((2, lanes), np.int8)
        self.first_word = np.zeros(
            lanes, bits_dtype(width_for(min(engine.rules.move_count, 64), 8))
        )
        moves = np.empty((lanes, opening), np.int32)
        if not engine.call(_start, *self._arrays, moves):
            raise GameFault(
                f"Random play nearly always ends this game within {opening} moves: lower opening."
            )
        self.turn, self.opening = opening, moves if opening else None

    @property
    def seats(self) -> NDArray[np.int8] | None:  # type: ignore[override]
        return self._seats if "to_move" in self.engine.members else None

    @property
    def _arrays(self) -> tuple[Array, ...]:
        return self.frames, self._keys, self.status, self._seats, self.first_word

    def view(self) -> CustomView:
        return CustomView(self)

    def step(self, moves: Array) -> int:
        return self.engine.call(_step, *self._arrays, moves)

    def columns(self) -> dict[str, Array]:
        columns: dict[str, Array] = {"turns": self.frames[:, TURN].astype(np.int16)}
        engine = self.engine
        if "points" in engine.members:
            for seat, name in enumerate(("points", "opponent_points")[: engine.rules.players]):
                points = np.zeros(len(self.status), np.int64)
                engine.call(_find_points, self.frames, self.status, seat, points)
                columns[name] = points if engine.table[WHOLE_POINTS] else points.view(np.float64)
        return columns

    def select(self, lanes: NDArray[np.int32]) -> Self:
        batch = copy(self)
        kept = (gather(values, lanes) for values in self._arrays)
        batch.frames, batch._keys, batch.status, batch._seats, batch.first_word = kept
        return batch


@inlined
def _status(frame: Any) -> int:
    result = frame[RESULT]
    if result == PLAY_ON or result == DRAW:  # noqa: SIM109
        return LIVE if result == PLAY_ON else DRAWN
    return WON + (frame[MOVER] ^ (result == LOSS))


@inlined
def deal(table: Any, frame: Any, key: np.uint64) -> None:
    for i in range(table[SIZE]):
        frame[i] = 0
    ask(table, START, frame, 0, on_stack(key))
    ask(table, SETTLE, frame, 0, on_stack(key))


@inlined
def play(table: Any, frame: Any, move: int, key: np.uint64) -> None:
    """A legal move, with the dice that the deal has for this turn."""
    ask(table, ADVANCE, frame, move, on_stack(draw(key, frame[TURN])))


@in_place_kernel
def _start(
    rules: Array,
    frames: Array,
    keys: Array,
    status: Array,
    seats: Array,
    legal: Array,
    moves: Array,
) -> bool:
    """An opening's moves are all drawn again for as long as they end the game."""
    table, length = start_of(rules), moves.shape[1]
    for i in range(len(keys)):
        frame = frame_at(start_of(frames), table, i)
        for attempt in range(_MOST_ATTEMPTS):
            deal(table, frame, keys[i])
            key = draw(draw(keys[i], _OPENING_STREAM), attempt)
            while frame[TURN] < length and frame[RESULT] == PLAY_ON:
                move = any_legal(frame, key, frame[TURN])
                moves[i, frame[TURN]] = move
                play(table, frame, move, keys[i])
            if frame[RESULT] == PLAY_ON or not length:
                break
        else:
            return False
        status[i], seats[i], legal[i] = _status(frame), frame[SEAT], frame[LEGAL]
    return True


@in_place_kernel
def _step(
    rules: Array,
    frames: Array,
    keys: Array,
    status: Array,
    seats: Array,
    legal: Array,
    moves: Array,
) -> int:
    table, live = start_of(rules), 0
    for lane in range(len(keys)):
        i = np.uint64(lane)  # unsigned indexes spare Numba's test for negative ones
        if status[i] != LIVE:
            continue
        frame = frame_at(start_of(frames), table, lane)
        if not is_legal(table, frame, moves[i]):
            status[i] = ILLEGAL + frame[SEAT]
            continue
        play(table, frame, moves[i], keys[i])
        status[i], seats[i], legal[i] = _status(frame), frame[SEAT], frame[LEGAL]
        live += frame[RESULT] == PLAY_ON
    return live


@in_place_kernel
def hide_frames(rules: Array, frames: Array, seat: int) -> None:
    """From that seat, or for -1 from each one's mover."""
    table = start_of(rules)
    for i in range(len(frames)):
        frame = frame_at(start_of(frames), table, i)
        ask(table, HIDE, frame, frame[SEAT] if seat < 0 else seat, on_stack(np.uint64(0)))


@in_place_kernel
def _find_points(rules: Array, frames: Array, status: Array, seat: int, points: Array) -> None:
    table = start_of(rules)
    for i in range(len(frames)):
        if status[i] != LIVE:
            frame = frame_at(start_of(frames), table, i)
            points[i] = ask(table, POINTS, frame, seat, on_stack(np.uint64(0)))


@in_place_kernel
def settle_frame(rules: Array, frame: Array) -> None:
    ask(start_of(rules), SETTLE, start_of(frame), 0, on_stack(np.uint64(0)))
