"""Monte Carlo tree search."""

from typing import Any, ClassVar

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import parameter
from ..player import Policy
from ..strategy import Strategy
from ._uct import MOST_NODES, uct_policy

_WIDEST = 64  # moves. In a wider game the tree stops growing when it is full


class Mcts(Strategy[Game[Any]]):
    """Grows a search tree by UCT, with one random playout from each new leaf."""

    simulations: int | None = parameter(
        default=100,
        help="walks down the tree for each move; under a clock, None",
        low=1,
        high=1_000_000,
    )
    exploration: float = parameter(
        default=1.0, help="UCT's constant, for rewards from -1 to 1", low=0, high=100
    )
    goal: str | None = parameter(
        default=None,
        help="what it plays for; None is points in a solo game that has them, else wins",
        choices=("wins", "points"),
    )

    searches: ClassVar = True
    sizes: ClassVar = ("simulations",)

    def policy(self, game: Game[Any]) -> Policy:
        positions = game.searched
        if (self.simulations or 0) > (
            most := MOST_NODES // min(positions.span.move_count, _WIDEST)
        ):
            raise InputError(
                f"mcts: simulations={self.simulations} takes too much memory in a game "
                f"this wide: use at most {most}."
            )
        if self.goal == "points" and not game.has_points:
            raise InputError(f"mcts: {game.name} has no points: leave out goal.")
        by_points = self.goal == "points" or (not self.goal and game.players == 1)
        return uct_policy(
            positions, self.simulations, self.exploration, by_points and game.has_points
        )
