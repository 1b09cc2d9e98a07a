"""Hangman's turns, on a batch of words in lock step."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...game import ILLEGAL, LIVE, LOST, WON, Array, Batch
from ...jit.bits import literal, resize, select
from ...jit.compiling import in_place_kernel
from ...jit.lanewise import lanewise
from ...jit.tracing import Bits
from ...lanes import count_live, gather
from ...word_lists.word_list import WordList
from .word_masks import letter_positions

HIDDEN, PAST_END = -1, -2  # in `HangmanView.shown`

OTHER_LETTER = 100  # the move for a letter that no word has, which costs a life


class HangmanView:
    """What the player may see, one value a lane. Each part is worked out when it is asked for."""

    def __init__(self, batch: HangmanBatch) -> None:
        self._batch = batch

    @property
    def tried(self) -> Array:
        """The set of letters guessed so far."""
        return self._batch.tried

    @property
    def legal(self) -> Array:
        """The set of untried letters."""
        return self.tried ^ (1 << len(self._batch.words.alphabet)) - 1

    @property
    def lives(self) -> NDArray[np.int8]:
        return self._batch.lives

    @cached_property
    def lengths(self) -> NDArray[np.uint8]:
        return gather(self._batch.words.lengths, self._batch.word_index)

    @cached_property
    def revealed(self) -> Array:
        """The set of positions that hold the last guess: empty after a miss, and at the start."""
        return letter_positions(self._batch.words, self._batch.word_index, self._batch.last_guess)

    @cached_property
    def shown(self) -> NDArray[np.int8]:
        """(lanes, the longest of their words): a letter's index, `HIDDEN` or `PAST_END`."""
        words, places = self._batch.words, np.arange(self.lengths.max(initial=0))
        letters = words.text[words.starts[self._batch.word_index, None] + places]
        shown = np.where(self.tried[:, None] >> letters & 1, letters.view(np.int8), HIDDEN)
        shown[places >= self.lengths[:, None]] = PAST_END
        return shown


class HangmanBatch(Batch[HangmanView]):
    idle: NDArray[np.uint8]

    def __init__(
        self, words: WordList, word_index: NDArray[np.int32], letters: Array, lives: int
    ) -> None:
        lanes = len(word_index)
        self.words = words
        self.word_index = word_index
        self.letters = letters  # the set of each word's letters
        self.tried = np.zeros(lanes, letters.dtype)
        self.last_guess = np.full(lanes, -1, np.int8)
        self.lives = np.full(lanes, lives, np.int8)
        self.turns = np.zeros(lanes, np.int16)
        self.idle = np.zeros(lanes, np.uint8)
        self.status = np.zeros(lanes, np.int8)

    def view(self) -> HangmanView:
        return HangmanView(self)

    def step(self, moves: Array) -> int:
        state = self.last_guess, self.letters, self.tried, self.turns, self.lives, self.idle
        return _step(self.status, moves, *state, len(self.words.alphabet))

    def columns(self) -> dict[str, Array]:
        return {"turns": self.turns, "word_index": self.word_index, "lives": self.lives}

    def select(self, lanes: NDArray[np.int32]) -> Self:
        batch = copy(self)
        for name in "word_index", "letters", "tried", "last_guess", "lives", "turns", "idle":
            setattr(batch, name, gather(getattr(self, name), lanes))
        batch.status = np.zeros(len(lanes), np.int8)
        return batch


@in_place_kernel
def _step(status: Array, *rest: Any) -> int:
    _guess(status, *rest)
    return count_live(status)


@lanewise
def _guess(
    status: Bits,
    move: Bits,
    guess: Bits,
    letters: Bits,
    tried: Bits,
    turns: Bits,
    lives: Bits,
    idle: Bits,
    alphabet_size: int,
) -> dict[str, Bits]:
    """A finished lane, an illegal move and `OTHER_LETTER` each guess the empty set of letters."""
    is_letter = (move < resize(alphabet_size, move.width)) & (status == LIVE)
    counts = is_letter | (move == OTHER_LETTER) & (status == LIVE)
    guess = select(is_letter, resize(move, 8), -1)
    as_set = literal(1, letters) << guess
    is_wrong = counts & (letters & as_set == 0)
    in_vain = letters & as_set & tried != 0
    lives -= resize(is_wrong, 8)
    is_shown = letters & ~(tried | as_set) == 0
    after = select(is_shown, literal(WON, status), select(lives == 0, literal(LOST, status), LIVE))
    return {
        "guess": guess,
        "tried": tried | as_set,
        "turns": turns + resize(counts, 16),
        "lives": lives,
        "idle": select(in_vain, idle + 1, select(counts, 0, idle)),
        "status": select(status == LIVE, select(counts, after, ILLEGAL), status),
    }
