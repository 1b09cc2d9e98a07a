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
from .frames import COUNT, RESULT, TURN, any_legal, lead_of

_STREAM = -2  # beside the opening's


class Survey(NamedTuple):
    choices: Array  # (games, MOST_FRAMES): how many moves were legal at each turn, or 0
    leads: Array  # the first seat's, in points


def survey(engine: Engine, games: int) -> Survey:
    found = Survey(np.zeros((games, MOST_FRAMES), np.int64), np.zeros(games))
    engine.call(_play_out, np.zeros(engine.size, np.int64), Deals(0, 0, games).keys(), *found)
    return found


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
