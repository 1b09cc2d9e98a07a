"""Minimax on the game's result alone."""

from typing import Any, ClassVar

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import parameter
from ..player import Policy
from ..strategy import Strategy
from ._negamax import deepest_search, negamax_policy


class Lookahead(Strategy[Game[Any]]):
    """Plays minimax on wins and losses alone, with no liking for quick wins."""

    max_depth: int | None = parameter(
        default=None, help="moves to look ahead, counting both sides'; None is to the end", low=1
    )
    deterministic: bool = parameter(  # type: ignore[misc]
        default=False, help="take the lowest of the best moves, not a random one"
    )

    searches: ClassVar = True

    def policy(self, game: Game[Any]) -> Policy:
        positions, end = game.searched, game.searched.most_turns
        depth, deepest = min(self.max_depth or end, end), deepest_search(positions)
        if depth > deepest:
            how_far = "to the end" if depth == end else f"{depth} moves ahead"
            raise InputError(
                f"lookahead: this game is too large to search {how_far}: "
                f"set max_depth to at most {deepest}, "
                f'as in "lookahead(max_depth={min(deepest, 4)})".'
            )
        return negamax_policy(positions, depth, evaluates=False, lowest=self.deterministic)
