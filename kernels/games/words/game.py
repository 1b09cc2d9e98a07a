"""Words. `batch.py` has its turns, and the layout of a move."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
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
    OTHER_LETTER,
    POSITION_SHIFT,
    REVEAL,
    WORD_SHIFT,
    Setup,
    WordsBatch,
    WordsView,
    guess_parts,
)
from .plain import POINTS_A_REVEAL, Guess, PlainWords, deal_words, guess_text, read_move

if TYPE_CHECKING:
    import polars as pl

MOST_WORDS = 100


class Words(WordGame[WordsView]):
    """Uncover several words at once, a letter at a position; a right guess earns a bonus letter."""

    count: int = parameter(default=5, help="different words in a game", low=1, high=MOST_WORDS)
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
        if self._always_dealt:
            return WordsBatch(self._always_dealt, setup, deals.keys(), drawn=False)
        return WordsBatch(self.known_words, setup, deals.keys())

    def with_lists(self, targets: WordList, known: WordList) -> Words:
        """The same game, always dealing all of `targets`. The lists are not sent to workers."""
        game = replace(self, count=len(targets))
        vars(game).update(_always_dealt=targets, known_words=known)
        return game

    def with_words(self, words: Sequence[str]) -> Words:
        """The same game, always dealing these words, which need not be in the list."""
        if not 1 <= len(words) <= MOST_WORDS:
            raise InputError(
                f"There are {len(words):,} words: give 1 to {MOST_WORDS}, as in cat,horse."
            )
        known = replace(self, count=1).known_words
        for number, word in enumerate(words):
            self.check_length(word)
            if word in words[:number]:
                raise InputError(f"{word!r} comes twice: give different words.")
            if strange := [letter for letter in word if letter not in known.alphabet]:
                raise InputError(
                    f"No listed word has {strange[0]!r}: spell the words with {known.alphabet}."
                )
        game = self.with_lists(targets := known.spell(words), known)
        vars(game)["_chosen"] = {"_always_dealt": targets, "known_words": known}
        return game

    def check_length(self, word: str) -> None:
        if not self.min_length <= len(word) <= self.max_length:
            bound = "min_length" if len(word) < self.min_length else "max_length"
            raise InputError(
                f"{word[:LONGEST_WORD]!r} has length {len(word)}, and this game has words of "
                f"{self._lengths_text}: change it, or use 'words({bound}={len(word)})'."
            )

    def notes(self) -> tuple[str, ...]:
        dealt = f"Games are dealt from {len(self.known_words):,} words of {self._lengths_text}."
        return dealt, *self.list_notes(self.words, self._whole_list)

    def stored_moves(self, moves: Array) -> pl.Series:
        """As a person types them, with null for a number that is no move."""
        import polars as pl

        different, which = np.unique(moves, return_inverse=True)
        texts = [self._move_text(move) for move in different.tolist()]
        return pl.Series(texts, dtype=pl.String).gather(which)

    def plain_games(self, deals: Deals) -> Iterable[PlainWords]:
        known = self.known_words.as_strings
        settings = self.hide, self.reveals_at_start, self.attempts_divisor, known
        keys = deals.keys().tolist()
        if chosen := self._always_dealt:
            return (PlainWords(chosen.as_strings(), key, *settings) for key in keys)
        return (PlainWords(deal_words(known(), self.count, key), key, *settings) for key in keys)

    def move_codes(self, moves: Sequence[Guess | str]) -> list[int]:
        return [REVEAL if isinstance(move, str) else self._guess_code(*move) for move in moves]

    def plain_move(self, code: int) -> Guess | str:
        if code == REVEAL:
            return "r"
        word, position, letter = guess_parts(code)
        return word, position, self.alphabet[letter]

    def parse_move(self, text: str, lengths: Sequence[int] | None = None) -> int:
        """The move for `32a`, `3 2 a` or `r`. Given the words' `lengths`, it is a legal one."""
        move = read_move(
            text, [self.known_words.longest] * self.count if lengths is None else lengths
        )
        if (code := self.move_codes([move])[0]) == OTHER_LETTER:
            raise InputError(f"No word has {move[2]!r}: choose from {self.alphabet}.")
        return code

    def _guess_code(self, word: int, position: int, letter: str) -> int:
        if letter not in self.alphabet:
            return OTHER_LETTER
        return word << WORD_SHIFT | position << POSITION_SHIFT | self.alphabet.index(letter)

    def _move_text(self, move: int) -> str | None:
        if move == REVEAL:
            return "r"
        word, position, letter = guess_parts(move)
        if not (0 <= word < self.count and letter < len(self.alphabet)):
            return None
        return guess_text(word, position, self.alphabet[letter])

    @cached_property
    def _always_dealt(self) -> WordList | None:
        return None

    @cached_property
    def _whole_list(self) -> WordList:
        return self.read_list(self.words)

    @property
    def _lengths_text(self) -> str:
        if self.min_length == self.max_length:
            return f"length {self.min_length}"
        return f"{self.min_length} to {self.max_length} letters"
