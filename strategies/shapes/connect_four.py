"""`move(board)`, for connect four."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernels.boards.board_game import BoardGame, BoardView
from ..plain.connect_four_board import ConnectFourBoard
from ..strategy import Player, Turn
from . import Bot, Candidate, Shape
from ._board_turns import answer, moves_since
from ._parameter_names import works_on_cells


class Move(Shape[BoardGame]):
    games = ("connect_four",)
    usage = "move(board)"
    names = ("move",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and (
            candidate.name in self.names or not works_on_cells(candidate)
        )

    def filled_in(self, game: BoardGame) -> dict[str, Callable[[int], Any]]:
        return {"game": lambda seat: _empty_board(game)}

    def start(self, game: BoardGame, bot: Bot, seat: int) -> Player:
        board = _empty_board(game)

        def play(turn: Turn[BoardView]) -> None:
            for column in moves_since(turn, len(board.state_record)):
                board.make_move(column)
            answer(turn, game.board, bot.call(board.clone()))

        return play


def _empty_board(game: BoardGame) -> ConnectFourBoard:
    return ConnectFourBoard(game.board.columns, game.board.rows, game.board.in_a_row)


SHAPES = [Move()]
