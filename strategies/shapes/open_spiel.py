"""A function `(game, player)` that returns an OpenSpiel bot."""

from __future__ import annotations

from typing import Any

from ...kernels.boards.board_game import BoardGame, BoardView
from ..plain import open_spiel
from ..strategy import Player, Turn
from . import Bot, Candidate, Shape
from ._board_turns import answer, moves_since


class MakeBot(Shape[BoardGame]):
    games = ("boards",)
    usage = "make_bot(game, player)"
    names = open_spiel.MAKER_NAMES
    priority = 4
    fills_in = ()

    def fits(self, candidate: Candidate) -> bool:
        is_maker = open_spiel.is_maker(candidate.name, candidate.parameters)
        return is_maker and set(candidate.required) <= set(candidate.parameters[:2])

    def prepare(self, game: BoardGame, bot: Bot) -> None:
        _their_game(game)

    def start(self, game: BoardGame, bot: Bot, seat: int) -> Player:
        ask = open_spiel.asker(bot.call, _their_game(game), seat)

        def play(turn: Turn[BoardView]) -> None:
            answer(turn, game.board, ask(moves_since(turn, 0)))

        return play


def _their_game(game: BoardGame) -> Any:
    return open_spiel.load_game(game.name, game.board.columns, game.board.rows, game.board.in_a_row)


SHAPES = [MakeBot()]
