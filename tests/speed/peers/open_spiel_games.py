"""GAMES GAME [SIMULATIONS]: OpenSpiel's C++ bots play each other, at random or by MCTS."""

import json
import sys

import pyspiel

games, name, *simulations = sys.argv[1:]
game = pyspiel.load_game(name)


def bot(seat):
    if not simulations:
        return pyspiel.make_uniform_random_bot(seat, seat)
    # As Playout's `mcts`: one playout from a leaf, the same constant, and proofs backed up.
    return pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(1, seat),
        uct_c=1.0,
        max_simulations=int(simulations[0]),
        max_memory_mb=100,
        solve=True,
        seed=seat,
        verbose=False,
    )


bots, turns = [bot(0), bot(1)], []
for seed in range(int(games)):
    state = game.new_initial_state()
    pyspiel.evaluate_bots(state, bots, seed)
    turns.append(state.move_number())
print(json.dumps([{"games": len(turns), "mean_turns": sum(turns) / len(turns)}]))
