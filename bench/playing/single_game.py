"""One game, moved a step at a time."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...kernels.game import ILLEGAL, LIVE, Array, Deals, Game
from ...strategies.strategy import Player, Turn
from .referee import Referee


class SingleGame:
    """A batch of one lane, so that the kernels referee. `moves` includes the opening's."""

    def __init__(self, game: Game[Any], deals: Deals) -> None:
        self.game, self.deals = game, deals
        self.batch: Any = game.start(deals)
        opening = self.batch.opening
        self.moves: list[int] = [] if opening is None else opening[0].tolist()
        self.dealt = len(self.moves)

    @property
    def seat(self) -> int:
        """Whose move it is."""
        return int(self.batch.turn % self.game.players)

    @property
    def status(self) -> int:
        return int(self.batch.status[0])

    @property
    def is_over(self) -> bool:
        return self.status != LIVE

    def make(self, move: int) -> bool:
        """Makes the move if it is legal, and says whether it was."""
        limits = np.iinfo(self.game.move_type)
        if self.is_over or not limits.min <= move <= limits.max:
            return False
        self.batch.step(self._lane(move))
        if self.status == ILLEGAL + self.seat:
            self.batch.status[0] = LIVE  # nothing else has changed
            return False
        self.batch.turn += 1
        self.moves.append(move)
        return True

    def new_turn(self) -> Turn[Any]:
        """For the seat to move, with the random keys that it has in a run."""
        return Referee(self.game, []).turns(self.deals)[self.seat]

    def ask(self, player: Player, turn: Turn[Any], view: Any = None) -> int:
        """The player's move here. It is not made."""
        turn.view = self.batch.view() if view is None else view
        turn.over, turn.number, turn.moves = (
            self.batch.status.copy(),
            self.batch.turn,
            self._lane(0),
        )
        turn.history = [self._lane(move) for move in self.moves]
        player(turn)
        return int(turn.moves[0])

    def _lane(self, move: int) -> Array:
        return np.array([move], self.game.move_type)
