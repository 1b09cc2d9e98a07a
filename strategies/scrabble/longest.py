"""The player of long words."""

from ...kernels.games.scrabble.game import Scrabble
from ..strategy import Player, Strategy
from ._best_play import best_play

_MORE_THAN_ANY_SCORE = 10_000


class Longest(Strategy[Scrabble]):
    """Makes the longest word, then the one that scores most, and never exchanges."""

    @property
    def deterministic(self) -> bool:
        return True

    def player(self, game: Scrabble) -> Player:
        return best_play(game, per_letter=_MORE_THAN_ANY_SCORE)
