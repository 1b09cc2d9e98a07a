"""Words in plain Python, and its moves as people type them."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...errors import InputError
from ...plain_game import IllegalMove, PlainGame
from ...whole_numbers import as_index
from ...word_lists.spelling import as_letter

T = TypeVar("T")
Guess = tuple[int, int, str]  # a word, a position and a letter, from 0. The other move is "r"

POINTS_A_REVEAL = 3
WORDS_STREAM, HIDING_STREAM, PLAY_STREAM = range(3)  # of a deal's key
_CLOSE_GUESS = re.compile(r"([0-9])([0-9])\s*([^\s0-9])")
_SPACED_GUESS = re.compile(r"([0-9]{1,9})\s+([0-9]{1,9})\s*([^\s0-9])")
_64_BITS = 2**64 - 1


class PlainWords(PlainGame):
    def __init__(
        self,
        targets: Sequence[str],
        key: int,
        hide: float,
        reveals: int,
        attempts_divisor: int,
        known_words: Callable[[], Sequence[str]],
    ) -> None:
        self.targets, self._key, self.known_words = list(targets), key, known_words
        self.discovered = self._hide(hide)
        self.missed: list[list[tuple[int, str]]] = [[] for _ in targets]
        self.attempts, self.reveals = sum(map(len, targets)) // attempts_divisor, reveals
        self.moves: list[Guess | str] = []

    @property
    def game_won(self) -> bool:
        return not any("_" in shown for shown in self.discovered)

    @property
    def game_finished(self) -> bool:
        return self.attempts == self.reveals == 0 or self.game_won

    def make_move(self, move: Any) -> None:
        """Guesses `(word, position, letter)`, counting from 0, or spends a reveal for `"r"`."""
        guess = self._as_guess(move)
        in_vain = not (self.attempts if guess else self.reveals)
        self.idle = self.idle + 1 if in_vain else 0
        if in_vain:
            pass
        elif guess:
            self._guess(*guess)
        else:
            self.reveals -= 1
            self._show_at_random(but=None)
        self.moves.append(guess or "r")

    def _as_guess(self, move: Any) -> Guess | None:
        if isinstance(move, str) and move == "r":
            return None
        if isinstance(move, tuple | list) and len(move) == 3:
            word = as_index(move[0], len(self.targets))
            if word >= 0 and (position := as_index(move[1], len(self.targets[word]))) >= 0:
                return word, position, as_letter(move[2])
        fix = 'give (word, position, letter), from 0, or "r"'
        raise IllegalMove(f"{move!r} is not a move: {fix}.", move)

    def _hide(self, share: float) -> list[list[str]]:
        key, draws, discovered = _draw(self._key, HIDING_STREAM), itertools.count(), []
        for word in self.targets:
            shown = word
            while shown.count("_") < round(len(word) * share):
                shown = shown.replace(_pick(word, key, next(draws)), "_")
            discovered.append(list(shown))
        return discovered

    def _guess(self, word: int, position: int, letter: str) -> None:
        if self.discovered[word][position] == "_" and self.targets[word][position] == letter:
            self._show(word, letter)
            self._show_at_random(but=word)
        else:
            self.attempts -= 1
            self.missed[word] = sorted({*self.missed[word], (position, letter)})

    def _show(self, word: int, letter: str) -> None:
        for position, hidden in enumerate(self.targets[word]):
            if hidden == letter:
                self.discovered[word][position] = letter

    def _show_at_random(self, but: int | None) -> None:
        key = _draw(_draw(self._key, PLAY_STREAM), len(self.moves))
        if others := [w for w, shown in enumerate(self.discovered) if "_" in shown and w != but]:
            word = _pick(others, key, 0)
            hidden = [place for place, shown in enumerate(self.discovered[word]) if shown == "_"]
            self._show(word, self.targets[word][_pick(hidden, key, 1)])


def deal_words(known: Sequence[str], count: int, key: int) -> list[str]:
    """That many different ones, of which there must be enough."""
    key, draws, dealt = _draw(key, WORDS_STREAM), itertools.count(), dict[str, None]()
    while len(dealt) < count:
        dealt[_pick(known, key, next(draws))] = None
    return list(dealt)


def first_key(seed: int) -> int:
    """Of a run's first deal."""
    return _draw(_draw(_draw(seed, 0), 0), 0)


def read_move(typed: str, lengths: Sequence[int]) -> Guess | str:
    """From `32a`, `3 2 a` or `r`, which count from 1."""
    text = unicodedata.normalize("NFC", typed.strip().lower())
    if text == "r":
        return text
    if not (match := _CLOSE_GUESS.fullmatch(text) or _SPACED_GUESS.fullmatch(text)):
        raise InputError(
            f"{typed[:40]!r} is not a move: give a word, a position and a letter, "
            "as in 32a or 3 2 a, or r to reveal."
        )
    word, position = int(match[1]), int(match[2])
    if not 1 <= word <= len(lengths):
        raise InputError(f"There is no word {word}: choose from 1 to {len(lengths)}.")
    length = lengths[word - 1]
    if not 1 <= position <= length:
        raise InputError(f"Word {word} has no position {position}: choose from 1 to {length}.")
    return word - 1, position - 1, match[3]


def guess_text(word: int, position: int, letter: str) -> str:
    """As `read_move` reads it."""
    gap = " " if max(word, position) + 1 >= 10 else ""
    return gap.join([str(word + 1), str(position + 1), letter])


def check_useful(is_reveal: bool, attempts: int, reveals: int) -> None:
    """Refuses a person's move that would change nothing."""
    if is_reveal and not reveals:
        raise InputError("No reveals are left: guess a letter, as in 32a.")
    if not is_reveal and not attempts:
        raise InputError("No attempts are left: type r to reveal a letter.")


def _draw(key: int, counter: int) -> int:
    """`kernels.chance.draw`, without Numba."""
    x = (key + (counter + 1) * 0x9E3779B97F4A7C15) & _64_BITS
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    x = (x ^ x >> 27) * 0x94D049BB133111EB & _64_BITS
    return x ^ x >> 31


def _pick(items: Sequence[T], key: int, counter: int) -> T:
    return items[_draw(key, counter) * len(items) >> 64]
