"""Plain Python hangman players."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, ClassVar

from ...kernels.game import MOST_IDLE_MOVES, Deals
from ...kernels.games.hangman.batch import OTHER_LETTER, HangmanView
from ...kernels.games.hangman.game import Hangman
from ...kernels.word_lists.word_list import WordList
from ..strategy import Player, Turn
from . import Ask, Bot, Candidate, IllegalMove, PlainShape


@lru_cache(maxsize=4)
def _spelt(words: WordList) -> list[str]:
    return words.spellings().to_list()


@cache
def _indexes(alphabet: str) -> dict[str, int]:
    return {letter: index for index, letter in enumerate(alphabet)}


def _as_letter(answer: Any) -> str:
    letter = unicodedata.normalize("NFC", answer).strip().lower() if isinstance(answer, str) else ""
    if len(letter) != 1 or unicodedata.category(letter)[0] not in "LM":
        raise IllegalMove(answer)
    return letter


class _HangmanShape(PlainShape[Hangman]):
    """Its `asker` takes the shown letters, the missed ones and the lives."""

    games = ("hangman",)
    names: ClassVar = ("guess",)

    def filled_in(self, game: Hangman) -> dict[str, Callable[[int], Any]]:
        return {"words": lambda _: _spelt(game.known_words).copy()}

    def start(self, game: Hangman, bot: Bot, seat: int) -> Player:
        ask, guessed = self.asker(game, bot, seat), list[str]()

        def play(turn: Turn[HangmanView]) -> None:
            view = turn.view
            shown = [game.alphabet[c] if c >= 0 else "_" for c in view.shown[0].tolist()]
            tried = [c for c, i in _indexes(game.alphabet).items() if int(view.tried[0]) >> i & 1]
            guessed.extend(letter for letter in tried if letter not in guessed)  # by a person
            missed = [letter for letter in guessed if letter not in shown]
            guessed.append(_as_letter(ask(shown, missed, int(view.lives[0]))))
            turn.moves[0] = _indexes(game.alphabet).get(guessed[-1], OTHER_LETTER)

        return play

    def secrets(self, game: Hangman, deals: Deals) -> list[str]:
        words = _spelt(game.targets)
        return [words[index] for index in game.start(deals).word_index.tolist()]

    def play_through(
        self,
        game: Hangman,
        askers: list[Ask],
        secret: str,
        moves: list[int],
        tick: Callable[[int], None],
    ) -> None:
        [ask], indexes, lives, idle = askers, _indexes(game.alphabet), game.lives, 0
        shown, hidden = ["_"] * len(secret), len(secret)
        missed: list[str] = []
        while lives and hidden and idle < MOST_IDLE_MOVES:
            tick(0)
            letter = ask(shown.copy(), missed.copy(), lives)
            if type(letter) is not str or letter not in indexes:
                letter = _as_letter(letter)
            moves.append(indexes.get(letter, OTHER_LETTER))
            if letter not in secret:
                missed.append(letter)
                lives, idle = lives - 1, 0
            elif shown[place := secret.find(letter)] == letter:
                idle += 1
            else:
                while place >= 0:
                    shown[place], hidden, idle = letter, hidden - 1, 0
                    place = secret.find(letter, place + 1)


class Lesson(_HangmanShape):
    usage: ClassVar = "guess(discovered, missed, lives)"

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(3)

    def asker(self, game: Hangman, bot: Bot, seat: int) -> Ask:
        return bot.call


class Challenge(_HangmanShape):
    """Its classes read a large dictionary when built, so each game gets a copy of one instance."""

    usage: ClassVar = 'guess(word), with the word as "_ p p _ e "'
    priority: ClassVar = -1
    copies_instance: ClassVar = True

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and not candidate.is_compiled

    def asker(self, game: Hangman, bot: Bot, seat: int) -> Ask:
        instance, guessed = bot.instance, list[str]()
        if instance is not None:
            if not hasattr(instance, "full_dictionary"):
                instance.full_dictionary = _spelt(game.known_words).copy()
            instance.current_dictionary = instance.full_dictionary

        def ask(shown: list[str], missed: list[str], lives: int) -> str:
            if instance is not None:
                instance.guessed_letters = guessed.copy()
            guessed.append(_as_letter(bot.call(" ".join(shown) + " ")))
            return guessed[-1]

        return ask


SHAPES = [Lesson(), Challenge()]
