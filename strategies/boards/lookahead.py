"""Minimax on the game's result alone."""

from ...kernels.errors import InputError
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.parameters import parameter
from ..strategy import Player, Strategy
from ._negamax import deepest_search, negamax_player


class Lookahead(Strategy[BoardGame]):
    """Plays minimax on wins and losses alone, with no liking for quick wins."""

    max_depth: int | None = parameter(
        default=None, help="moves to look ahead, counting both sides'; None is to the end", low=1
    )
    deterministic: bool = parameter(
        default=False, help="take the lowest of the best moves, not a random one"
    )

    def player(self, game: BoardGame) -> Player:
        board = game.board
        depth, deepest = min(self.max_depth or board.cells, board.cells), deepest_search(board)
        if depth > deepest:
            how_far = "to the end" if depth == board.cells else f"{depth} moves ahead"
            raise InputError(
                f"lookahead: this board is too large to search {how_far}: "
                f'set max_depth to at most {deepest}, as in "lookahead(max_depth=4)".'
            )
        return negamax_player(board, depth, evaluates=False, lowest=self.deterministic)
