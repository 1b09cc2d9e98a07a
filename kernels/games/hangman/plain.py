"""Hangman in plain Python."""

from collections.abc import Callable, Sequence

from ...plain_game import PlainGame
from ...word_lists.spelling import ENGLISH_LETTERS, as_letter


class PlainHangman(PlainGame):
    def __init__(self, target: str, lives: int, known_words: Callable[[], Sequence[str]]) -> None:
        self.target, self.lives, self.known_words = target, lives, known_words
        self.discovered = ["_"] * len(target)
        self.wrong_letters: list[str] = []
        self.moves: list[str] = []

    @property
    def game_finished(self) -> bool:
        return not self.lives or "_" not in self.discovered

    def make_move(self, move: str) -> None:
        """Guesses a letter. A wrong one costs a life, also when it is repeated."""
        letter = move if type(move) is str and move in ENGLISH_LETTERS else as_letter(move)
        target, discovered = self.target, self.discovered
        self.moves.append(letter)
        if letter not in target:
            self.lives, self.idle = self.lives - 1, 0
            self.wrong_letters.append(letter)
        elif discovered[place := target.find(letter)] == letter:
            self.idle += 1
        else:
            while place >= 0:
                discovered[place], self.idle = letter, 0
                place = target.find(letter, place + 1)
