"""What some random games show of a user's rules, which declare no more than they must."""

from typing import NamedTuple

import numpy as np

from ...chance import draw
from ...game import Array, Deals
from ...jit.compiling import in_place_kernel
from ...jit.intrinsics import MOST_FRAMES, on_stack, start_of
from ...position import PLAY_ON
from .batch import deal, play
from .engine import Engine
from .frames import (
    COUNT,
    HIDE,
    IMAGINE,
    RESULT,
    SEAT,
    SIZE,
    TURN,
    any_legal,
    ask,
    copy_frame,
    frame_at,
    lead_of,
)

_STREAM = -2  # beside the opening's


class Survey(NamedTuple):
    choices: Array  # (games, MOST_FRAMES): how many moves were legal at each turn, or 0
    leads: Array  # the first seat's, in points


def survey(engine: Engine, games: int) -> Survey:
    found = Survey(np.zeros((games, MOST_FRAMES), np.int64), np.zeros(games))
    engine.call(_play_out, np.zeros(engine.size, np.int64), Deals(0, 0, games).keys(), *found)
    return found


def imagines_what_it_sees(engine: Engine) -> bool:
    """Whether a state that has been filled in looks as it did, all through some games."""
    return engine.call(_imagine, np.zeros((3, engine.size), np.int64), Deals(0, 0, 8).keys())


@in_place_kernel
def _imagine(rules: Array, room: Array, keys: Array) -> bool:
    table, frame = start_of(rules), start_of(room)
    for key in keys:
        deal(table, frame, key)
        while frame[RESULT] == PLAY_ON and frame[TURN] < MOST_FRAMES:
            seen = copy_frame(table, frame, frame_at(frame, table, 1))
            ask(table, HIDE, seen, frame[SEAT], on_stack(key))
            again = copy_frame(table, seen, frame_at(frame, table, 2))
            ask(table, IMAGINE, again, frame[SEAT], on_stack(key))
            ask(table, HIDE, again, frame[SEAT], on_stack(key))
            for k in range(table[SIZE]):
                if again[k] != seen[k]:
                    return False
            play(table, frame, any_legal(frame, draw(key, _STREAM), frame[TURN]), key)
    return True


@in_place_kernel
def _play_out(rules: Array, room: Array, keys: Array, choices: Array, leads: Array) -> None:
    table, frame = start_of(rules), start_of(room)
    for i in range(len(keys)):
        deal(table, frame, keys[i])
        while frame[RESULT] == PLAY_ON:
            if frame[TURN] < MOST_FRAMES:
                choices[i, frame[TURN]] = frame[COUNT]
            play(table, frame, any_legal(frame, draw(keys[i], _STREAM), frame[TURN]), keys[i])
        leads[i] = lead_of(table, frame, 0, on_stack(keys[i]))
