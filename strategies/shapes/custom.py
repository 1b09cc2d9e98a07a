"""`move(state, legal)`: plain Python, for any game that a user's file adds."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from ...kernels.games.custom.batch import CustomView
from ...kernels.games.custom.custom_game import CustomGame
from ...kernels.jit.move_sets import as_flags
from ..strategy import Player, Turn
from . import Bot, Candidate, IllegalMove, Shape


class StateAndMoves(Shape[CustomGame]):
    games = ("custom",)
    usage = "move(state, legal)"
    names = ("move",)
    fills_in = ("game", "pnum")

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(2) and not candidate.is_compiled

    def filled_in(self, game: CustomGame) -> dict[str, Callable[[int], Any]]:
        return {"game": lambda seat: game.record}

    def start(self, game: CustomGame, bot: Bot, seat: int) -> Player:
        def play(turn: Turn[CustomView]) -> None:
            if len(turn.over) and not turn.over[0]:
                allowed = as_flags(turn.view.legal, game.span.move_count)[0]
                legal = np.flatnonzero(allowed).tolist()
                move = bot.call(turn.view.states[0].tolist(), legal.copy())
                if not isinstance(move, numbers.Integral) or move not in legal:
                    raise IllegalMove(move)
                turn.moves[0] = move

        return play


SHAPES = [StateAndMoves()]
