"""`move(state, legal)`: plain Python, for any game that a user's file adds."""

from typing import Any

import numpy as np

from ...kernels.whole_numbers import as_flags
from ..bots.shape import Bot, Candidate, Makers, Shape
from ..player import Ask


class StateAndMoves(Shape):
    games = ("custom",)
    tag = "state"
    usage = "move(state, legal)"
    names = ("move",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(2) and not candidate.is_compiled

    def prepare(self, plain: Any) -> Makers:
        return {"game": lambda: plain.game.record}

    def asker(self, plain: Any, bot: Bot, seat: int) -> Ask:
        def ask(plain: Any) -> Any:
            view = plain.batch.view()
            legal = np.flatnonzero(as_flags(view.legal, plain.game.span.move_count)).tolist()
            move = bot.call(view.states[0].tolist(), legal)
            return int(move) if isinstance(move, bool) else move

        return ask


SHAPES = [StateAndMoves()]
