"""`choose_action(state)`, for tic-tac-toe."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernels.games.boards.board_game import BoardGame
from ..game_objects.tic_tac_toe import TicTacToeGame
from . import Ask, Bot, Candidate
from ._board_turns import BoardShape


class ChooseAction(BoardShape):
    games = ("tic_tac_toe",)
    usage = "choose_action(state)"
    names = ("choose_action",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1)

    def filled_in(self, game: BoardGame) -> dict[str, Callable[[int], Any]]:
        return {"game": lambda seat: TicTacToeGame()}

    def asker(self, game: BoardGame, bot: Bot, seat: int) -> Ask:
        def ask(moves: list[int]) -> Any:
            board = ["-"] * 9
            for number, cell in enumerate(moves):
                board[cell] = "XO"[number % 2]
            return bot.call({"board": board, "player_x": seat == 0})

        return ask


SHAPES = [ChooseAction()]
