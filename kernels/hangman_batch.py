"""Hangman's turns, on a batch of words in lock step."""

from __future__ import annotations

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .bits import literal, load, resize, select, store, traced
from .compiling import kernel
from .game import ILLEGAL, LIVE, LOST, WON, Array, Batch
from .lanes import gather
from .word_list import WordList
from .word_masks import letter_positions

HIDDEN, PAST_END = -1, -2  # in `HangmanView.shown`

# A lane's three counts share one 32-bit tally, so that one vector addition updates them all:
#
#     bit 31      24 23      16 15              0
#         |  idle  | |  lives | |     turns     |
_TURN, _LIFE, _IDLE = 1, 1 << 16, 1 << 24
_LIVES = _IDLE - _LIFE
_TALLY = np.dtype([("turns", "<i2"), ("lives", "i1"), ("idle", "u1")])


class HangmanView:
    """What the player may see, one value a lane. Each part is worked out when it is asked for."""

    def __init__(self, batch: HangmanBatch) -> None:
        self._batch = batch

    @property
    def tried(self) -> Array:
        """The set of letters guessed so far."""
        return self._batch.tried

    @cached_property
    def lives(self) -> NDArray[np.int8]:
        return self._batch.columns()["lives"]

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
    def __init__(
        self, words: WordList, word_index: NDArray[np.int32], letters: Array, lives: int
    ) -> None:
        lanes = len(word_index)
        self.words = words
        self.word_index = word_index
        self.letters = letters  # the set of each word's letters
        self.tried = np.zeros(lanes, letters.dtype)
        self.last_guess = np.full(lanes, -1, np.int8)
        self.status = np.zeros(lanes, np.int8)
        self.tally = np.full(lanes, lives * _LIFE, np.uint32)
        self.idle = self.tally.view(_TALLY)["idle"]

    def view(self) -> HangmanView:
        return HangmanView(self)

    def step(self, moves: Array) -> int:
        return _step(
            len(self.words.alphabet),
            self.letters,
            self.tried,
            self.tally,
            self.last_guess,
            self.status,
            moves,
        )

    def columns(self) -> dict[str, Array]:
        turns, lives = _turns_and_lives(self.tally)
        return {"turns": turns, "word_index": self.word_index, "lives": lives}

    def select(self, lanes: NDArray[np.int32]) -> Self:
        batch = object.__new__(type(self))
        batch.words, batch.turn = self.words, self.turn
        for name in "word_index", "letters", "tried", "last_guess", "tally":
            setattr(batch, name, gather(getattr(self, name), lanes))
        batch.status = np.zeros(len(lanes), np.int8)
        batch.idle = batch.tally.view(_TALLY)["idle"]
        return batch


@traced
def _is_letter(move: int, alphabet_size: int) -> bool:
    return (move >= 0) & (move < alphabet_size)


@traced
def _as_set(move: int, counts: bool, like: int) -> int:
    return select(counts, literal(1, like) << resize(move, 32), 0)


@traced
def _after_guess(tally: int, right: bool, repeated: bool) -> int:
    change = select(right, literal(_TURN, tally), _TURN - _LIFE)
    return select(right & repeated, tally + _IDLE, tally & (_IDLE - 1)) + change


@kernel
def _step(
    alphabet_size: int,
    letters: Array,
    tried: Array,
    tallies: Array,
    last_guess: Array,
    status: Array,
    moves: Array,
) -> int:
    """Free of branches, so that it vectorises: a finished lane guesses the empty set."""
    live = np.int32(0)
    for i in range(len(status)):
        before, move = status[i], moves[i]
        word, earlier, tally = load(letters, i), load(tried, i), load(tallies, i)
        legal = _is_letter(move, np.int8(alphabet_size))
        counts = legal & (before == LIVE)
        guess = _as_set(move, counts, word)
        tally = select(counts, _after_guess(tally, guess & word != 0, guess & earlier != 0), tally)
        store(tried, i, earlier | guess)
        store(tallies, i, tally)
        last_guess[i] = move if counts else -1
        after = np.int8(LOST if tally & _LIVES == 0 else LIVE)
        after = np.int8(WON) if word & ~(earlier | guess) == 0 else after
        after = after if legal else np.int8(ILLEGAL)
        after = after if before == LIVE else before
        status[i] = after
        live = np.int32(live + (after == LIVE))
    return int(live)


@kernel
def _turns_and_lives(tallies: Array) -> tuple[NDArray[np.int16], NDArray[np.int8]]:
    turns, lives = np.empty(len(tallies), np.int16), np.empty(len(tallies), np.int8)
    for i in range(len(tallies)):
        turns[i], lives[i] = tallies[i], tallies[i] // _LIFE  # each keeps its own low bits
    return turns, lives
