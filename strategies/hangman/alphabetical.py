"""From a to z."""

from typing import ClassVar

from ...kernels.games.hangman.game import Hangman
from ..player import Policy
from ..strategy import Strategy
from ._letter_order import follow, starting_with


class Alphabetical(Strategy[Hangman]):
    """Guesses the alphabet from its first letter to its last."""

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        return follow(starting_with("", game.alphabet))
