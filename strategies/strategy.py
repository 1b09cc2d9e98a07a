"""What a strategy is: its parameters, and a player that fills in one move for each live board."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..kernels.game import Array, Game, View
from ..kernels.parameters import Configurable

G = TypeVar("G", bound=Game[Any])


class Turn(Generic[View]):
    """One seat's turn on a batch of boards. Each array has one value a lane.

    Lanes that are `over` may be given any move. Between turns they may be dropped, from `memory`
    too, so a player keeps what it knows about a game there and nowhere else.
    """

    view: View  # what this seat may see
    over: NDArray[np.int8]  # 0 while the lane is live
    number: int  # moves made so far, by both seats
    moves: Array  # to fill in
    history: list[Array] | None = None  # every earlier turn's moves, where they are being kept

    def __init__(self, make_keys: Callable[[], NDArray[np.uint64]]) -> None:
        self._make_keys = make_keys
        self.memory: dict[str, Array] = {}  # starts empty in each batch

    @property
    def keys(self) -> NDArray[np.uint64]:
        """This seat's random key in each game, for `playout.kernels.chance`."""
        if "keys" not in self.memory:
            self.memory["keys"] = self._make_keys()
        return self.memory["keys"]


Player = Callable[[Turn[Any]], None]


class Strategy(Configurable, ABC, Generic[G]):
    """A way to play. A module in a game's folder holds one subclass, and that registers it."""

    searches: ClassVar[bool] = False

    @classmethod
    def suits(cls, game: type[Game[Any]] | Game[Any]) -> bool:
        """Whether it can play this game, which has its folder among its `families`."""
        return game.can_be_searched or not cls.searches

    @property
    def deterministic(self) -> bool:
        """Whether it uses no chance."""
        return False

    @abstractmethod
    def player(self, game: G) -> Player:
        """Prepares to play this game, once in each worker.

        The player is first called with no lanes, so that its kernels compile before timing starts.
        """
