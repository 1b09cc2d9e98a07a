"""The known words by length, and for each (length, position, letter) the sets that have it there.

There are two: the words that have the letter just there, and those that also have it elsewhere. A
letter shows with all its copies, so for most letters the first set is the whole answer.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.games.words.letters import copies, first, only, signed, without_lowest
from ...kernels.jit.bits import lowest_bit
from ...kernels.jit.blocks.in_lanes import in_lanes
from ...kernels.jit.cache import Tables, cached_tables
from ...kernels.jit.compiling import inlined
from ...kernels.jit.tracing import Bits
from ...kernels.word_lists.entries import LONGEST_WORD
from ...kernels.word_lists.word_list import WordList

_SETS_MET = 4  # more would cost more than to sift the few words that are left
_BLOCKS_A_STEP = 16
ROOM = 64 + _SETS_MET  # that `list_matches` needs: for blocks, then for the starts of sets


class WordIndex(NamedTuple):
    """Words are numbered from 0 within their length. A set of them is a run of 64-bit blocks."""

    sizes: NDArray[np.int64]  # by length: how many words
    text_starts: NDArray[np.int64]  # by length
    text: NDArray[np.uint8]  # for each length: (word, position). Then a spare end
    repeats: NDArray[np.uint8]  # beside `text`: how many copies of that letter the word has
    set_starts: NDArray[np.int64]  # by length
    sets: NDArray[np.uint64]  # for each length: (letter, repeated, position, block). A spare end


def word_index(words: WordList) -> WordIndex:
    """Built once for each list, and shared by the workers."""
    return WordIndex(**cached_tables(__name__, (words.digest,), lambda: _build(words)))


def _build(words: WordList) -> Tables:
    sizes = np.bincount(words.lengths, minlength=LONGEST_WORD + 1)
    lengths, blocks = np.arange(len(sizes)), (sizes + 63) // 64
    text_sizes, set_sizes = lengths * sizes, 2 * len(words.alphabet) * lengths * blocks
    text_starts, set_starts = np.cumsum(text_sizes) - text_sizes, np.cumsum(set_sizes) - set_sizes
    text, repeats = np.zeros((2, text_sizes.sum() + LONGEST_WORD), np.uint8)
    sets = np.zeros(set_sizes.sum() + _BLOCKS_A_STEP, np.uint64)
    for length in np.flatnonzero(sizes).tolist():
        starts, numbers = words.starts[:-1][words.lengths == length], np.arange(sizes[length])
        columns = np.stack([words.text[starts + position] for position in range(length)])
        members = np.uint64(1) << (numbers % 64).astype(np.uint64)
        for position, letters in enumerate(columns):
            places = text_starts[length] + numbers * length + position
            text[places], repeats[places] = letters, (columns == letters).sum(0, np.uint8)
            rows = (letters.astype(np.int64) * 2 + (repeats[places] > 1)) * length + position
            np.add.at(sets, set_starts[length] + rows * blocks[length] + numbers // 64, members)
    return WordIndex(sizes, text_starts, text, repeats, set_starts, sets)._asdict()


@inlined
def list_matches(
    index: WordIndex,
    shown: Array,
    start: int,
    length: int,
    positions: Any,
    room: Array,
    found: Array,
) -> tuple[int, np.uint64]:
    """Lists in `found` the words that may have the letters at these positions of a shown word.

    Gives their count, and the positions whose letters are still to be checked.
    """
    size = index.sizes[length]
    if not positions:
        for number in range(size):
            found[number] = number
        return size, positions
    block_count, unchecked = (size + 63) >> 6, positions
    for place in range(64, ROOM):  # the last position is taken again if there are too few
        position = lowest_bit(positions)
        positions &= positions - np.uint64(without_lowest(positions) != 0)
        letter = shown[np.uint64(start + position)]
        repeated = copies(shown, start, length, letter) != only(position)
        unchecked &= ~(np.uint64(not repeated) << np.uint64(position))
        row = (2 * letter + repeated) * length + position
        room[place] = index.set_starts[length] + row * block_count
    count = np.uint64(0)
    for skipped in range(0, block_count, 64):
        blocks, filled = min(block_count - skipped, 64), np.uint64(0)
        for block in range(0, blocks, _BLOCKS_A_STEP):
            filled |= np.uint64(_meet(index.sets, room, skipped, block) << block)
        filled &= first(blocks)
        while filled:  # one loop for blocks and their members: a second's end would be a coin toss
            at = np.uint64(lowest_bit(filled))
            members = room[at]
            found[count] = (skipped + signed(at)) * 64 + lowest_bit(members)
            count += np.uint64(1)
            members = room[at] = without_lowest(members)
            filled &= filled - np.uint64(members == 0)
    return signed(count), unchecked


@in_lanes(_BLOCKS_A_STEP)
def _meet(sets: Any, room: Any, skipped: int, block: int) -> Bits:
    """Puts in `room` what the sets have in common, and gives the blocks that are not empty."""
    common = -1
    for place in range(64, ROOM):
        common &= sets[room.one(place) + skipped + block]
    room[block] = common
    return common != 0
