"""The rules that tic-tac-toe and connect four share: place stones in turn, and make a line."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ...errors import InputError
from ...game import Array, Breakdown, Deals, Game
from ...parameters import parameter
from .batch import BoardBatch, BoardView
from .board import Board
from .board_id import ids_from_moves
from .notation import position_text
from .openings import MOST_LISTED, NO_MOVE, all_openings, random_openings, read_book
from .plain import PlainBoard
from .position import BoardPositions

if TYPE_CHECKING:
    import polars as pl

_DRAWN_FROM = 4000  # random openings, where there are too many to solve them all
_MOST_SOLVED = 200_000


class BoardGame(Game[BoardView]):
    """A game on a `Board`."""

    opening: int = parameter(default=0, help="first moves that are played at random", low=0)
    openings: Path | None = parameter(
        default=None, help="a book: positions to start from, one a line"
    )
    balanced: bool = parameter(default=False, help="keep only the openings that are drawn")

    players: ClassVar = 2
    has_board_ids: ClassVar = True
    can_be_searched: ClassVar = True
    has_solver: ClassVar = True
    deal_name: ClassVar = "opening"
    move_type: ClassVar = np.int8
    lanes: ClassVar = 131072
    shrink_below: ClassVar = 0.3
    breakdowns: ClassVar = (Breakdown("histogram", "turns", "Game lengths", "Moves in the game"),)

    @property
    @abstractmethod
    def board(self) -> Board: ...

    @cached_property
    def positions(self) -> BoardPositions:
        return BoardPositions(self.board)

    def start(self, deals: Deals) -> BoardBatch:
        batch, openings = BoardBatch(self.board, deals.count), self.dealt(deals)
        if self._is_listed(deals.exact):
            batch.opening_index = deals.cases(len(self._listed))
        shared = openings.shape[1]
        if self.openings and (openings == NO_MOVE).any():
            batch.longer_opening, shared = openings, int((openings != NO_MOVE).all(axis=0).sum())
        batch.opening = openings[:, :shared] if shared else None
        for moves in openings.T[:shared]:
            batch.step(np.ascontiguousarray(moves, self.move_type))
            batch.turn += 1
        return batch

    def plain_games(self, deals: Deals) -> Iterable[PlainBoard]:
        return (PlainBoard(self.board, opening) for opening in _as_lists(self.dealt(deals)))

    def dealt(self, deals: Deals) -> Array:
        """Each deal's opening."""
        if self._is_listed(deals.exact):
            return self._listed[deals.cases(len(self._listed))]
        if not self.opening:
            return np.empty((deals.count, 0), np.int32)
        return random_openings(self.board, deals.keys(), self.opening)

    @property
    def shortest_opening(self) -> int:
        return int((self._listed != NO_MOVE).sum(axis=1).min()) if self.openings else self.opening

    @cached_property
    def candidates(self) -> Array:
        """The openings before `balanced` keeps some. Where they are too many, a fixed sample."""
        if self.openings:
            return read_book(self.board, self.openings)
        if self._all is not None and (len(self._all) <= _MOST_SOLVED or not self.balanced):
            return self._all
        sample = random_openings(self.board, Deals(0, 0, _DRAWN_FROM).keys(), self.opening)
        return np.unique(sample, axis=0)

    def keeping(self, drawn: Array) -> Self:
        """With a flag for each of its `candidates`. A `balanced` game needs that to be played."""
        game = copy(self)
        vars(game)["_kept"] = np.packbits(drawn).tobytes()
        return game

    def exact_games(self) -> int | None:
        has_list = self._is_listed(False) or (self.opening and self._all is not None)
        return len(self._listed) if has_list else None

    @property
    def variety(self) -> str:
        if self.openings or self.opening:
            return "add positions to its book" if self.openings else "give it a longer opening"
        return "give the game openings, such as opening=4"

    def why_not_exact(self) -> str:
        if not self.opening:
            return "has no openings for --exact to play: give it some, such as opening=4"
        return (
            f"has over {MOST_LISTED:,} openings, too many for --exact: lower opening, or use a book"
        )

    def lookup(self, exact: bool = False) -> dict[str, Any] | None:
        if not self._is_listed(exact):
            return None
        texts = [position_text(self.board, moves) for moves in _as_lists(self._listed)]
        return {"opening_index": np.arange(len(texts), dtype=np.int32), "opening": texts}

    def notes(self) -> tuple[str, ...]:
        if not self.balanced:
            return ()
        is_sample = not self.openings and self.candidates is not self._all
        among = f"{len(self.candidates):,} {'random ' * is_sample}openings"
        return (
            f"Of {among}, the solver calls {len(self._listed):,} drawn. Only those are played.",
        )

    def check(self) -> None:
        if self.opening >= self.board.cells:
            raise InputError(
                f"{self.name}: opening={self.opening} fills the board: "
                f"use at most {self.board.cells - 1}."
            )
        if self.opening and self.openings:
            raise InputError(
                f"{self.name}: opening and openings both set the start: give only one."
            )
        if self.balanced and not (self.opening or self.openings):
            raise InputError(f"{self.name}: balanced needs openings: add opening=4, or a book.")

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_kept": vars(self).get("_kept")}

    def _is_listed(self, exact: bool) -> bool:
        return bool(exact or self.openings or self.balanced)

    @cached_property
    def _all(self) -> Array | None:
        return all_openings(self.board, self.opening)

    @cached_property
    def _listed(self) -> Array:
        if not self.balanced:
            return self.candidates
        flags = np.unpackbits(
            np.frombuffer(vars(self)["_kept"], np.uint8), count=len(self.candidates)
        )
        return self.candidates[flags.astype(bool)]

    def board_ids(self, moves: Array, turns: Array, every_move: bool) -> pl.Series:
        return ids_from_moves(self.board, moves, turns, every_move)


def _as_lists(openings: Array) -> list[list[int]]:
    lengths = (openings != NO_MOVE).sum(axis=1).tolist()
    return [moves[:length] for moves, length in zip(openings.tolist(), lengths, strict=True)]
