"""The known words by length, and for each (length, position, letter) the set that has it there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.games.words.batch import WordsView
from ...kernels.games.words.letters import first, only, signed, without_lowest
from ...kernels.jit.bits import lowest_bit
from ...kernels.jit.cache import Tables, cached_tables
from ...kernels.jit.compiling import inlined, kernel
from ...kernels.word_lists.entries import LONGEST_WORD
from ...kernels.word_lists.word_list import WordList


class WordIndex(NamedTuple):
    """Words are numbered from 0 within their length. A set of them is a run of 64-bit blocks."""

    sizes: NDArray[np.int64]  # by length: how many words
    text_starts: NDArray[np.int64]  # by length
    text: NDArray[np.uint8]  # for each length: (word, position). Then a spare end
    set_starts: NDArray[np.int64]  # by length
    sets: NDArray[np.uint64]  # for each length: (letter, position, block)


def word_index(words: WordList) -> WordIndex:
    """Built once for each list, and shared by the workers."""
    return WordIndex(**cached_tables(__name__, (words.digest,), lambda: _build(words)))


def _build(words: WordList) -> Tables:
    sizes = np.bincount(words.lengths)
    lengths = np.arange(len(sizes))
    text_sizes, set_sizes = lengths * sizes, len(words.alphabet) * lengths * ((sizes + 63) // 64)
    index = WordIndex(
        sizes,
        np.cumsum(text_sizes) - text_sizes,
        np.zeros(text_sizes.sum() + LONGEST_WORD, np.uint8),
        np.cumsum(set_sizes) - set_sizes,
        np.zeros(set_sizes.sum(), np.uint64),
    )
    _fill(words.text, words.starts, index, np.zeros_like(sizes))
    return index._asdict()


@kernel
def _fill(text: Array, starts: Array, index: WordIndex, filled: Array) -> None:
    for word in range(len(starts) - 1):
        start = signed(starts[word])
        length = signed(starts[word + 1]) - start
        number = filled[length]
        filled[length] += 1
        for position in range(length):
            letter = text[start + position]
            index.text[index.text_starts[length] + number * length + position] = letter
            block = _set_start(index, length, position, letter) + (number >> 6)
            index.sets[block] |= only(number & 63)


@inlined
def _set_start(index: WordIndex, length: int, position: int, letter: int) -> int:
    blocks = (index.sizes[length] + 63) >> 6
    return index.set_starts[length] + (letter * length + position) * blocks


@inlined
def list_matches(
    index: WordIndex, view: WordsView, i: int, word: int, blocks: Array, filled: Array, found: Array
) -> int:
    """Lists in `found` the words that have this one's shown letters, and counts them.

    `blocks` and `filled` are room to work in. Unsigned indexes spare the test for negative ones.
    """
    length = signed(view.lengths[i, word])
    size = index.sizes[length]
    block_count, shown = np.uint64((size + 63) >> 6), first(length) & ~view.hidden[i, word]
    if not shown:
        for number in range(size):
            found[number] = number
        return size
    for block in range(block_count):
        blocks[block] = ~np.uint64(0)
    while shown:  # two sets a pass; an odd one out is taken twice
        here, shown = lowest_bit(shown), without_lowest(shown)
        there, shown = lowest_bit(shown) if shown else here, without_lowest(shown)
        one = np.uint64(_set_start(index, length, here, view.shown[i, word, here]))
        two = np.uint64(_set_start(index, length, there, view.shown[i, word, there]))
        for block in range(block_count):
            blocks[block] &= index.sets[one + block] & index.sets[two + block]
    filled_count = count = np.uint64(0)
    for block in range(block_count):  # without a branch, which would be a coin toss
        filled[filled_count] = block
        filled_count += np.uint64(blocks[block] != 0)
    for k in range(filled_count):
        members = blocks[filled[k]]
        while members:
            found[count] = signed(filled[k]) * 64 + lowest_bit(members)
            count += np.uint64(1)
            members = without_lowest(members)
    return signed(count)
