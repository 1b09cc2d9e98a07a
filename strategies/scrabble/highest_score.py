"""The greedy player."""

from ...kernels.games.scrabble.game import Scrabble
from ..strategy import Player, Strategy
from ._best_play import best_play


class HighestScore(Strategy[Scrabble]):
    """Makes the play that scores most, and never exchanges."""

    @property
    def deterministic(self) -> bool:
        return True

    def player(self, game: Scrabble) -> Player:
        return best_play(game, per_letter=0)
