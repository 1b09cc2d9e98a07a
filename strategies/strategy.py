"""What a strategy is: its parameters, and a policy that fills in one move for each live board."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from ..kernels.game import Game
from ..kernels.parameters import Configurable
from .player import Player, Policy

G = TypeVar("G", bound=Game[Any])


class Strategy(Configurable, ABC, Generic[G]):
    """A way to play. A module in a game's folder holds one subclass, and that registers it."""

    deterministic: ClassVar[bool] = False  # it uses no chance
    searches: ClassVar[bool] = False
    sizes: ClassVar[tuple[str, ...]] = ()  # parameters that limit a search. With none, time does

    @property
    def uses_time(self) -> bool:
        return bool(self.sizes) and all(getattr(self, name) is None for name in self.sizes)

    @classmethod
    def suits(cls, game: type[Game[Any]] | Game[Any]) -> bool:
        """Whether it can play this game, which has its folder among its `families`."""
        return game.can_be_searched or not cls.searches

    @abstractmethod
    def policy(self, game: G) -> Policy:
        """Prepares to play this game, once in each worker.

        The policy is first called with no lanes, so that its kernels compile before timing starts.
        """

    def load(self, game: G) -> Player:
        return Player(game.guarded(self.policy(game)))
