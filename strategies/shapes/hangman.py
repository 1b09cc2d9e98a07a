"""Plain Python hangman players."""

from typing import Any

from ...kernels.games.hangman.plain import PlainHangman
from ..bots.shape import Bot, Candidate, Makers, Shape
from ..player import Ask


class Lesson(Shape):
    games = ("hangman",)
    usage = "guess(discovered, missed, lives)"
    names = ("guess",)

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(3)

    def prepare(self, plain: PlainHangman) -> Makers:
        return {"words": lambda: list(plain.known_words())}

    def asker(self, plain: PlainHangman, bot: Bot, seat: int) -> Ask:
        guess = bot.call
        return lambda plain: guess(plain.discovered.copy(), plain.wrong_letters.copy(), plain.lives)


class Challenge(Lesson):
    """Its classes read a large dictionary when built, so each game gets a copy of one instance."""

    usage = 'guess(word), with the word as "_ p p _ e "'
    priority = -1
    copies_instance = True

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and not candidate.is_compiled

    def asker(self, plain: PlainHangman, bot: Bot, seat: int) -> Ask:
        if (instance := bot.instance) is not None:
            if not hasattr(instance, "full_dictionary"):
                instance.full_dictionary = list(plain.known_words())
            instance.current_dictionary = instance.full_dictionary

        def ask(plain: PlainHangman) -> Any:
            if instance is not None:
                instance.guessed_letters = plain.moves.copy()
            return bot.call(" ".join(plain.discovered) + " ")

        return ask


SHAPES = [Lesson(), Challenge()]
