"""Hangman."""

from collections.abc import Sequence

from ....kernels.games.hangman.game import Hangman
from ....kernels.single_game import SingleGame
from ....reports.folder.frames import Cell, Frame, Part, facts_part
from ..hangman import guesses_in, word_in
from ._drawing import Drawing

_GALLOWS = (
    "M10 95H70",
    "M25 95V6",
    "M25 6H68M25 22L41 6",
    "M68 6V20",
    "M68 20a9 9 0 0 0 0 18a9 9 0 0 0 0-18",
    "M68 38V64",
    "M68 44L56 56",
    "M68 44L80 56",
    "M68 64L57 81",
    "M68 64L79 81",
)


class HangmanDrawing(Drawing[Hangman]):
    def frame(self, single: SingleGame, best: Sequence[int]) -> Frame:
        word, guesses = word_in(single), guesses_in(single)
        lives, most = int(single.batch.lives[0]), self.game.lives
        drawn = (most - lives) * len(_GALLOWS) // most
        strokes = [Cell(path, "hidden" * (k >= drawn)) for k, path in enumerate(_GALLOWS)]
        slots = [Cell(letter, "hidden" * (letter not in guesses)) for letter in word]
        keys = [
            Cell(letter, ("right" if letter in word else "wrong") * (letter in guesses))
            for letter in self.game.alphabet
        ]
        return [
            Part("strokes", self.with_news("gallows", strokes)),
            Part("slots", self.with_news("word", slots)),
            Part("keys", self.with_news("letters", keys)),
            facts_part(("Lives", f"{lives} of {most}")),
        ]


DRAWING = HangmanDrawing
