"""Depth-limited search with an evaluation."""

from typing import Any, ClassVar

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import parameter
from ..player import Policy
from ..strategy import Strategy
from ._negamax import deepest_search, negamax_policy


class AlphaBeta(Strategy[Game[Any]]):
    """Searches a fixed number of moves ahead, then evaluates: on a board, by threats."""

    depth: int = parameter(default=4, help="moves to look ahead, counting both sides'", low=1)

    searches: ClassVar = True

    def policy(self, game: Game[Any]) -> Policy:
        depth, deepest = min(self.depth, game.searched.most_turns), deepest_search(game.searched)
        if depth > deepest:
            raise InputError(
                f"alphabeta: depth={self.depth} is too large a search in this game: "
                f"use at most {deepest}."
            )
        return negamax_policy(game.searched, depth, evaluates=True)
