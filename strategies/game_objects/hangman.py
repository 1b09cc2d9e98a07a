"""One game of hangman."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...kernels.whole_numbers import whole_setting
from ...kernels.word_lists.spelling import as_letter, as_word, built_in_words
from .turn_taking import TurnTaking, method_of


class HangmanGame(TurnTaking):
    """Guess the letters of `target`. With no `player`, a person is asked."""

    def __init__(self, target: str, player: Any = None, lives: int = 10) -> None:
        self.target = as_word(target)
        self.lives = whole_setting("lives", lives, 1, 127)
        self.discovered = ["_"] * len(self.target)
        self.wrong_letters: list[str] = []
        self._guessed: list[str] = []
        self._bots = [None if player is None else self._seat_bot(player)]

    @property
    def game_won(self) -> bool:
        return "_" not in self.discovered

    @property
    def game_lost(self) -> bool:
        return self.lives == 0

    @property
    def game_finished(self) -> bool:
        return self.game_won or self.game_lost

    def make_move(self, move: str) -> None:
        """Guesses a letter. A wrong one costs a life, also when it is repeated."""
        self._check_unfinished()
        letter = as_letter(move)
        self._idle = self._idle + 1 if letter in self.discovered else 0
        self._guessed.append(letter)
        if letter not in self.target:
            self.lives -= 1
            self.wrong_letters.append(letter)
        for position, hidden in enumerate(self.target):
            if hidden == letter:
                self.discovered[position] = letter

    def play_game(self) -> bool:
        """Plays to the end, and says whether the game was won."""
        self._play_out()
        return self.game_won

    def __str__(self) -> str:
        wrong = " ".join(self.wrong_letters) or "none"
        return f"{' '.join(self.discovered)}\nLives: {self.lives}   Wrong: {wrong}"

    def _seat_bot(self, player: Any) -> Callable[[], Any]:
        makers = {"words": lambda: list(built_in_words()), "pnum": lambda: 1}
        method = method_of(player, ("guess",), makers)
        if method.required != 1:
            return lambda: method.call(self.discovered[:], self.wrong_letters[:], self.lives)
        bot = method.instance
        if bot is not None:
            if not hasattr(bot, "full_dictionary"):
                bot.full_dictionary = list(built_in_words())
            bot.current_dictionary = bot.full_dictionary

        def guess_from_pattern() -> Any:
            if bot is not None:
                bot.guessed_letters = self._guessed[:]
            return method.call(" ".join(self.discovered) + " ")

        return guess_from_pattern

    def _prompt(self) -> str:
        return "Letter: "

    def _read(self, typed: str) -> str:
        return typed

    def _ending(self) -> str:
        return "You won." if self.game_won else f"You lost. The word was {self.target}."
