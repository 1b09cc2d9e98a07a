"""playout run connect_four examples/bots/open_spiel_mcts.py --against random --games 100"""

import random


def make_bot(game, player, simulations=100):
    """OpenSpiel's tree search. Its seeds come from `random`, so a run can be repeated."""
    import pyspiel

    rollouts = pyspiel.RandomRolloutEvaluator(1, random.getrandbits(31))
    return pyspiel.MCTSBot(game, rollouts, 2, simulations, 100, True, random.getrandbits(31), False)
