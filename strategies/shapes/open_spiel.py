"""A function `(game, player)` that returns an OpenSpiel bot."""

from __future__ import annotations

from typing import Any

from ...kernels.games.boards.board_game import BoardGame
from . import Ask, Bot, Candidate
from . import _open_spiel as open_spiel
from ._board_turns import BoardShape


class MakeBot(BoardShape):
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

    def asker(self, game: BoardGame, bot: Bot, seat: int) -> Ask:
        return open_spiel.asker(bot.call, _their_game(game), seat)


def _their_game(game: BoardGame) -> Any:
    return open_spiel.load_game(game.name, game.board.columns, game.board.rows, game.board.in_a_row)


SHAPES = [MakeBot()]
