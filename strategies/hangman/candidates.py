"""The likeliest letter among the words that still fit."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.games.hangman.game import Hangman
from ...kernels.jit.bits import load, lowest_bit
from ...kernels.jit.cache import cached_tables
from ...kernels.jit.compiling import kernel
from ...kernels.word_lists.word_list import MOST_LETTERS
from ..player import Policy
from ..strategy import Strategy
from ._decision_tree import Level, grow_tree, walk


class Candidates(Strategy[Hangman]):
    """Guesses the letter that most of the still-possible words contain."""

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        known = game.known_words
        return walk(cached_tables(__name__, (known.digest,), lambda: grow_tree(known, _choose)))


def _choose(level: Level) -> NDArray[np.int8]:
    guesses = np.zeros(len(level.bounds) - 1, np.int8)
    _commonest_letters(level.bounds, level.hidden, np.empty(MOST_LETTERS, np.int32), guesses)
    return guesses


@kernel
def _commonest_letters(bounds: Array, hidden: Array, counts: Array, guesses: Array) -> None:
    for node in range(len(guesses)):
        for letter in range(MOST_LETTERS):
            counts[letter] = 0
        for word in range(bounds[node], bounds[node + 1]):
            letters = load(hidden, word)
            while letters:
                counts[lowest_bit(letters)] += 1
                letters &= letters - 1
        best = 0
        for letter in range(MOST_LETTERS):
            best = letter if counts[letter] > counts[best] else best
        guesses[node] = best
