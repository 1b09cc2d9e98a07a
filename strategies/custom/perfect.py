"""Perfect play in a user's game, where it is small enough."""

from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.solver.state_graph import StateGraph
from ..player import Policy
from ..strategy import Strategy


class Perfect(Strategy[CustomGame]):
    """Solves a small game with no dice or secrets, and plays the quickest win or slowest loss."""

    def policy(self, game: CustomGame) -> Policy:
        (graph := StateGraph(game, "perfect")).try_first_deals()
        return lambda turn: graph.choose(turn.view.frames, turn.over, turn.keys, turn.moves)
