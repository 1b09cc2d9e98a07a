"""An n-gram model of words, smoothed by interpolated Kneser-Ney, as an automaton.

A state is the longest run of the latest letters that the known words contain. One further symbol,
after the alphabet, marks a word's start in a context and its end in a prediction.

    chance     (states, symbols)  of each symbol coming next
    successor  (states, symbols)  the state after it
"""

import numpy as np

from ...kernels.game import Array
from ...kernels.jit.cache import Tables
from ...kernels.word_lists.word_list import WordList

EMPTY = 0  # the state with no context
MOST_WORDS = 150_000  # a longer list is sampled evenly, to keep the tables small


def letter_model(words: WordList, order: int, discount: float) -> Tables:
    if (step := -(-len(words) // MOST_WORDS)) > 1:
        words = words.subset(np.arange(len(words)) % step == 0)
    base = len(words.alphabet) + 1
    grams = _count_grams(words, order)
    chance, successor = [np.full((1, base), 1 / base)], [np.zeros((1, base), np.int32)]
    contexts = [np.unique(codes // base) for codes, _ in grams]
    firsts = np.cumsum([0, *map(len, contexts)])
    for length, (codes, counts) in enumerate(grams):
        own = contexts[length]
        shorter = (
            np.searchsorted(contexts[length - 1], own % base ** (length - 1)) if length else [0]
        )
        seen = np.zeros((len(own), base))
        seen[np.searchsorted(own, codes // base), codes % base] = counts
        # A count of one is the least to be trusted, but gives up the least.
        spared = discount * np.minimum(seen, 1 + np.minimum(seen - 1, 2) / 2)
        kept = seen - spared + spared.sum(axis=1, keepdims=True) * chance[-1][shorter]
        chance.append(kept / seen.sum(axis=1, keepdims=True))
        after = successor[-1][shorter]
        if length + 1 < order:
            longer = contexts[length + 1]
            after[np.searchsorted(own, longer // base), longer % base] = firsts[
                length + 1
            ] + np.arange(len(longer))
        successor.append(after)
    return {
        "chance": np.concatenate(chance[1:], dtype=np.float32),
        "successor": np.concatenate(successor[1:]),
    }


def _count_grams(words: WordList, order: int) -> list[tuple[Array, Array]]:
    """For 1 to `order` symbols: each gram as a number in base `symbols`, and its count.

    Below the top order, a gram counts once for each different symbol before it.
    """
    mark = len(words.alphabet)
    text = np.insert(words.letters.astype(np.int64), words.starts.astype(np.intp), mark)
    # The gram that ends at each place, and whether it already reaches back to its word's start.
    codes, places = text[1:], np.arange(1, len(text))
    whole = np.zeros(len(codes), np.bool_)
    grams = []
    for length in range(1, order):
        longer = text[places[~whole] - length] * (mark + 1) ** length + codes[~whole]
        counted = np.concatenate([codes[whole], np.unique(longer) % (mark + 1) ** length])
        grams.append(np.unique(counted, return_counts=True))
        codes, places = longer, places[~whole]
        whole = text[places - length] == mark
    return [*grams, np.unique(codes, return_counts=True)]
