"""Words. `batch.py` has its turns, and the layout of a move."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...game import Array, Breakdown, Deals
from ...parameters import parameter
from ...word_lists.entries import LONGEST_WORD
from ...word_lists.word_game import WordGame
from ...word_lists.word_list import WordList
from .batch import (
    FIELD,
    POINTS_A_REVEAL,
    POSITION_SHIFT,
    REVEAL,
    WORD_SHIFT,
    Setup,
    WordsBatch,
    WordsView,
)

if TYPE_CHECKING:
    import polars as pl

_CLOSE_GUESS = re.compile(r"([0-9])([0-9])\s*([^\s0-9])")
_SPACED_GUESS = re.compile(r"([0-9]{1,9})\s+([0-9]{1,9})\s*([^\s0-9])")


class Words(WordGame[WordsView]):
    """Uncover several words at once, a letter at a position; a right guess earns a bonus letter."""

    count: int = parameter(default=5, help="different words in a game", low=1, high=100)
    hide: float = parameter(
        default=0.7, help="the share of each word that starts hidden, at least", low=0, high=1
    )
    min_length: int = parameter(
        default=3, help="letters in the shortest word", low=1, high=LONGEST_WORD
    )
    max_length: int = parameter(
        default=9, help="letters in the longest word", low=1, high=LONGEST_WORD
    )
    reveals: int | None = parameter(
        default=None, help="letters that may be asked for; else count // 2", low=0, high=1000
    )
    attempts_divisor: int = parameter(
        default=3, help="attempts are the words' letters divided by this", low=1, high=10_000
    )

    families: ClassVar = ("words",)
    has_points: ClassVar = True
    lanes: ClassVar = 2048
    breakdowns: ClassVar = (
        Breakdown("histogram", "points", "Points a game", "Points"),
        Breakdown("histogram", "misses", "Wrong guesses a game", "Wrong guesses"),
        Breakdown("score", "attempts_at_start", "Wins by attempts given", "Attempts at the start"),
    )

    def check(self) -> None:
        super().check()
        if self.min_length > self.max_length:
            raise InputError(
                f"words: min_length={self.min_length} is above max_length={self.max_length}: "
                "lower the one, or raise the other."
            )

    @cached_property
    def known_words(self) -> WordList:
        """The list's words of the right lengths: games are dealt from them."""
        lengths = self._whole_list.lengths
        fitting = (lengths >= self.min_length) & (lengths <= self.max_length)
        found = int(np.count_nonzero(fitting))
        if found < self.count:
            name = f"the word list {self.words.name}" if self.words else "the built-in list"
            raise InputError(
                f"words: {name} has too few words of {self._lengths_text} ({found:,}) for "
                f"count={self.count}: use a longer list, a lower count, or another min_length "
                "or max_length."
            )
        return self._whole_list.subset(fitting)

    @property
    def alphabet(self) -> str:
        """The list's letters, in order."""
        return self.known_words.alphabet

    @cached_property
    def to_hide(self) -> NDArray[np.int64]:
        """By word length: the fewest positions that start hidden."""
        return np.array([round(length * self.hide) for length in range(LONGEST_WORD + 1)])

    @property
    def reveals_at_start(self) -> int:
        return self.count // 2 if self.reveals is None else self.reveals

    def most_points(self) -> int:
        attempts = self.count * self.max_length // self.attempts_divisor
        return max(POINTS_A_REVEAL * self.reveals_at_start + attempts, 1)

    def start(self, deals: Deals) -> WordsBatch:
        setup = Setup(self.count, self.to_hide, self.reveals_at_start, self.attempts_divisor)
        return WordsBatch(self.known_words, setup, deals.keys())

    def notes(self) -> tuple[str, ...]:
        dealt = f"Games are dealt from {len(self.known_words):,} words of {self._lengths_text}."
        return dealt, *self.list_notes(self.words, self._whole_list)

    def stored_moves(self, moves: Array) -> pl.Series:
        """As a person types them, with null for a number that is no move."""
        import polars as pl

        different, which = np.unique(moves, return_inverse=True)
        texts = [self._move_text(move) for move in different.tolist()]
        return pl.Series(texts, dtype=pl.String).gather(which)

    def parse_move(self, text: str, lengths: Sequence[int] | Array | None = None) -> int:
        """The move for `32a`, `3 2 a` or `r`. Given the words' `lengths`, it is a legal one."""
        typed = unicodedata.normalize("NFC", text.strip().lower())
        if typed == "r":
            return REVEAL
        match = _CLOSE_GUESS.fullmatch(typed) or _SPACED_GUESS.fullmatch(typed)
        if not match:
            raise InputError(
                f"{text[:40]!r} is not a move: give a word, a position and a letter, "
                "as in 32a or 3 2 a, or r to reveal."
            )
        word, position, letter = int(match[1]), int(match[2]), match[3]
        if not 1 <= word <= self.count:
            raise InputError(f"There is no word {word}: choose from 1 to {self.count}.")
        length = self.known_words.longest if lengths is None else lengths[word - 1]
        if not 1 <= position <= length:
            raise InputError(f"Word {word} has no position {position}: choose from 1 to {length}.")
        if letter not in self.alphabet:
            raise InputError(f"No word has {letter!r}: choose from {self.alphabet}.")
        place = (word - 1) << WORD_SHIFT | (position - 1) << POSITION_SHIFT
        return place | self.alphabet.index(letter)

    def _move_text(self, move: int) -> str | None:
        if move == REVEAL:
            return "r"
        word, position, letter = move >> WORD_SHIFT, move >> POSITION_SHIFT & FIELD, move & FIELD
        if not (0 <= word < self.count and letter < len(self.alphabet)):
            return None
        gap = " " if max(word, position) + 1 >= 10 else ""
        return gap.join([str(word + 1), str(position + 1), self.alphabet[letter]])

    @cached_property
    def _whole_list(self) -> WordList:
        return self.read_list(self.words)

    @property
    def _lengths_text(self) -> str:
        if self.min_length == self.max_length:
            return f"length {self.min_length}"
        return f"{self.min_length} to {self.max_length} letters"
