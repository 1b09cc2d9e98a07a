"""Guessing words that the known list does not have."""

from functools import lru_cache
from typing import ClassVar

import numpy as np

from ...kernels.game import Array
from ...kernels.games.hangman.batch import HIDDEN, PAST_END, HangmanView
from ...kernels.games.hangman.game import Hangman
from ...kernels.jit.cache import cached_tables
from ...kernels.jit.compiling import kernel, routine
from ...kernels.parameters import parameter
from ...kernels.word_lists.entries import LONGEST_WORD
from ..player import Policy, Turn
from ..strategy import Strategy
from ._letter_model import EMPTY, letter_model

_DISCOUNT = 0.85  # chosen on a tenth of the known words, held out from the rest of them
_REMEMBERED = 1 << 18  # positions: games share their first few


# The model's two tables, the beam, and room: slots, states, and forward and backward weights.
_Lattice = tuple[Array, Array, int, Array, Array, Array, Array]


class Ngram(Strategy[Hangman]):
    """Guesses the letter that a model of the known words' spelling finds likeliest."""

    order: int = parameter(default=6, help="letters that the model sees at once", low=2, high=7)
    beam: int = parameter(
        default=3000,
        help="spellings less likely than one in this many are dropped",
        low=100,
        high=50_000,
    )

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        known = game.known_words
        model = cached_tables(
            __name__, (known.digest, self.order), lambda: letter_model(known, self.order, _DISCOUNT)
        )
        most_nodes = (LONGEST_WORD + 1) * (self.beam + 1)
        slots = np.zeros(len(model["chance"]), np.int32)
        nodes = np.empty(most_nodes, np.int32), np.empty(most_nodes), np.empty(most_nodes)
        lattice = model["chance"], model["successor"], self.beam, slots, *nodes

        @lru_cache(_REMEMBERED)
        def guess(shown: bytes, tried: int) -> int:
            pattern = np.frombuffer(shown, np.int8)
            return _likeliest(lattice, pattern, np.uint64(tried))

        def play(turn: Turn[HangmanView]) -> None:
            shown, tried, padding = turn.view.shown, turn.view.tried, np.int8(PAST_END).tobytes()
            for lane in np.flatnonzero(turn.over == 0).tolist():
                turn.moves[lane] = guess(shown[lane].tobytes().rstrip(padding), int(tried[lane]))

        guess(b"", 0)  # compiles it
        return play


@kernel
def _likeliest(lattice: _Lattice, pattern: Array, tried: np.uint64) -> int:
    """The forward-backward algorithm, on a lattice of the model's states after each position.

    Position p's nodes are layers[p] up to layers[p + 1]. `slots` finds a state's node, if any.
    """
    chance, successor, _, slots, states, forward, backward = lattice
    end = chance.shape[1] - 1
    # Plain loops, since each of NumPy's functions would have to be compiled too.
    untried, count = np.empty(end, np.int64), 0
    for letter in range(end):
        untried[count] = letter
        count += not tried >> np.uint64(letter) & np.uint64(1)
    untried = untried[:count]
    shown, layers = np.empty(len(pattern), np.int64), np.empty(len(pattern) + 2, np.int64)
    states[0], forward[0], layers[0], layers[1] = successor[EMPTY, end], 1.0, 0, 1
    for p in range(len(pattern)):
        shown[p] = pattern[p]
        letters = untried if pattern[p] == HIDDEN else shown[p : p + 1]
        layers[p + 2] = _advance(lattice, letters, layers[p], layers[p + 1])

    for node in range(layers[-2], layers[-1]):
        backward[node] = chance[states[node], end]
    absent, here = np.empty(end), np.empty(end)
    absent[:] = 1.0
    for p in range(len(pattern) - 1, -1, -1):
        letters = untried if pattern[p] == HIDDEN else shown[p : p + 1]
        for node in range(layers[p + 1], layers[p + 2]):
            slots[states[node]] = node
        here[:] = 0.0
        for node in range(layers[p], layers[p + 1]):
            state, onward = states[node], 0.0
            for letter in letters:
                following = successor[state, letter]
                slot = slots[following]
                if layers[p + 1] <= slot < layers[p + 2] and states[slot] == following:
                    weight = chance[state, letter] * backward[slot]
                    onward += weight
                    here[letter] += forward[node] * weight
            backward[node] = onward
        total = 0.0
        for weight in here:
            total += weight
        if pattern[p] == HIDDEN and total > 0:
            for letter in untried:
                absent[letter] *= 1 - here[letter] / total
            for node in range(layers[p], layers[p + 1]):
                backward[node] /= total  # against underflow
    best = untried[0]
    for letter in untried:
        best = letter if absent[letter] < absent[best] else best
    return int(best)


@routine
def _advance(lattice: _Lattice, letters: Array, start: int, stop: int) -> int:
    """Adds the layer after nodes `start` to `stop - 1`, and gives where it ends.

    Its weights are shares of the whole, and each is at least 1 / beam, which bounds its size.
    """
    chance, successor, beam, slots, states, forward, _ = lattice
    total = 0.0
    for node in range(start, stop):
        for letter in letters:
            total += forward[node] * chance[states[node], letter]
    least, size = total / beam, stop
    for _ in range(2):  # again with a lower bar, if the weight is spread so thinly that none passes
        likeliest = 0.0
        for node in range(start, stop):
            for letter in letters:
                weight = forward[node] * chance[states[node], letter]
                likeliest = max(likeliest, weight)
                if weight >= least and size - stop < beam:
                    following = successor[states[node], letter]
                    slot = slots[following]
                    if not (stop <= slot < size and states[slot] == following):
                        slot = slots[following] = size
                        states[slot], forward[slot] = following, 0.0
                        size += 1
                    forward[slot] += weight / total
        if size > stop:
            break
        least = likeliest / 2
    return size
