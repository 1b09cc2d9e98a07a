"""`move(game)`, for users' plain classes and OpenSpiel's games."""

from typing import Any

from ...bots.shape import Bot, Candidate, Shape
from ...player import Ask


class OwnCopy(Shape):
    games = ("objects",)
    tag = "game"
    usage = "move(game)"
    names = ("move",)

    def fits(self, candidate: Candidate) -> bool:
        if any(base.__module__ == "pyspiel" for base in getattr(candidate.owner, "__mro__", ())):
            return False  # its `step` takes OpenSpiel's own state
        first = candidate.parameters[:1]
        is_enough = bool(first) and set(candidate.required) <= set(first)
        return is_enough and first != ("pnum",) and not candidate.is_compiled

    def asker(self, plain: Any, bot: Bot, seat: int) -> Ask:
        return lambda play: bot.call(play.look(lambda state, luck: state.for_bot(luck)))


SHAPES = [OwnCopy()]
