"""Hangman in plain Python."""

from collections.abc import Callable, Sequence

from ...plain_game import MOST_IDLE_MOVES, PlainGame
from ...word_lists.spelling import ENGLISH_LETTERS, as_letter


class PlainHangman(PlainGame):
    def __init__(self, target: str, lives: int, known_words: Callable[[], Sequence[str]]) -> None:
        self.target, self.lives, self.known_words = target, lives, known_words
        self.discovered = ["_"] * len(target)
        self.wrong_letters: list[str] = []
        self.moves: list[str] = []
        self.idle = 0

    @property
    def game_finished(self) -> bool:
        return not self.lives or "_" not in self.discovered

    def seat_to_ask(self) -> int | None:
        return 0 if self.lives and self.idle < MOST_IDLE_MOVES and "_" in self.discovered else None

    def make_move(self, move: str) -> None:
        """Guesses a letter. A wrong one costs a life, also when it is repeated."""
        if type(move) is not str or move not in ENGLISH_LETTERS:
            move = as_letter(move)
        self.moves.append(move)
        if move not in self.target:
            self.lives -= 1
            self.wrong_letters.append(move)
            self.idle = 0
        elif self.discovered[place := self.target.find(move)] == move:
            self.idle += 1
        else:
            self.idle = 0
            while place >= 0:
                self.discovered[place] = move
                place = self.target.find(move, place + 1)
