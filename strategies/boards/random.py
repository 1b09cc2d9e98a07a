"""Any legal move."""

from ...kernels.bits import load
from ...kernels.board import Board, count_moves, nth_move
from ...kernels.board_game import BoardGame
from ...kernels.chance import below
from ...kernels.compiling import kernel
from ...kernels.game import Array
from ..strategy import Player, Strategy


class Random(Strategy[BoardGame]):
    """Plays any legal move, each as likely as the next."""

    def player(self, game: BoardGame) -> Player:
        board = game.board
        return lambda turn: _choose(board, turn.view.legal, turn.keys, turn.number, turn.moves)


@kernel
def _choose(board: Board, legal: Array, keys: Array, turn: int, moves: Array) -> None:
    for i in range(len(moves)):
        options = load(legal, i)
        moves[i] = nth_move(board, options, below(keys[i], turn, count_moves(board, options)))
