"""The commonest letters for the word's length first."""

from typing import ClassVar

from ...kernels.game import Array
from ...kernels.games.hangman.batch import HangmanView
from ...kernels.games.hangman.game import Hangman
from ...kernels.jit.compiling import kernel
from ..player import Policy, Turn
from ..strategy import Strategy
from ._letter_order import orders_by_length


class ByLength(Strategy[Hangman]):
    """Guesses by how often each letter occurs in the known words of that length."""

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        by_turn = list(orders_by_length(game.known_words).T.copy())

        def play(turn: Turn[HangmanView]) -> None:
            if turn.number == 0:
                turn.memory["lengths"] = turn.view.lengths
            _choose(by_turn[turn.number], turn.memory["lengths"], turn.moves)

        return play


@kernel
def _choose(by_length: Array, lengths: Array, moves: Array) -> None:
    for i in range(len(moves)):
        moves[i] = by_length[lengths[i]]
