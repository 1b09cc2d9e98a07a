"""`choose_action(state)`, for tic-tac-toe."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernels.boards.board_game import BoardGame, BoardView
from ..plain.tic_tac_toe import TicTacToeGame
from ..strategy import Player, Turn
from . import Bot, Candidate, Shape
from ._board_turns import answer, moves_since


class ChooseAction(Shape[BoardGame]):
    games = ("tic_tac_toe",)
    usage = "choose_action(state)"
    names = ("choose_action",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1)

    def filled_in(self, game: BoardGame) -> dict[str, Callable[[int], Any]]:
        return {"game": lambda seat: TicTacToeGame()}

    def start(self, game: BoardGame, bot: Bot, seat: int) -> Player:
        def play(turn: Turn[BoardView]) -> None:
            board = ["-"] * 9
            for number, cell in enumerate(moves_since(turn, 0)):
                board[cell] = "XO"[number % 2]
            answer(turn, game.board, bot.call({"board": board, "player_x": seat == 0}))

        return play


SHAPES = [ChooseAction()]
