"""A game whose positions are Python objects."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ...errors import InputError
from ...game import Array, Breakdown, Deals, Game
from ...parameters import Parameter
from .luck import Luck
from .play import Code, Play, PlayBatch
from .state import State

MOST_TURNS = Parameter(
    "most_turns", int, False, 1000, "a game that lasts this long is drawn", low=1, high=32767
)


class ObjectGame(Game[Sequence[Play]]):
    pays_at_the_end: ClassVar = True
    lanes: ClassVar = 256
    breakdowns: ClassVar = (Breakdown("histogram", "turns", "Game lengths", "Moves in the game"),)

    if TYPE_CHECKING:
        opening: Any = 0
        most_turns: ClassVar[Any]
        has_chance: ClassVar[bool]  # in its deal or its moves
        has_secret_moves: ClassVar[bool]  # so a person is not told the opponent's
        is_shared: ClassVar[bool]  # both seats always get the same points

    @abstractmethod
    def new_state(self, luck: Luck) -> State: ...

    @abstractmethod
    def running(self, luck: Luck, state: State | None = None) -> AbstractContextManager[Any]:
        """For the game's code: its dice come from this luck, and its faults become one line."""

    @abstractmethod
    def why_not_searched(self) -> str | None:
        """If a search would see what it should not: the cause and the fix."""

    def start(self, deals: Deals) -> PlayBatch:
        return PlayBatch(self, deals.keys().tolist())

    def plain_games(self, deals: Deals) -> Iterator[Play]:
        return (Play(self, key) for key in deals.keys().tolist())

    def plain_move(self, code: int) -> Code:
        return Code(code)

    def dealt(self, deals: Deals) -> Array:
        if self.has_chance:
            return super().dealt(deals)
        opening = self.start(deals).opening if self.opening else None
        return np.zeros((deals.count, 1), np.int32) if opening is None else opening

    @property
    def variety(self) -> str:
        return "give the game opening=2 or more, or use a strategy that varies its moves"

    def needs_rules(self, what: str) -> InputError:
        return InputError(
            f"{what} needs a game that is written as playout.kernels.Rules, and {self.name} is "
            "not: rewrite it so, or play it with random, mcts and your own bots."
        )


def check_players(title: str, players: int, fix: str = "use one for one or two") -> None:
    if players > 2:
        raise InputError(
            f"{title} has {players} players, and Playout does not yet play games for three or "
            f"more: {fix}."
        )
