"""Plays a stretch of a matchup's games, and turns them into rows."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..kernels.game import Array, Deals, Game
from ..kernels.lanes import interleave
from ..kernels.outcomes import settle
from ..strategies.strategy import Player, Strategy
from .engine import Played, Seat, Table
from .plan import Lineup

# Players that no match is using, oldest first. A player has scratch arrays, so none is shared.
idle_players: dict[tuple[Game[Any], Strategy[Any], int], Player] = {}
_MOST_IDLE_PLAYERS = 4


@dataclass
class Rows:
    """Games in index order. `columns` holds "status", still from the first seat's side."""

    columns: dict[str, Array]
    moves: Array | None = None  # (games, most turns)

    def __len__(self) -> int:
        return len(self.columns["status"])


class Match:
    """A lineup that is ready to play: its players built and its kernels compiled."""

    def __init__(self, lineup: Lineup, stop: threading.Event | None = None) -> None:
        self.game = lineup.game
        self._keys = [(self.game, s, side) for side, s in enumerate(lineup.strategies)]
        kept = [idle_players.pop(key, None) for key in self._keys]
        players = [p or s.player(self.game) for p, s in zip(kept, lineup.strategies, strict=True)]
        self.seats = [Seat(player) for player in players]
        orders = [self.seats, self.seats[::-1]][: len(players)]
        self._tables = [
            Table(self.game, seats, swapped=bool(swapped), stop=stop or threading.Event())
            for swapped, seats in enumerate(orders)
        ]
        nothing = Played(Table(self.game, [Seat(player) for player in players]).compile())
        self.settled(self._merge([nothing] * len(players)).columns)

    def release(self) -> None:
        """Leaves its players for a later match."""
        idle_players.update(zip(self._keys, (seat.player for seat in self.seats), strict=True))
        for key in list(idle_players)[:-_MOST_IDLE_PLAYERS]:
            idle_players.pop(key, None)

    def play(self, deals: Deals, keep_moves: bool = False) -> Rows:
        return self._merge([table.play(deals, keep_moves) for table in self._tables])

    def settled(self, columns: dict[str, Array]) -> dict[str, Array]:
        """The columns as they are stored, from `outcome` on."""
        rest = dict(columns)
        status, turns = rest.pop("status"), rest.pop("turns")
        outcome, forfeit = np.empty_like(status), np.empty_like(status)
        settle(status, self.game.players, outcome, forfeit)
        stored = {"outcome": outcome, "turns": turns, "forfeit": forfeit}
        if self.game.players == 2:
            stored["strategy_first"] = np.full(len(status) // 2, 1, "<u2").view(np.bool_)
        return stored | rest

    @staticmethod
    def _merge(played: list[Played]) -> Rows:
        if len(played) == 1:
            return Rows(played[0].columns, played[0].moves)
        even, odd = played
        rows = Rows({})
        for name, values in even.columns.items():
            twin = name.removeprefix("opponent_") if "opponent_" in name else f"opponent_{name}"
            rows.columns[name] = np.empty(2 * len(values), values.dtype)
            interleave(values, odd.columns.get(twin, odd.columns[name]), rows.columns[name])
        if even.moves is not None and odd.moves is not None:
            longest = max(even.moves.shape[1], odd.moves.shape[1])
            rows.moves = np.zeros((len(rows), longest), even.moves.dtype)
            rows.moves[0::2, : even.moves.shape[1]] = even.moves
            rows.moves[1::2, : odd.moves.shape[1]] = odd.moves
        return rows
