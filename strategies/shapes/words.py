"""`guess(discovered, missed, attempts, reveals)`, for Words."""

from ...kernels.games.words.plain import PlainWords
from ..bots.shape import Bot, Candidate, Makers, Shape
from ..player import Ask


class Guess(Shape):
    games = ("words",)
    usage = "guess(discovered, missed, attempts, reveals)"
    names = ("guess",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(4)

    def prepare(self, plain: PlainWords) -> Makers:
        return {"words": lambda: list(plain.known_words())}

    def asker(self, plain: PlainWords, bot: Bot, seat: int) -> Ask:
        return lambda plain: bot.call(
            [shown.copy() for shown in plain.discovered],
            [missed.copy() for missed in plain.missed],
            plain.attempts,
            plain.reveals,
        )


SHAPES = [Guess()]
