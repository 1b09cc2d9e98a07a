"""From a to z."""

from ...kernels.games.hangman.game import Hangman
from ..strategy import Player, Strategy
from ._letter_order import follow, starting_with


class Alphabetical(Strategy[Hangman]):
    """Guesses the alphabet from its first letter to its last."""

    @property
    def deterministic(self) -> bool:
        return True

    def player(self, game: Hangman) -> Player:
        return follow(starting_with("", game.alphabet))
