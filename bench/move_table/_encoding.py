"""How a game's positions become arrays."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import polars as pl

from ...kernels.game import Array, Batch, Deals, Game


class Encoding(ABC):
    """`lanes` are always live ones, in order."""

    game: Game[Any]
    shape: tuple[int, ...]  # of a position
    item: type[np.integer]
    move_count: int = 0  # where the legal moves can be listed
    move_type: Any  # polars'

    def start(self, deals: Deals) -> Batch[Any]:
        """Before the moves of any opening."""
        return self.game.start(deals)

    def opening_lengths(self, deals: Deals) -> Array:
        return np.zeros(deals.count, np.int16)

    def codes(self, stored: pl.Series) -> Array:
        """Stored moves, as the kernels number them."""
        return stored.to_numpy()

    @abstractmethod
    def positions(self, view: Any, lanes: Array) -> Array:
        """As their movers may see them."""

    def exact_position(self, view: Any, lane: int) -> Any:
        """For `best_moves`, in a game that can be judged."""
        raise NotImplementedError

    def best_moves(self, position: Any, value: int) -> list[int]:
        """Those that keep this value."""
        raise NotImplementedError
