"""Scrabble's word map, from a collection of letters to the words that they spell.

A collection's key is the sum of a random number for each letter, so adding a tile is one addition,
in any order. A walk through a trie costs a cache miss a letter; here one test of a small bit filter
rules out most collections, and only real anagrams are looked at.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...chance import stream_keys
from ...game import Array
from ...jit.cache import Tables, cached_tables
from ...jit.compiling import inlined
from ...jit.intrinsics import prefetch
from ...jit.tracing import traced
from ...word_lists.word_list import WordList
from .moves import SIZE
from .tiles import SYMBOLS

_BITS_A_KEY = 24  # in a filter, at the least


class WordMap(NamedTuple):
    letter_keys: NDArray[np.uint64]  # by tile; 0 for a blank
    keys: NDArray[np.uint64]  # (words,) sorted
    words: NDArray[np.uint8]  # (words, 16): letters from 1, then zeros
    starts: NDArray[np.uint32]  # where the keys with each value of their top bits start
    spelling: NDArray[np.uint8]  # a filter of the keys
    one_short: NDArray[np.uint8]  # a filter of the keys with any one letter taken away
    hooks: NDArray[np.int32]  # ([before, after], letter): the letters that make a word with just it


def word_map(words: WordList) -> WordMap:
    """Of the words of 2 to 15 letters from a to z. It is built once for each list."""
    return WordMap(**cached_tables(__name__, (words.digest,), lambda: _build(words)))


def _build(listed: WordList) -> Tables:
    tiles = np.array([max(SYMBOLS.lower().find(letter), 0) for letter in listed.alphabet], np.uint8)
    letter_keys = stream_keys(0, 0, 0, 1, len(SYMBOLS))
    letter_keys[0] = 0
    words = _spell_out(tiles[listed.letters], listed.starts[:-1], listed.lengths)
    keys = np.zeros(len(words), np.uint64)
    for letters in words.T:
        keys += letter_keys[letters]
    order = np.argsort(keys, kind="stable")
    keys, words = keys[order], words[order]
    buckets = 1 << len(keys).bit_length()
    counts = np.bincount(bucket_of(keys, buckets + 1).astype(np.int64), minlength=buckets)
    starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32)
    size = 1 << (len(keys) * _BITS_A_KEY // 8).bit_length()
    spelling, one_short = np.zeros(size, np.uint8), np.zeros(4 * size, np.uint8)
    _add(spelling, keys)
    for letters in words.T:
        _add(one_short, (keys - letter_keys[letters])[letters > 0])
    hooks, twos = np.zeros((2, len(SYMBOLS)), np.int32), words[words[:, 2] == 0].astype(np.int32)
    for side in range(2):
        np.bitwise_or.at(hooks[side], twos[:, 1 - side], 1 << twos[:, side])
    return WordMap(letter_keys, keys, words, starts, spelling, one_short, hooks)._asdict()


def _spell_out(text: Array, starts: Array, lengths: Array) -> Array:
    """The words that can be played. In `text`, a letter that no tile has is 0."""
    words = np.zeros((len(starts), SIZE + 1), np.uint8)
    for place in range(SIZE):
        words[lengths > place, place] = text[starts[lengths > place] + place]
    playable: Array = words[(np.count_nonzero(words, axis=1) == lengths) & (lengths > 1)]
    return playable


def _add(bits: Array, keys: Array) -> None:
    np.bitwise_or.at(bits, _byte(keys, len(bits)), _two_bits(keys).astype(np.uint8))


# These three serve NumPy, on arrays of keys, as well as kernels.


@traced
def _byte(key: Any, size: int) -> Any:
    return key >> 6 & size - 1


@traced
def _two_bits(key: Any) -> Any:
    one = key & 0 | 1
    return one << (key & 7) | one << (key >> 3 & 7)


@traced
def bucket_of(key: Any, starts: int) -> Any:
    """The index in that many `starts` of the stretch of `keys` where the key lies, if anywhere."""
    return (key >> 32) * (starts - 1) >> 32


@inlined
def may_hold(bits: Array, key: np.uint64) -> bool:
    """Whether a filter may hold the key. It never misses one that it does."""
    return bool(bits[np.uint64(_byte(key, len(bits)))] & _two_bits(key) == _two_bits(key))


@inlined
def completing(letter_keys: Array, bits: Array, key: np.uint64) -> int:
    """The set of letters with which a filter may hold the key. No branch waits for a load."""
    letters = 0
    for letter in range(1, len(letter_keys)):
        letters |= may_hold(bits, key + letter_keys[np.uint64(letter)]) << letter
    return letters


@inlined
def is_word(words: WordMap, letters: Array, length: int, key: np.uint64) -> bool:
    """`key` is that of the first `length` letters."""
    bucket = bucket_of(key, len(words.starts))
    for word in range(words.starts[bucket], words.starts[bucket + 1]):
        place = 0
        while place < length and words.words[word, place] == letters[place]:
            place += 1
        if place == length and words.words[word, length] == 0:
            return True
    return False


@inlined
def may_spell(words: WordMap, key: np.uint64, blanks: int) -> bool:
    """Whether these letters and blanks may make a word."""
    return (blanks > 1) | may_hold(words.one_short if blanks else words.spelling, key)


@inlined
def prefetch_spelling(words: WordMap, key: np.uint64, blanks: int) -> None:
    """Starts to load what `may_spell` will read."""
    bits = words.one_short if blanks else words.spelling
    prefetch(bits, _byte(key, len(bits)))
