"""What the shapes that see one plain position of a board game have in common."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from ...kernels.game import Deals
from ...kernels.games.boards.batch import BoardView
from ...kernels.games.boards.bitboards import reach
from ...kernels.games.boards.board import Board
from ...kernels.games.boards.board_game import BoardGame
from ...kernels.whole_numbers import as_index
from ..strategy import Player, Turn
from . import Ask, Bot, IllegalMove, PlainShape


class BoardShape(PlainShape[BoardGame]):
    """Its `asker` takes the game's moves so far, those of its opening included."""

    def start(self, game: BoardGame, bot: Bot, seat: int) -> Player:
        ask, count, moves = self.asker(game, bot, seat), game.board.move_count, list[int]()

        def play(turn: Turn[BoardView]) -> None:
            assert turn.history is not None
            for lanes in turn.history[len(moves) :]:
                moves.append(lanes.item(0))
            move = as_index(given := ask(moves), count)
            if move < 0 or not turn.view.legal.tobytes()[move >> 3] >> (move & 7) & 1:
                raise IllegalMove(given)
            turn.moves[0] = move

        return play

    def secrets(self, game: BoardGame, deals: Deals) -> list[list[int]]:
        opening = game.start(deals).opening
        return [[]] * deals.count if opening is None else opening.tolist()

    def play_through(
        self,
        game: BoardGame,
        askers: list[Ask],
        secret: list[int],
        moves: list[int],
        tick: Callable[[int], None],
    ) -> None:
        count, lines = game.board.move_count, _lines_by_cell(game.board)
        free = [list(cells) for cells in _cells_by_move(game.board)]
        stones = [0, 0]
        for turn in range(game.board.cells):
            seat = turn & 1
            if turn < len(secret):
                move = secret[turn]
            else:
                tick(seat)
                move = as_index(given := askers[seat](moves), count)
                if move < 0 or not free[move]:
                    raise IllegalMove(given)
                moves.append(move)
            cell = free[move].pop()
            mine = stones[seat] = stones[seat] | 1 << cell
            for line in lines[cell]:
                if mine & line == line:
                    return

    def opening(self, secret: list[int]) -> list[int]:
        return secret.copy()


@cache
def _cells_by_move(board: Board) -> list[list[int]]:
    """The bits that each move fills, the last one first."""
    bits = range(board.width - 1, -1, -1)
    return [[b for b in bits if reach(board, move) >> b & 1] for move in range(board.move_count)]


@cache
def _lines_by_cell(board: Board) -> list[list[int]]:
    return [[line for line in board.lines if line >> bit & 1] for bit in range(board.width)]
