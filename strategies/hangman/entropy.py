"""The letter whose answer tells the most about the word."""

from functools import partial
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.games.hangman.game import Hangman
from ...kernels.jit.cache import Tables, cached_tables
from ...kernels.jit.compiling import kernel
from ...kernels.word_lists.word_list import WordList
from ..player import Policy
from ..strategy import Strategy
from ._decision_tree import Level, answer_to, grow_tree, walk

_FRACTION_BITS = 28  # of a logarithm
_SCATTER = 0x2545F4914F6CDD1D


class Entropy(Strategy[Hangman]):
    """Guesses the letter that splits the still-possible words best, whatever it may cost."""

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        known = game.known_words
        return walk(cached_tables(__name__, (known.digest,), lambda: _grow(known)))


def _grow(known: WordList) -> Tables:
    logs = np.zeros(np.bincount(known.lengths).max() + 1, np.int64)
    _fill_logs(logs)
    return grow_tree(known, partial(_choose, known, logs * np.arange(len(logs))))


def _choose(known: WordList, costs: Array, level: Level) -> NDArray[np.int8]:
    guesses = np.zeros(len(level.bounds) - 1, np.int8)
    level = level._replace(hidden=level.hidden.astype(np.int64))
    groups = np.zeros((4 * len(costs), 2), np.int64)
    _best_splits(known.text, known.starts, level, costs, groups, guesses)
    return guesses


@kernel
def _fill_logs(logs: Array) -> None:
    """Base 2, in whole numbers, so that every processor agrees.

    Each is the sum of its prime factors' logarithms, so splits of equal entropy tie exactly.
    """
    for prime in range(2, len(logs)):
        if logs[prime]:
            continue
        log = 0
        while prime >> (log + 1):
            log += 1
        mantissa = prime << 30 >> log  # from 1 up to 2, with 30 bits of fraction
        for _ in range(_FRACTION_BITS):  # squaring doubles the logarithm, which shows its next bit
            mantissa = mantissa * mantissa >> 30
            log = 2 * log + (mantissa >> 31)
            mantissa >>= mantissa >> 31
        power = prime
        while power < len(logs):
            for multiple in range(power, len(logs), power):
                logs[multiple] += log
            power *= prime


@kernel
def _best_splits(
    text: Array, starts: Array, level: Level, costs: Array, groups: Array, guesses: Array
) -> None:
    """The most entropy is the least sum of `costs`, n log n, over the groups of n with one answer.

    `groups` is a hash table of (answer, words). Ties go to the letter that more words contain.
    """
    bounds, words, hidden, _ = level
    for node in range(len(guesses)):
        first, end = bounds[node], bounds[node + 1]
        letters, slots = 0, 2
        for i in range(first, end):
            letters |= hidden[i]
        while slots < 2 * (end - first):
            slots *= 2
        least_cost, least_misses = costs[end - first] + 1, 0
        for letter in range(64):
            if not letters >> letter & 1:
                continue
            misses = 0
            for i in range(first, end):
                if not hidden[i] >> letter & 1:
                    misses += 1
                    continue
                answer = answer_to(letter, text, starts[words[i]], starts[words[i] + 1])
                slot = (answer ^ answer >> 32) * _SCATTER >> 32 & slots - 1
                while groups[slot, 1] and groups[slot, 0] != answer:
                    slot = slot + 1 & slots - 1
                groups[slot, 0] = answer
                groups[slot, 1] += 1
            cost = costs[misses]
            for slot in range(slots):
                cost += costs[groups[slot, 1]]
                groups[slot, 1] = 0
            if cost < least_cost or (cost == least_cost and misses < least_misses):
                guesses[node], least_cost, least_misses = letter, cost, misses
