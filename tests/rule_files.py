"""Small games as `Rules`, each with a plain Python twin to check it against."""

import textwrap
from functools import cache

import numpy as np

from playout.bench.planning.catalog import make_built_in, make_game
from playout.bench.playing.referee import Referee
from playout.kernels.game import Deals
from playout.kernels.spec import parse_spec

HEAD = """
import numpy as np
from numba import njit
from playout.kernels import Rules, parameter
"""

# Take 1 to 3 from a heap. Taking 2 earns another turn, and the last stone wins or else loses.
AGAIN = """
class Again(Rules):
    stones: int = parameter(default=12, help="at the start")
    last_wins: bool = parameter(default=True, help="else it loses")
    spread: int = parameter(default=1, help="move k * spread takes k + 1")
    state_size = 4

    @property
    def move_count(self):
        return 2 * self.spread + 1

    @njit
    def start(self, state, chance):
        state[0] = self.stones

    @njit
    def to_move(self, state):
        return state[1]

    @njit
    def legal(self, state, allowed):
        for taken in range(min(3, state[0])):
            allowed[taken * self.spread] = True

    @njit
    def apply(self, state, move):
        taken = move // self.spread + 1
        state[0] -= taken
        state[2 + self.to_move(state)] += taken
        if taken != 2:
            state[1] ^= 1
        if state[0]:
            return self.PLAY_ON
        return self.WIN if self.last_wins else self.LOSS

    @njit
    def points(self, state, seat):
        return state[2 + seat] / 4 - 1
"""

# Call a coin. With `dealt` it lies hidden from the start, and else it is tossed after the call.
COIN = """
class Coin(Rules):
    players, state_size, move_count = 1, 1, 2

    @njit
    def start(self, state, chance):
        state[0] = {deal}

    @njit
    def is_legal(self, state, move):
        return True

    @njit
    def apply(self, state, move{chance}):
        return self.WIN if move == {coin} else self.LOSS
"""
TOSSED = COIN.format(deal=0, chance=", chance", coin="chance.random(2)")
HIDDEN = (
    COIN.format(deal="chance.random(2)", chance="", coin="state[0]")
    + """
    @njit
    def hide(self, state, seat):
        state[0] = -1
"""
)
IMAGINED = (
    HIDDEN
    + """
    @njit
    def imagine(self, state, seat, chance):
        state[0] = chance.random(2)
"""
)


@cache
def again_value(stones, last_wins):
    """For the mover, with best play."""
    return max(again_move_value(stones, taken, last_wins) for taken in (1, 2, 3) if taken <= stones)


def again_move_value(stones, taken, last_wins):
    if taken == stones:
        return 1 if last_wins else -1
    return again_value(stones - taken, last_wins) * (1 if taken == 2 else -1)


def game_from(folder, text, arguments=""):
    (folder / "game.py").write_text(HEAD + textwrap.dedent(text))
    return make_game(parse_spec(f"game.py({arguments})", folder))


def play(game, *players, games=200, keep_moves=True):
    """Each is a built-in strategy's spec, or a `Player`. They keep their seats."""
    seated = [
        make_built_in(game, parse_spec(each)).load(game) if isinstance(each, str) else each
        for each in players
    ]
    return Referee(game, seated).play(Deals(1, 0, games), keep_moves)


def move_lists(played):
    turns = played.columns["turns"]
    return [np.asarray(moves[:n]).tolist() for moves, n in zip(played.moves, turns, strict=True)]
