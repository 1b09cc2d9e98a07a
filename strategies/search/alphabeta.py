"""Depth-limited search with an evaluation."""

from typing import Any, ClassVar

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import parameter
from ..player import Policy
from ..strategy import Strategy
from ._budget import Budget
from ._negamax import deepest_search, negamax_policy


class AlphaBeta(Strategy[Game[Any]]):
    """Searches a fixed number of moves ahead, then evaluates: on a board, by threats."""

    depth: int | None = parameter(
        default=4,
        help="moves to look ahead, counting both sides'; with nodes or a clock, None",
        low=1,
    )
    nodes: int | None = parameter(
        default=None, help="positions to visit for each move, ever deeper", low=1, high=10**12
    )

    searches: ClassVar = True
    sizes: ClassVar = "depth", "nodes"

    def policy(self, game: Game[Any]) -> Policy:
        positions = game.searched
        depth = min(self.depth or positions.most_turns, positions.most_turns)
        if self.nodes or self.uses_time:
            return negamax_policy(positions, depth, True, budget=Budget(self.nodes, self.uses_time))
        if depth > (deepest := deepest_search(positions)):
            raise InputError(
                f"alphabeta: depth={self.depth} is too large a search in this game: "
                f"use at most {deepest}."
            )
        return negamax_policy(positions, depth, evaluates=True)
