"""The player of long words."""

from typing import ClassVar

from ...kernels.games.scrabble.game import Scrabble
from ..player import Policy
from ..strategy import Strategy
from ._best_play import best_play

_MORE_THAN_ANY_SCORE = 10_000


class Longest(Strategy[Scrabble]):
    """Makes the longest word, then the one that scores most, and never exchanges."""

    deterministic: ClassVar = True

    def policy(self, game: Scrabble) -> Policy:
        return best_play(game, per_letter=_MORE_THAN_ANY_SCORE)
