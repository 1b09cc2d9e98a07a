"""From z to a."""

from typing import ClassVar

from ...kernels.games.hangman.game import Hangman
from ..player import Policy
from ..strategy import Strategy
from ._letter_order import follow, starting_with


class Reverse(Strategy[Hangman]):
    """Guesses the alphabet from its last letter to its first."""

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        return follow(starting_with(game.alphabet[::-1], game.alphabet))
