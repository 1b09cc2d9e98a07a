"""One game, moved a step at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .game import ILLEGAL, LIVE, Array, Deals, Game
from .plain_game import IllegalMove, PlainGame
from .whole_numbers import as_index


class SingleGame(PlainGame):
    """A batch of one lane, so that the kernels referee. Its moves are the kernels' numbers."""

    def __init__(self, game: Game[Any], deals: Deals, moves: Iterable[int] = ()) -> None:
        self.game, self.deals = game, deals
        self.batch: Any = game.start(deals)
        self._move = self.lane(0)
        self._most = 2 ** (8 * self._move.itemsize - 1) - 1
        opening = self.batch.opening
        self.moves: list[int] = [] if opening is None else opening[0].tolist()
        for move in moves:
            self.make(move)

    @property
    def seat_to_move(self) -> int:
        seats = self.batch.seats
        return int(self.batch.turn % self.game.players if seats is None else seats.item(0))

    @property
    def status(self) -> int:
        return self.batch.status.item(0)

    @property
    def game_finished(self) -> bool:
        return self.status != LIVE

    def make(self, move: int) -> bool:
        """Makes the move if it is legal, and says whether it was."""
        batch = self.batch
        if batch.status.item(0) != LIVE or not ~self._most <= move <= self._most:
            return False
        self._move[0] = move
        batch.step(self._move)
        if batch.status.item(0) & ~1 == ILLEGAL:
            self.batch.status[0] = LIVE  # nothing else has changed
            return False
        self.batch.turn += 1
        self.moves.append(move)
        self.idle = 0 if self.batch.idle is None else int(self.batch.idle[0])
        return True

    def make_move(self, move: Any) -> None:
        if not self.make(as_index(move, 2**63)):
            raise IllegalMove("That is not a legal move.", move)

    def lane(self, move: int) -> Array:
        return np.array([move], self.game.move_type)


def plain_games(game: Game[Any], deals: Deals) -> Iterable[PlainGame]:
    """A game with no plain twin is played by its kernels."""
    twins = game.plain_games(deals)
    return (SingleGame(game, deals.one(k)) for k in range(deals.count)) if twins is None else twins
