"""`move(board)`, for connect four."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernels.games.boards.board_game import BoardGame
from . import Ask, Bot, Candidate
from ._board_turns import BoardShape
from ._connect_four_board import ConnectFourBoard
from ._parameter_names import works_on_cells


class Move(BoardShape):
    games = ("connect_four",)
    usage = "move(board)"
    names = ("move",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and (
            candidate.name in self.names or not works_on_cells(candidate)
        )

    def filled_in(self, game: BoardGame) -> dict[str, Callable[[int], Any]]:
        return {"game": lambda seat: _empty_board(game)}

    def asker(self, game: BoardGame, bot: Bot, seat: int) -> Ask:
        board = _empty_board(game)

        def ask(moves: list[int]) -> Any:
            for column in moves[len(board.state_record) :]:
                board.make_move(column)
            return bot.call(board.clone())

        return ask


def _empty_board(game: BoardGame) -> ConnectFourBoard:
    return ConnectFourBoard(game.board.columns, game.board.rows, game.board.in_a_row)


SHAPES = [Move()]
