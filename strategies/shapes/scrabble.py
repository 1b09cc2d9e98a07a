"""`choose(moves, state)`, for Scrabble."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...kernels.games.scrabble.batch import ScrabbleView
from ...kernels.games.scrabble.game import Scrabble
from ...kernels.games.scrabble.moves import SIZE
from ...kernels.games.scrabble.notation import (
    FREE,
    LegalMoves,
    ScrabbleMove,
    ScrabbleState,
    board_rows,
    rack_text,
)
from ...kernels.games.scrabble.tiles import RACK_SIZE
from ..strategy import Player, Turn
from . import Bot, Candidate, IllegalMove, Shape


class Choose(Shape[Scrabble]):
    games = ("scrabble",)
    usage = "choose(moves, state)"
    names = ("choose",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(2)

    def filled_in(self, game: Scrabble) -> dict[str, Callable[[int], Any]]:
        # The search is compiled here, so that it does not count against a bot's move time.
        game.legal_plays(game.boards_from([FREE * SIZE] * SIZE), np.ones(RACK_SIZE, np.int8))
        return {}

    def start(self, game: Scrabble, bot: Bot, seat: int) -> Player:
        def play(turn: Turn[ScrabbleView]) -> None:
            view = turn.view
            counts = view.in_bag, view.points, view.opponent_points, view.scoreless
            board, rack = board_rows(view.boards), rack_text(view.rack[0])
            state = ScrabbleState(board, rack, *(count.item(0) for count in counts))
            plays = game.legal_plays(view.boards, view.rack[0])
            moves = LegalMoves(board, rack, plays, state.in_bag >= RACK_SIZE)
            given = bot.call(moves, state)
            if not isinstance(given, ScrabbleMove) or not moves.has_code(given._code):
                raise IllegalMove(given)
            turn.moves[0] = given._code

        return play


SHAPES = [Choose()]
