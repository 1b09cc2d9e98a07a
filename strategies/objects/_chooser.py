"""A strategy that takes one game at a time, whether or not they come in a batch."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...kernels.game import LIVE
from ...kernels.games.objects.luck import Luck
from ...kernels.games.objects.object_game import ObjectGame
from ...kernels.games.objects.play import Code, Play
from ..player import Ask, Player, Policy, Seating, Turn
from ..strategy import Strategy


class Chooser(Strategy[ObjectGame]):
    @abstractmethod
    def choose(self, game: ObjectGame, play: Play, luck: Luck, seconds: float) -> int:
        """A place among the legal moves."""

    def policy(self, game: ObjectGame) -> Policy:
        def policy(turn: Turn[Sequence[Play]]) -> None:
            for lane in np.flatnonzero(turn.over == LIVE).tolist():
                turn.moves[lane] = self._code(game, turn.view[lane], turn.keys.item(lane))

        return policy

    def load(self, game: ObjectGame) -> Player:
        return _DirectPlayer(self.policy(game), partial(self._code, game))

    def _code(self, game: ObjectGame, play: Play, key: int, seconds: float = 0.0) -> int:
        return play.state.codes()[self.choose(game, play, Luck(key, len(play.moves)), seconds)]


class _DirectPlayer(Player):
    """Against a user's bot it looks at the game itself, where others follow it on a batch."""

    def __init__(self, policy: Policy, code: Callable[[Play, int, float], int]) -> None:
        super().__init__(policy)
        self._code = code

    def new_game(self, seating: Seating, plain: Any) -> Ask:
        key = seating.new_turn().keys.item(0)

        def ask(play: Play) -> Code:
            with self.charging(seating.clock) as seconds:
                return Code(self._code(play, key, seconds))

        return ask
