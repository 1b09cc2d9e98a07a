"""Monte Carlo tree search."""

import itertools
from typing import ClassVar

from ...kernels.errors import InputError
from ...kernels.games.objects.luck import Luck
from ...kernels.games.objects.object_game import ObjectGame
from ...kernels.games.objects.play import Play
from ...kernels.parameters import parameter
from ..player import Policy, own_time
from ._chooser import Chooser
from ._tree import Tree


class Mcts(Chooser):
    """Grows a search tree by UCT, with one random playout from each new leaf. Each simulation
    rolls its own dice, and deals again what the mover cannot see."""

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
        help="what it plays for; None is points in a solo or shared game with any, else wins",
        choices=("wins", "points"),
    )

    sizes: ClassVar = ("simulations",)

    def policy(self, game: ObjectGame) -> Policy:
        if reason := game.why_not_searched():
            raise InputError(f"mcts: {reason}.")
        if self.goal == "points" and not game.has_points:
            raise InputError(f"mcts: {game.name} has no points(seat): write it, or leave out goal.")
        return super().policy(game)

    def choose(self, game: ObjectGame, play: Play, luck: Luck, seconds: float) -> int:
        if len((root := play.state).moves) == 1:
            return 0
        began = own_time()
        has_no_rival = game.players == 1 or game.is_shared
        for_points = self.goal == "points" or (not self.goal and game.has_points and has_no_rival)
        tree = Tree(root, game.most_turns - len(play.moves), self.exploration, for_points)
        with game.running(luck, root):
            for done in itertools.count(1):
                tree.simulate(luck)
                if self.simulations is None:
                    if (own_time() - began) * (done + 1) / done > seconds:
                        break
                elif done == self.simulations:
                    break
        return tree.best_place()
