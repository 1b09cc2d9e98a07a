"""Hangman's turns, on a batch of words in lock step."""

from __future__ import annotations

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..bits import as_int, count_bits, literal, load, select, store, traced
from ..compiling import inlined, kernel
from ..game import ILLEGAL, LIVE, LOST, WON, Array, Batch
from ..lanes import gather
from ..word_lists.word_list import WordList
from .word_masks import letter_positions

HIDDEN, PAST_END = -1, -2  # in `HangmanView.shown`

OTHER_LETTER = 100  # the move for a letter that no word has, which costs a life

_NO_GUESS, _OTHER_GUESS = 255, 254  # -1 and -2 as an int8
_RIGHT, _REPEATED, _COMPLETE = 1, 2, 4  # the bits of a verdict on a guess


class HangmanView:
    """What the player may see, one value a lane. Each part is worked out when it is asked for."""

    def __init__(self, batch: HangmanBatch) -> None:
        self._batch = batch

    @property
    def tried(self) -> Array:
        """The set of letters guessed so far."""
        return self._batch.tried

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
        _step(
            len(self.words.alphabet),
            moves,
            self.last_guess,
            self.letters,
            self.tried,
            self.turns,
            self.lives,
            self.idle,
            self.status,
        )
        return len(self.status) - int(np.count_nonzero(self.status))

    def columns(self) -> dict[str, Array]:
        return {"turns": self.turns, "word_index": self.word_index, "lives": self.lives}

    def select(self, lanes: NDArray[np.int32]) -> Self:
        batch = copy(self)
        for name in "word_index", "letters", "tried", "last_guess", "lives", "turns", "idle":
            setattr(batch, name, gather(getattr(self, name), lanes))
        batch.status = np.zeros(len(lanes), np.int8)
        return batch


@kernel
def _step(
    alphabet_size: int,
    moves: Array,
    guesses: Array,
    letters: Array,
    tried: Array,
    turns: Array,
    lives: Array,
    idle: Array,
    status: Array,
) -> None:
    """Three loops without branches, so that they vectorise.

    A loop's widest value sets how many lanes it moves at once, so only one of them touches sets.
    """
    verdicts = np.empty(len(status), np.uint8)
    _accept(alphabet_size, moves, status, guesses, turns)
    _judge(guesses, letters, tried, verdicts)
    _score(guesses, verdicts, lives, idle, status)


@inlined
def _accept(alphabet_size: int, moves: Array, status: Array, guesses: Array, turns: Array) -> None:
    for i in range(len(status)):
        move = load(moves, i)  # unsigned, so a negative one is too large
        counts = ((move < alphabet_size) | (move == OTHER_LETTER)) & (status[i] == LIVE)
        store(
            guesses, i, select(counts, select(move == OTHER_LETTER, _OTHER_GUESS, move), _NO_GUESS)
        )
        turns[i] += counts


@inlined
def _judge(guesses: Array, letters: Array, tried: Array, verdicts: Array) -> None:
    for i in range(len(verdicts)):
        word, earlier, guess = load(letters, i), load(tried, i), load(guesses, i)
        after = earlier | _as_set(guess, word)
        store(tried, i, after)
        verdicts[i] = as_int(_verdict(guess, word, earlier, after))


@inlined
def _score(guesses: Array, verdicts: Array, lives: Array, idle: Array, status: Array) -> None:
    for i in range(len(status)):
        before = load(status, i)
        verdict = select(load(guesses, i) == _OTHER_GUESS, 0, load(verdicts, i))
        guessed = load(guesses, i) != _NO_GUESS
        left = load(lives, i) - select(guessed & (verdict & _RIGHT == 0), 1, 0)
        store(lives, i, left)
        in_vain = verdict & (_RIGHT | _REPEATED) == _RIGHT | _REPEATED
        streak = load(idle, i)
        store(idle, i, select(guessed, select(in_vain, streak + 1, 0), streak))
        after = select(verdict & _COMPLETE != 0, WON, select(left == 0, LOST, LIVE))
        store(status, i, select(before == LIVE, select(guessed, after, ILLEGAL), before))


@traced
def _bit(guess: int, like: int) -> int:
    """The guess, cut to a shift that fits the width of `like`, so that it needs no range check."""
    return (literal(0, like) + guess) & (count_bits(literal(-1, like)) - 1)


@traced
def _as_set(guess: int, like: int) -> int:
    """Empty for `_NO_GUESS` and `_OTHER_GUESS`, the only guesses with bit 7 set."""
    return (~(literal(0, like) + guess) >> 7 & 1) << _bit(guess, like)


@traced
def _verdict(guess: int, word: int, earlier: int, after: int) -> int:
    """By shifts: each comparison would have to be narrowed to bytes on its own."""
    bit = _bit(guess, word)
    complete = select(word & ~after == 0, literal(_COMPLETE, word), 0)
    return (word >> bit & 1) * _RIGHT | (earlier >> bit & 1) * _REPEATED | complete
