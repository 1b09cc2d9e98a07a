"""Hangman. A move is the index of a letter in the game's alphabet."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ...errors import InputError
from ...game import Array, Breakdown, Deals
from ...jit.constants import Span
from ...lanes import gather
from ...parameters import parameter
from ...word_lists.entries import LONGEST_WORD
from ...word_lists.word_game import WordGame
from ...word_lists.word_list import MOST_LETTERS, WordList
from .batch import OTHER_LETTER, HangmanBatch, HangmanView
from .plain import PlainHangman
from .position import HangmanPositions
from .word_masks import letter_sets

if TYPE_CHECKING:
    import polars as pl

_FINEST_SPLIT = 10**9


class Hangman(WordGame[HangmanView]):
    """Guess the letters of a hidden word; each wrong guess costs a life."""

    lives: int = parameter(default=10, help="wrong guesses that lose the game", low=1, high=127)
    words: Path | None = parameter(default=None, help="the words to guess; else the built-in list")
    known: Path | None = parameter(
        default=None, help="the words that strategies may study; else the same as words"
    )
    holdout: float = parameter(
        default=0.0, help="the share of words to guess, with only the rest known", low=0, high=1
    )

    families: ClassVar = "hangman", "search"
    move_type: ClassVar = np.int8
    lanes: ClassVar = 65536
    shrink_below: ClassVar = 0.15
    breakdowns: ClassVar = (
        Breakdown("score", "word_length", "Wins by word length", "Letters in the word"),
        Breakdown("hardest", "word", "Hardest words", "Word"),
    )
    deal_name: ClassVar = "word"

    def check(self) -> None:
        if self.holdout and self.known:
            raise InputError("hangman: holdout and known both set the known words: give only one.")
        if self.holdout == 1:
            raise InputError("hangman: holdout=1 leaves no known word: use a share such as 0.1.")

    @property
    def targets(self) -> WordList:
        """The words that are dealt. Strategies must not look at them."""
        return self._lists[0]

    @property
    def known_words(self) -> WordList:
        """The words that strategies may study."""
        return self._lists[1]

    @property
    def alphabet(self) -> str:
        """The letters of both lists, in order."""
        return self.targets.alphabet

    @cached_property
    def positions(self) -> HangmanPositions:
        return HangmanPositions(Span(len(self.alphabet)))

    def start(self, deals: Deals) -> HangmanBatch:
        word_index = deals.cases(len(self.targets))
        letters = gather(self._letter_sets, word_index)
        return HangmanBatch(self.targets, word_index, letters, self.lives)

    def plain_games(self, deals: Deals) -> Iterable[PlainHangman]:
        words, known = self.targets.as_strings(), self.known_words.as_strings
        dealt = self.start(deals).word_index.tolist()
        return (PlainHangman(words[index], self.lives, known) for index in dealt)

    def move_codes(self, moves: Sequence[str]) -> list[int]:
        return list(map(self._letter_codes.get, moves, repeat(OTHER_LETTER)))

    def plain_move(self, code: int) -> str:
        return self.alphabet[code] if 0 <= code < len(self.alphabet) else ""

    def with_lists(self, targets: WordList, known: WordList) -> Hangman:
        """The same game on other lists in its alphabet. They are not sent to workers."""
        game = replace(self)
        vars(game)["_lists"] = targets, known
        return game

    def with_word(self, word: str) -> Hangman:
        """The same game, always dealing this word, which need not be in any list."""
        if not 1 <= len(word) <= LONGEST_WORD:
            raise InputError(
                f"The word has {len(word)} letters: give one of 1 to {LONGEST_WORD} letters."
            )
        if strange := [letter for letter in word if letter not in self.alphabet]:
            raise InputError(f"No listed word has {strange[0]!r}: spell it with {self.alphabet}.")
        game = self.with_lists(self.targets.spell([word]), self.known_words)
        vars(game)["_chosen"] = {"_lists": game._lists}
        return game

    def exact_games(self) -> int:
        return len(self.targets)

    def notes(self) -> tuple[str, ...]:
        targets, known = self._lists
        if self.known:
            seen = int(targets.spellings().is_in(known.spellings().implode()).sum())
        else:
            seen = 0 if self.holdout else len(targets)
        notes = [f"The strategies know {seen:,} of the {len(targets):,} target words."]
        for path, words in self._files.items():
            notes += self.list_notes(path, words)
        return tuple(notes)

    def lookup(self, exact: bool = False) -> dict[str, Sequence[Any] | Array | pl.Series]:
        return {
            "word_index": np.arange(len(self.targets), dtype=np.int32),
            "word": self.targets.spellings(),
            "word_length": self.targets.lengths.astype(np.int16),
        }

    def stored_moves(self, moves: Array) -> pl.Series:
        """Letters, with null for a move that is not one."""
        import polars as pl

        size = len(self.alphabet)
        indexes = np.where((moves >= 0) & (moves < size), moves, size)
        return pl.Series([*self.alphabet, None]).gather(indexes)

    @cached_property
    def _files(self) -> dict[Path | None, WordList]:
        paths = dict.fromkeys([self.words, self.known or self.words])
        return {path: self.read_list(path) for path in paths}

    @cached_property
    def _lists(self) -> tuple[WordList, WordList]:
        words, known = self._files[self.words], self._files[self.known or self.words]
        if self.holdout:
            return _split(words, self.holdout)
        alphabet = "".join(sorted({*words.alphabet, *known.alphabet}))
        if len(alphabet) > MOST_LETTERS:
            raise InputError(
                f"hangman: words and known have {len(alphabet)} different letters between them, "
                f"and the limit is {MOST_LETTERS}: use two lists in the same script."
            )
        return words.in_alphabet(alphabet), known.in_alphabet(alphabet)

    @cached_property
    def _letter_codes(self) -> dict[str, int]:
        return {letter: index for index, letter in enumerate(self.alphabet)}

    @cached_property
    def _letter_sets(self) -> Array:
        return letter_sets(self.targets)


def _split(words: WordList, holdout: float) -> tuple[WordList, WordList]:
    """That share of the words, evenly spaced from the first, and the rest."""
    # In whole numbers, since multiples of the float 0.1 do not all land on every tenth word.
    share = Fraction(max(holdout, 1 / _FINEST_SPLIT)).limit_denominator(_FINEST_SPLIT)
    held = np.arange(len(words)) * share.numerator % share.denominator < share.numerator
    if held.all():
        raise InputError(
            f"hangman: holdout={holdout} leaves no known word in a list of {len(words):,}: "
            "lower it, or use a longer list."
        )
    return words.subset(held), words.subset(~held)
