"""Any legal move."""

from ...kernels.game import Array
from ...kernels.games.boards.board import Board, any_move
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.jit.lanewise import lanewise
from ...kernels.jit.tracing import Bits
from ..strategy import Player, Strategy


class Random(Strategy[BoardGame]):
    """Plays any legal move, each as likely as the next."""

    def player(self, game: BoardGame) -> Player:
        board = game.board
        return lambda turn: _choose(board, turn.view.legal, turn.keys, turn.number, turn.moves)


@in_place_kernel
def _choose(board: Board, legal: Array, keys: Array, turn: int, moves: Array) -> None:
    _pick(board, legal, keys, turn, moves)


@lanewise
def _pick(board: Board, legal: Bits, key: Bits, turn: int, move: Bits) -> dict[str, Bits]:
    return {"move": any_move(board, legal, key, turn)}
