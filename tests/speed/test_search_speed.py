import numpy as np
import pytest

from playout.kernels.game import Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.strategies.search._uct import exploration_bonuses, search_lanes
from playout.strategies.search.mcts import Mcts


@pytest.mark.parametrize("simulations", [100, 1000])
def test_mcts(race, ratio, simulations):
    """Both search the same openings, and count the simulations that they really run."""
    pyspiel = pytest.importorskip("pyspiel")
    game, deals = ConnectFour(opening=4), Deals(0, 0, 3_000_000 // simulations)
    batch, moves = game.start(deals), np.empty(deals.count, np.int32)
    bonuses = exploration_bonuses(simulations, Mcts().exploration)
    lanes = *batch.stones, batch.status, deals.keys()

    def search():
        return search_lanes(game.board, bonuses, *lanes, batch.turn, moves)

    theirs, states = pyspiel.load_game("connect_four"), []
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(theirs, rollouts, 2, simulations, 100, True, 0, False)
    for opening in batch.opening[: 60_000 // simulations].tolist():
        states.append(theirs.new_initial_state())
        for move in opening:
            states[-1].apply_action(move)

    search()
    ours, peer = race(search, lambda: sum(bot.mcts_search(s).explore_count for s in states))
    ratio(f"mcts simulations, {simulations} a move", ours, "OpenSpiel", peer, 15, aim=30)


def test_tic_tac_toe(race, stored, ratio):
    pyspiel = pytest.importorskip("pyspiel")
    game, games = pyspiel.load_game("tic_tac_toe"), 150_000
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(2)]

    def open_spiel():
        for seed in range(games):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return games

    ours, peer = race(stored("tic_tac_toe", "random", 30_000_000), open_spiel)
    ratio("Tic-tac-toe, random", ours, "OpenSpiel", peer, 35)
