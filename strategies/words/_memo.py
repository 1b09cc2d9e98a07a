"""The best guess for each pattern that `candidates` has weighed, shared by all games.

A slot is a key, a value, and two numbers that hold the possible words if they are few. The key is
stored mixed with the rest, so that a slot which two threads tear is a miss.
"""

import numpy as np

from ...kernels.chance import draw
from ...kernels.game import Array
from ...kernels.games.words.batch import PAST_END, WORD_SHIFT, FlatView
from ...kernels.games.words.letters import only, signed
from ...kernels.jit.compiling import inlined
from ...kernels.word_lists.word_list import MOST_LETTERS
from ._possible_words import CELLS

LONGEST_IN_MEMO = 10  # letters of a pattern that fit in 64 bits
LISTED_IN_MEMO = 6  # words, three to a number
_SLOTS, _SLOT_SIZE = 1 << 20, 4
_COUNT_BITS = 20
MOST_IN_MEMO = (1 << _COUNT_BITS) - 1  # words of one length


def new_memo() -> Array:
    """No slot lies across two lines of the processor's cache."""
    memo = np.zeros((_SLOTS + 1) * _SLOT_SIZE, np.uint64)
    return memo[-memo.ctypes.data // memo.itemsize % _SLOT_SIZE :]


@inlined
def pattern_of(seen: FlatView, word: np.uint64) -> np.uint64:
    """The shown word as digits, after a 1 that keeps it from being 0.

    Wrong guesses that still tell something are hashed in, which confuses two patterns once in 2^64.
    """
    start, digits = signed(word) * seen.longest, 1
    for position in range(min(seen.longest, LONGEST_IN_MEMO)):
        digits = digits * (MOST_LETTERS + 2) + seen.shown[np.uint64(start + position)] - PAST_END
    pattern = np.uint64(digits)
    if seen.misses[word]:
        for position in range(min(seen.longest, LONGEST_IN_MEMO)):
            wrong = seen.wrong[np.uint64(start + position)] & ~seen.letters_shown[word]
            tells = (wrong != 0) & (seen.hidden[word] & only(position) != 0)
            pattern ^= draw(wrong, position) * np.uint64(tells)
    return pattern


@inlined
def slot_of(pattern: np.uint64, surplus: int) -> int:
    return (signed(draw(pattern, surplus)) & _SLOTS - 1) * _SLOT_SIZE


@inlined
def remember(
    memo: Array,
    slot: int,
    pattern: np.uint64,
    surplus: int,
    count: int,
    hits: int,
    cell: int,
    found: Array,
) -> None:
    value = ((surplus << _COUNT_BITS | count) << _COUNT_BITS | hits) << WORD_SHIFT | cell
    some = others = 0
    for place in range(3):
        some |= (found[place] & MOST_IN_MEMO) << place * _COUNT_BITS
        others |= (found[place + 3] & MOST_IN_MEMO) << place * _COUNT_BITS
    memo[slot] = pattern ^ _mixed(value, some, others)
    memo[slot + 1], memo[slot + 2], memo[slot + 3] = value, some, others


@inlined
def recall(
    memo: Array, slot: int, pattern: np.uint64, surplus: int, lists: Array, start: int
) -> tuple[bool, int, int, int]:
    """Whether the slot is this pattern's; its count, hits and cell. Its words go to `lists`."""
    value, some, others = signed(memo[slot + 1]), signed(memo[slot + 2]), signed(memo[slot + 3])
    for place in range(3):
        lists[np.uint64(start + place)] = some >> place * _COUNT_BITS & MOST_IN_MEMO
        lists[np.uint64(start + place + 3)] = others >> place * _COUNT_BITS & MOST_IN_MEMO
    rest, key = value >> WORD_SHIFT, memo[slot] ^ _mixed(value, some, others)
    is_hit = (key == pattern) & (rest >> 2 * _COUNT_BITS == surplus)
    return is_hit, rest >> _COUNT_BITS & MOST_IN_MEMO, rest & MOST_IN_MEMO, value & CELLS - 1


@inlined
def _mixed(value: int, some: int, others: int) -> np.uint64:
    return draw(np.uint64(value), some ^ others << 1)
