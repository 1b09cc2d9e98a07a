"""GAMES FILE [PLAYOUTS]: a bare Numba loop plays random games by the rules in FILE.

With PLAYOUTS, it also plays that many from each position of each game, as a search would. It plays
one game at a time, checks no bounds and stores nothing.
"""

import json
import runpy
import sys
from collections import namedtuple

import numpy as np
from numba import njit, uint64

from playout.kernels import Rules

games, path, *playouts = sys.argv[1:]
(kind,) = (
    each
    for each in runpy.run_path(path).values()
    if isinstance(each, type) and Rules in each.__bases__
)
rules = kind()
names = [*rules.settings(), "state_size", "move_count", "PLAY_ON", "WIN", "LOSS", "DRAW"]
GAME = namedtuple("Game", names)(*(getattr(rules, name) for name in names))


def inlined(method):
    return njit(method.py_func, forceinline=True)


start, apply = inlined(kind.start), inlined(kind.apply)

if hasattr(kind, "legal"):
    legal = inlined(kind.legal)

    @njit(inline="always")
    def list_moves(state, allowed, moves):
        allowed[:] = False
        legal(GAME, state, allowed)
        count = 0
        for move in range(GAME.move_count):
            moves[count] = move
            count += allowed[move]
        return count
else:
    is_legal = inlined(kind.is_legal)

    @njit(inline="always")
    def list_moves(state, allowed, moves):
        count = 0
        for move in range(GAME.move_count):
            moves[count] = move
            count += is_legal(GAME, state, move)
        return count


@njit(inline="always")
def random_move(state, allowed, moves, seed):
    """Makes one, by a linear congruential generator. Returns the next seed, and the result."""
    seed = seed * uint64(6364136223846793005) + uint64(1442695040888963407)
    choice = (seed >> uint64(32)) * uint64(list_moves(state, allowed, moves)) >> uint64(32)
    return seed, apply(GAME, state, moves[choice])


@njit
def play(games, playouts):
    state, copy = np.zeros(GAME.state_size, np.int64), np.zeros(GAME.state_size, np.int64)
    allowed, moves = np.zeros(GAME.move_count, np.bool_), np.zeros(GAME.move_count, np.int64)
    seed, turns, decided = uint64(1), 0, 0
    for _ in range(games):
        state[:] = 0
        start(GAME, state, None)
        result = GAME.PLAY_ON
        while result == GAME.PLAY_ON:
            for _ in range(playouts):
                for place in range(GAME.state_size):
                    copy[place] = state[place]
                result = GAME.PLAY_ON
                while result == GAME.PLAY_ON:
                    seed, result = random_move(copy, allowed, moves, seed)
                decided += result != GAME.DRAW
            seed, result = random_move(state, allowed, moves, seed)
            turns += 1
        decided += result != GAME.DRAW
    return turns, decided


turns, decided = play(int(games), int(playouts[0]) if playouts else 0)
print(json.dumps([{"games": int(games), "mean_turns": turns / int(games), "decided": decided}]))
