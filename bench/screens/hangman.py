"""Hangman."""

from typing import Any, ClassVar

from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.games.hangman.game import Hangman
from ...kernels.single_game import SingleGame
from ...strategies.hints import hangman_hint
from ...strategies.strategy import Strategy
from ._screen import Screen

_GALLOWS = " +---+ ", " |   | ", " |   O ", " |  /|\\", " |  / \\", "=====  "
# The stroke, from 0, that draws each character of the gallows.
_STROKES = " 12222 ", " 1   3 ", " 1   4 ", " 1  657", " 1  8 9", "00000  "
_STROKE_COUNT = 10


class HangmanScreen(Screen[Hangman]):
    adviser: ClassVar = "candidates"

    def with_word(self, word: str) -> Hangman:
        return self.game.with_word(self.game.as_listed(word))

    def instructions(self) -> str:
        return "Type a letter. A wrong one costs a life, also when it is repeated."

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        word, guesses = word_in(single), guesses_in(single)
        lives = int(single.batch.lives[0])
        strokes = (self.game.lives - lives) * _STROKE_COUNT // self.game.lives
        letters = (
            Text(letter, "bold green" if letter == guesses[-1] else "bold")
            if letter in guesses
            else Text("_")
            for letter in word
        )
        missed = " ".join(letter for letter in guesses if letter not in word)
        beside = {
            1: Text(" ").join(letters),
            3: Text.assemble("Missed: ", (missed, "red")),
            4: Text.assemble("Lives: ", (str(lives), "bold red" if lives <= 2 else "bold")),
        }
        lines = []
        for row, (marks, order) in enumerate(zip(_GALLOWS, _STROKES, strict=True)):
            pairs = zip(marks, order, strict=True)
            drawn = "".join(m if k != " " and int(k) < strokes else " " for m, k in pairs)
            lines.append(Text.assemble((drawn, "yellow"), "    ", beside.get(row, "")))
        return lines

    def read(self, single: SingleGame, typed: str) -> int:
        letter, alphabet = self.game.as_listed(typed), self.game.alphabet
        if len(letter) != 1 or letter not in alphabet:
            raise InputError(f"{typed[:40]!r} is not a move: type one letter of {alphabet}.")
        return alphabet.index(letter)

    def say(self, single: SingleGame, move: int) -> str:
        return self.game.plain_move(move) or "a letter that no word has"

    def effect(self, single: SingleGame) -> str:
        *earlier, letter = list(guesses_in(single))
        verdict = "right" if letter in word_in(single) else "wrong"
        return f"{verdict} again" if letter in earlier else verdict

    def ending(self, single: SingleGame) -> str:
        return f"The word was {word_in(single)}."

    def stored_move(self, single: SingleGame, stored: Any) -> int:
        return self.game.move_codes([stored])[0]

    def hint(self, single: SingleGame, strategy: Strategy[Any]) -> int:
        return hangman_hint(single, strategy, self.policy(strategy))


def word_in(single: SingleGame) -> str:
    words, index = single.batch.words, int(single.batch.word_index[0])
    letters = words.text[words.starts[index] : words.starts[index + 1]]
    return "".join(words.alphabet[letter] for letter in letters)


def guesses_in(single: SingleGame) -> str:
    return "".join(single.game.plain_move(move) or "?" for move in single.moves)


SCREEN = HangmanScreen
