"""One `@njit` function of one position, lifted into a compiled loop over the batch."""

from typing import Any

from ...kernels.game import Game
from ..bots.shape import Bot, Candidate, Shape
from ..player import Policy


class Lifted(Shape):
    games = "boards", "hangman", "custom"
    tag = "njit"
    usage = "@njit move(position)"
    names = ("move", "guess")
    block = None
    priority = 20
    takes_pnum = False

    def fits(self, candidate: Candidate) -> bool:
        return candidate.is_compiled and candidate.owner is None and candidate.takes(1)

    def policy(self, game: Game[Any], bot: Bot) -> Policy:
        from ...kernels.lifting import lifted

        loop = lifted(game, bot.function, bot.arguments)
        return lambda turn: loop(turn.view, turn.moves, turn.over, turn.keys, turn.number)


SHAPES = [Lifted()]
