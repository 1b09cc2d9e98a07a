"""One move of foresight."""

from ...kernels.bits import load, select
from ...kernels.board import Board, count_moves, moves_to, nth_move, playable, winning_cells
from ...kernels.board_game import BoardGame
from ...kernels.chance import below
from ...kernels.compiling import kernel
from ...kernels.game import Array
from ..strategy import Player, Strategy


class Tactical(Strategy[BoardGame]):
    """Plays a winning move, else blocks the opponent's, else plays at random."""

    def player(self, game: BoardGame) -> Player:
        board = game.board
        return lambda turn: _choose(
            board, turn.view.mine, turn.view.theirs, turn.keys, turn.number, turn.moves
        )


@kernel
def _choose(board: Board, mine: Array, theirs: Array, keys: Array, turn: int, moves: Array) -> None:
    for i in range(len(moves)):
        occupied = load(mine, i) | load(theirs, i)
        cells = playable(board, occupied)
        wins = cells & winning_cells(board, load(mine, i), occupied)
        blocks = cells & winning_cells(board, load(theirs, i), occupied)
        options = moves_to(board, select(wins != 0, wins, select(blocks != 0, blocks, cells)))
        moves[i] = nth_move(board, options, below(keys[i], turn, count_moves(board, options)))
