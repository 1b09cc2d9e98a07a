"""Scrabble's word map, from a collection of letters to the words that they spell.

A collection's key is the sum of a random number for each letter, so adding a tile is one addition,
in any order. A walk through a trie costs a cache miss a letter; here one test of a small bit filter
rules out most collections, and only real anagrams are looked at.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...chance import stream_keys
from ...game import Array
from ...jit.cache import Tables, cached_tables
from ...jit.compiling import inlined, kernel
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


def word_map(words: WordList) -> WordMap:
    """Of the words of 2 to 15 letters from a to z. It is built once for each list."""
    return WordMap(**cached_tables(__name__, (words.digest,), lambda: _build(words)))


def _build(listed: WordList) -> Tables:
    tiles = np.array([max(SYMBOLS.lower().find(letter), 0) for letter in listed.alphabet], np.uint8)
    words = np.zeros((len(listed), SIZE + 1), np.uint8)
    keys, letter_keys = np.zeros(len(listed), np.uint64), stream_keys(0, 0, 0, 1, len(SYMBOLS))
    letter_keys[0] = 0
    _spell_out(tiles[listed.letters], listed.starts, letter_keys, words, keys)
    order = np.argsort(keys, kind="stable")
    order = order[keys[order] != 0]
    keys, words = keys[order], words[order]
    buckets = 1 << len(keys).bit_length()
    counts = np.bincount(
        (keys >> np.uint64(32)).astype(np.int64) * buckets >> 32, minlength=buckets
    )
    starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.uint32)
    size = 1 << (len(keys) * _BITS_A_KEY // 8).bit_length()
    filters = np.zeros(size, np.uint8), np.zeros(4 * size, np.uint8)
    built = WordMap(letter_keys, keys, words, starts, *filters)
    _fill_filters(built)
    return built._asdict()


@kernel
def _spell_out(text: Array, starts: Array, letter_keys: Array, words: Array, keys: Array) -> None:
    """A word that cannot be played keeps the key 0."""
    for word in range(len(keys)):
        letters = text[starts[word] : starts[word + 1]]
        playable = 2 <= len(letters) <= SIZE
        for letter in letters:
            playable &= letter > 0
        if playable:
            for place in range(len(letters)):
                words[word, place] = letters[place]
                keys[word] += letter_keys[letters[place]]


@kernel
def _fill_filters(words: WordMap) -> None:
    for word in range(len(words.keys)):
        _add(words.spelling, words.keys[word])
        for letter in words.words[word]:
            if letter:
                _add(words.one_short, words.keys[word] - words.letter_keys[letter])


@inlined
def _byte(bits: Array, key: np.uint64) -> np.uint64:
    return key >> np.uint64(6) & np.uint64(len(bits) - 1)


@inlined
def _two_bits(key: np.uint64) -> np.uint64:
    one, seven = np.uint64(1), np.uint64(7)
    return one << (key & seven) | one << (key >> np.uint64(3) & seven)


@inlined
def _add(bits: Array, key: np.uint64) -> None:
    bits[_byte(bits, key)] |= _two_bits(key)


@inlined
def may_hold(bits: Array, key: np.uint64) -> bool:
    """Whether a filter may hold the key. It never misses one that it does."""
    return bool(np.uint64(bits[_byte(bits, key)]) & _two_bits(key) == _two_bits(key))


@inlined
def completing(words: WordMap, bits: Array, key: np.uint64) -> int:
    """The set of letters with which a filter may hold the key. No branch waits for a load."""
    letters = 0
    for letter in range(1, len(words.letter_keys)):
        letters |= may_hold(bits, key + words.letter_keys[np.uint64(letter)]) << letter
    return letters


@inlined
def bucket_of(words: WordMap, key: np.uint64) -> tuple[int, int]:
    """The stretch of `keys` in which the key lies, if anywhere."""
    bucket = (key >> np.uint64(32)) * np.uint64(len(words.starts) - 1) >> np.uint64(32)
    return np.int64(words.starts[bucket]), np.int64(words.starts[bucket + np.uint64(1)])  # type: ignore[return-value]


@inlined
def is_word(words: WordMap, letters: Array, length: int, key: np.uint64) -> bool:
    """`key` is that of the first `length` letters."""
    if not may_hold(words.spelling, key):
        return False
    first, last = bucket_of(words, key)
    for word in range(first, last):
        if words.keys[word] == key and words.words[word, length] == 0:
            same = True
            for place in range(length):
                same &= words.words[word, place] == letters[place]
            if same:
                return True
    return False


@inlined
def may_spell(words: WordMap, key: np.uint64, blanks: int) -> bool:
    """Whether these letters and blanks may make a word."""
    return (blanks > 1) | may_hold(words.one_short if blanks else words.spelling, key)
