"""Depth-limited search with an evaluation."""

from ...kernels.errors import InputError
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.parameters import parameter
from ..strategy import Player, Strategy
from ._negamax import deepest_search, negamax_player


class AlphaBeta(Strategy[BoardGame]):
    """Searches a fixed number of moves ahead, then counts threats and open lines."""

    depth: int = parameter(default=4, help="moves to look ahead, counting both sides'", low=1)

    def player(self, game: BoardGame) -> Player:
        depth, deepest = min(self.depth, game.board.cells), deepest_search(game.board)
        if depth > deepest:
            raise InputError(
                f"alphabeta: depth={self.depth} is too large a search on this board: "
                f"use at most {deepest}."
            )
        return negamax_player(game.board, depth, evaluates=True)
