"""The commonest letters of the known words first."""

from typing import ClassVar

from ...kernels.games.hangman.game import Hangman
from ...kernels.word_lists.letter_counts import letter_counts
from ..player import Policy
from ..strategy import Strategy
from ._letter_order import commonest_first, follow


class ListFrequency(Strategy[Hangman]):
    """Guesses by how often each letter occurs in the known words."""

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        return follow(commonest_first(letter_counts(game.known_words).sum(axis=(0, 1))))
