"""One move of foresight."""

from ...kernels.chance import any_move
from ...kernels.game import Array
from ...kernels.games.boards.bitboards import moves_to, playable, winning_cells, with_steal
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.jit.bits import select
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.jit.lanewise import lanewise
from ...kernels.jit.tracing import Bits
from ..player import Policy
from ..strategy import Strategy


class Tactical(Strategy[BoardGame]):
    """Plays a winning move, else blocks the opponent's, else plays at random."""

    def policy(self, game: BoardGame) -> Policy:
        board = game.board
        return lambda turn: _choose(
            board, turn.view.mine, turn.view.theirs, turn.keys, turn.number, turn.moves
        )


@in_place_kernel
def _choose(board: Board, mine: Array, theirs: Array, keys: Array, turn: int, moves: Array) -> None:
    _best_move(board, mine, theirs, keys, turn, moves)


@lanewise
def _best_move(
    board: Board, mine: Bits, theirs: Bits, key: Bits, turn: int, move: Bits
) -> dict[str, Bits]:
    cells = playable(board, mine | theirs)
    wins = cells & winning_cells(board, mine, mine | theirs)
    blocks = cells & winning_cells(board, theirs, mine | theirs)
    options = moves_to(board, select(wins != 0, wins, select(blocks != 0, blocks, cells)))
    # Where the steal is open there is no win, and it is as good as any block.
    return {"move": any_move(board, with_steal(board, options, turn == 1), key, turn)}
