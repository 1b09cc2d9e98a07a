"""Orders of letters, and the player that follows one whatever it sees."""

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.word_lists.letter_counts import letter_counts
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


def orders_by_length(words: WordList) -> Order:
    """(word length, rank): commonest first. A length that no word has takes the list's order."""
    counts = letter_counts(words).sum(axis=1)
    counts[~counts.any(axis=1)] = counts.sum(axis=0)
    return commonest_first(counts)
