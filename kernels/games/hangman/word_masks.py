"""Words as bit masks: which letters a word has, and at which positions it has one of them.

Bit k of a set of letters is the alphabet's letter k. Bit k of a set of positions is the word's
letter k, from the left. Each is 32 bits wide where that is enough, and else 64.
"""

import numpy as np
from numpy.typing import NDArray

from ...game import Array
from ...jit.bits import bits_dtype, load, store
from ...jit.compiling import kernel
from ...jit.constants import width_for
from ...jit.intrinsics import equal_bytes
from ...word_lists.word_list import WordList


def letter_sets(words: WordList) -> Array:
    """The set of each word's letters."""
    sets = np.zeros(len(words), bits_dtype(width_for(len(words.alphabet))))
    _add_letters(words.text, words.starts, sets)
    return sets


def letter_positions(words: WordList, which: NDArray[np.int32], letters: NDArray[np.int8]) -> Array:
    """For each i, the set of positions at which word `which[i]` has `letters[i]`."""
    positions = np.empty(len(which), bits_dtype(width_for(words.longest)))
    _find_letters(words.text, words.starts, which, letters, positions)
    return positions


@kernel
def _add_letters(text: Array, starts: Array, sets: Array) -> None:
    for word in range(len(sets)):
        for place in range(starts[word], starts[word + 1]):
            sets[word] |= np.uint64(1) << np.uint64(text[place])


@kernel
def _find_letters(text: Array, starts: Array, which: Array, letters: Array, found: Array) -> None:
    for i in range(len(which)):
        word = np.uint32(which[i])
        start, end = starts[word], starts[word + np.uint32(1)]
        nothing = load(found, i) & 0
        inside = ~(~nothing << (end - start))
        store(found, i, equal_bytes(text, start, letters[i], nothing) & inside)
