"""The commonest letter for a length and a position."""

from typing import ClassVar

import numpy as np

from ...kernels.game import Array
from ...kernels.games.words.batch import REVEAL, WordsView, guess
from ...kernels.games.words.game import Words
from ...kernels.games.words.letters import only, without_lowest
from ...kernels.jit.bits import lowest_bit
from ...kernels.jit.compiling import kernel
from ...kernels.word_lists.letter_counts import letter_counts
from ..player import Policy
from ..strategy import Strategy


class Frequency(Strategy[Words]):
    """Guesses the commonest letter for a word's length and a position that is not ruled out.

    It takes the position where that letter has the largest share of the letters left.
    """

    deterministic: ClassVar = True

    def policy(self, game: Words) -> Policy:
        words = game.known_words
        counts = letter_counts(words)
        orders = np.argsort(-counts, kind="stable").astype(np.int8)
        totals = counts[:, 0].sum(axis=1)
        return lambda turn: _choose(counts, orders, totals, turn.view, turn.over, turn.moves)


@kernel
def _choose(
    counts: Array, orders: Array, totals: Array, view: WordsView, over: Array, moves: Array
) -> None:
    for i in range(len(moves)):
        moves[i] = REVEAL
        if over[i] or not view.attempts[i]:
            continue
        best, best_of = -1, 1
        for word in range(view.hidden.shape[1]):
            length, hidden = view.lengths[i, word], view.hidden[i, word]
            while hidden:
                position, hidden = lowest_bit(hidden), without_lowest(hidden)
                ruled_out = view.wrong[i, word, position] | view.letters_shown[i, word]
                for rank in range(orders.shape[2]):
                    letter = orders[length, position, rank]
                    if not ruled_out & only(letter):
                        break
                left = totals[length]
                while ruled_out:
                    left -= counts[length, position, lowest_bit(ruled_out)]
                    ruled_out = without_lowest(ruled_out)
                if counts[length, position, letter] * best_of > best * left:
                    best, best_of = counts[length, position, letter], left
                    moves[i] = guess(word, position, letter)
