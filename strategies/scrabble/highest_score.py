"""The greedy player."""

from typing import ClassVar

from ...kernels.games.scrabble.game import Scrabble
from ..player import Policy
from ..strategy import Strategy
from ._best_play import best_play


class HighestScore(Strategy[Scrabble]):
    """Makes the play that scores most, and never exchanges."""

    deterministic: ClassVar = True

    def policy(self, game: Scrabble) -> Policy:
        return best_play(game, per_letter=0)
