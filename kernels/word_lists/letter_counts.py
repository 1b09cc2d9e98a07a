"""How often each letter stands at each place."""

import numpy as np

from ..game import Array
from ..jit.compiling import kernel
from .entries import LONGEST_WORD
from .word_list import WordList


def letter_counts(words: WordList) -> Array:
    """(word length, position, letter)."""
    counts = np.zeros((LONGEST_WORD + 1, words.longest, len(words.alphabet)), np.int64)
    _count(words.text, words.starts, counts)
    return counts


@kernel
def _count(text: Array, starts: Array, counts: Array) -> None:
    for word in range(len(starts) - 1):
        start, end = np.int64(starts[word]), np.int64(starts[word + 1])
        for place in range(start, end):
            counts[end - start, place - start, text[place]] += 1
