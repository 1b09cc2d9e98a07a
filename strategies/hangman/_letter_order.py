"""Orders of letters, and the player that follows one whatever it sees."""

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.jit.compiling import kernel
from ...kernels.word_lists.entries import LONGEST_WORD
from ...kernels.word_lists.word_list import WordList
from ..player import Policy

Order = NDArray[np.int8]  # each index of the alphabet once, along the last axis


def follow(order: Order) -> Policy:
    """A player that guesses in this order. Every game is over by the end of it."""
    letters = order.tolist()
    return lambda turn: turn.moves.fill(letters[turn.number])


def starting_with(letters: str, alphabet: str) -> Order:
    """Those of the letters that the alphabet has, then the rest of it."""
    order = dict.fromkeys(letter for letter in letters + alphabet if letter in alphabet)
    return np.array([alphabet.index(letter) for letter in order], np.int8)


def commonest_first(counts: Array) -> Order:
    """Ties go alphabetically."""
    return np.argsort(-counts, kind="stable").astype(np.int8)


def letter_counts(words: WordList) -> Array:
    """(word length, letter): how often the letter occurs in words of that length."""
    counts = np.zeros((LONGEST_WORD + 1, len(words.alphabet)), np.int64)
    _count_letters(words.text, words.starts, counts)
    return counts


def orders_by_length(words: WordList) -> Order:
    """(word length, rank): commonest first. A length that no word has takes the list's order."""
    counts = letter_counts(words)
    counts[~counts.any(axis=1)] = counts.sum(axis=0)
    return commonest_first(counts)


@kernel
def _count_letters(text: Array, starts: Array, counts: Array) -> None:
    for word in range(len(starts) - 1):
        for place in range(starts[word], starts[word + 1]):
            counts[starts[word + 1] - starts[word], text[place]] += 1
