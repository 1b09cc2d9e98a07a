"""From a lane's final status to the stored `outcome` and `forfeit`."""

import numpy as np

from .game import DRAWN, ILLEGAL, LOST, Array
from .jit.compiling import kernel


@kernel
def settle(status: Array, players: int, outcome: Array, forfeit: Array) -> None:
    """Rows start at an even index, and with two players the strategy sits second in odd ones."""
    for i in range(len(status)):
        seat = np.int8(np.int8(i) & np.int8(players - 1))
        code = status[i]
        fault = np.int8((np.int8(code - ILLEGAL) >> 1) + 1 if code >= ILLEGAL else 0)
        loser = np.int8(code & 1 if code >= ILLEGAL else code != LOST)
        outcome[i] = 0 if code == DRAWN else (-1 if loser == seat else 1)
        forfeit[i] = fault if loser == seat else -fault
