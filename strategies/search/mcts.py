"""Monte Carlo tree search."""

from typing import Any, ClassVar

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import parameter
from ..player import Policy
from ..strategy import Strategy
from ._uct import MOST_NODES, exploration_bonuses, search_lanes


class Mcts(Strategy[Game[Any]]):
    """Grows a search tree by UCT, with one random playout from each new leaf."""

    simulations: int = parameter(
        default=100, help="walks down the tree for each move", low=1, high=1_000_000
    )
    exploration: float = parameter(
        default=1.0, help="UCT's constant, for rewards from -1 to 1", low=0, high=100
    )

    searches: ClassVar = True

    def policy(self, game: Game[Any]) -> Policy:
        positions = game.positions
        if self.simulations > (most := MOST_NODES // positions.span.move_count):
            raise InputError(
                f"mcts: simulations={self.simulations} takes too much memory on a board "
                f"this wide: use at most {most}."
            )
        bonuses = exploration_bonuses(self.simulations, self.exploration)
        return lambda turn: search_lanes(
            positions, bonuses, turn.lanes(positions.arrays(turn.view))
        )
