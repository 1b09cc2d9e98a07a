"""Hangman."""

import unicodedata
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from rich.text import Text

from ...kernels.errors import InputError
from ...kernels.games.hangman.game import Hangman
from ...kernels.single_game import SingleGame
from ...kernels.word_lists.entries import strip_accents
from ...kernels.word_lists.word_list import WordList
from ...reports.folder.pictures import Picture
from ...strategies.hangman.candidates import Candidates
from ...strategies.hangman.entropy import Entropy
from ...strategies.hangman.ngram import Ngram
from ...strategies.hangman.planner import Planner
from ...strategies.player import Policy
from ...strategies.strategy import Strategy
from ._screen import Screen, new_turn

_GALLOWS = " +---+ ", " |   | ", " |   O ", " |  /|\\", " |  / \\", "=====  "
# The stroke, from 0, that draws each character of the gallows.
_STROKES = " 12222 ", " 1   3 ", " 1   4 ", " 1  657", " 1  8 9", "00000  "
_STROKE_COUNT = 10
_MOST_LIVES = 127
_TREES = Candidates, Entropy, Planner


class HangmanScreen(Screen[Hangman]):
    adviser: ClassVar = "candidates"

    def with_word(self, word: str) -> Hangman:
        return self.game.with_word(self._as_listed(word))

    def instructions(self) -> str:
        return "Type a letter. A wrong one costs a life, also when it is repeated."

    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        word, guesses = self._word(single), self._guesses(single)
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
        letter, alphabet = self._as_listed(typed), self.game.alphabet
        if len(letter) != 1 or letter not in alphabet:
            raise InputError(f"{typed[:40]!r} is not a move: type one letter of {alphabet}.")
        return alphabet.index(letter)

    def say(self, single: SingleGame, move: int) -> str:
        return self.game.plain_move(move) or "a letter that no word has"

    def effect(self, single: SingleGame) -> str:
        *earlier, letter = list(self._guesses(single))
        verdict = "right" if letter in self._word(single) else "wrong"
        return f"{verdict} again" if letter in earlier else verdict

    def ending(self, single: SingleGame) -> str:
        return f"The word was {self._word(single)}."

    def stored_move(self, single: SingleGame, stored: Any) -> int:
        return self.game.move_codes([stored])[0]

    def picture(self, single: SingleGame, caption: str) -> Picture:
        word, guesses = self._word(single), self._guesses(single)
        rows = (
            " ".join(letter if letter in guesses else "_" for letter in word),
            "",
            f"Guessed: {guesses}",
            f"Missed:  {''.join(letter for letter in guesses if letter not in word)}",
        )
        return Picture(rows, caption, is_board=False)

    def hint(self, single: SingleGame, strategy: Strategy[Any]) -> int:
        """Most built-in players assume that they made every guess, so they get their own game."""
        player = self.policy(strategy)
        if isinstance(strategy, Ngram):  # it reads the whole view
            return super().hint(single, strategy)
        *own, move = self._until_untried(single, player)
        off_its_tree = isinstance(strategy, _TREES) and set(own) != set(single.moves)
        if off_its_tree and len(possible := self._possible_words(single)):
            game = replace(self.game, lives=int(single.batch.lives[0]))
            regrown = strategy.policy(game.with_lists(self.game.targets, possible))
            move = self._until_untried(single, regrown)[-1]
        return move

    def _until_untried(self, single: SingleGame, player: Policy) -> list[int]:
        """The player's guesses at this word, up to the first that the person has not made.

        So it learns nothing that the person does not know.
        """
        own = SingleGame(self.game, single.deals)
        own.batch.lives[0] = _MOST_LIVES
        turn = new_turn(own)
        while (move := turn.ask(player, own)) in single.moves and move not in own.moves:
            own.make(move)
        return [*own.moves, move]

    def _possible_words(self, single: SingleGame) -> WordList:
        known, shown = self.game.known_words, single.batch.view().shown[0]
        fits = known.lengths == len(shown)
        letters = known.text[known.starts[:-1][fits, None] + np.arange(len(shown))]
        fits[fits] = np.where(shown < 0, ~np.isin(letters, single.moves), letters == shown).all(1)
        return known.subset(fits)

    def _as_listed(self, typed: str) -> str:
        text = unicodedata.normalize("NFC", typed.strip().lower())
        return strip_accents(text) if self.game.accents == "strip" else text

    def _word(self, single: SingleGame) -> str:
        words, index = self.game.targets, int(single.batch.word_index[0])
        letters = words.text[words.starts[index] : words.starts[index + 1]]
        return "".join(words.alphabet[letter] for letter in letters)

    def _guesses(self, single: SingleGame) -> str:
        return "".join(self.game.plain_move(move) or "?" for move in single.moves)


SCREEN = HangmanScreen
