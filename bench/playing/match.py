"""Plays a stretch of a matchup's games, and turns them into rows."""

from __future__ import annotations

import threading
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...kernels.game import Array, Deals, Game
from ...kernels.lanes import interleave
from ...kernels.outcomes import settle
from ...strategies.bots.user_bot import UserBot
from ...strategies.strategy import Player, Strategy
from ..supervision.guard import Guard
from .bot_table import BotTable
from .lineup import Lineup
from .referee import Played, Referee, Seat

# Players that no match is using, oldest first. A player has scratch arrays, so none is shared.
idle_players: dict[tuple[Game[Any], Strategy[Any], int], Player] = {}
_MOST_IDLE_PLAYERS = 4
_MOST_IDLE_BOTS = 64  # more, since one may have loaded a model


@dataclass
class Rows:
    """Games in index order. `columns` holds "status", still from the first seat's side."""

    columns: dict[str, Array]
    moves: Array | None = None  # (games, most turns)

    def __len__(self) -> int:
        return len(self.columns["status"])


class Match:
    """A lineup that is ready to play: its players built and its kernels compiled."""

    def __init__(
        self, lineup: Lineup, stop: threading.Event | None = None, guard: Guard | None = None
    ) -> None:
        self.game, guard, strategies = lineup.game, guard or Guard(), lineup.strategies
        self._keys = [
            (self.game, s, strategies[:side].count(s)) for side, s in enumerate(strategies)
        ]
        self.seats = [Seat(self._player(side, guard)) for side in range(len(strategies))]
        self._tables: list[Referee | BotTable] = []
        for swapped, order in [(False, slice(None)), (True, slice(None, None, -1))][
            : len(strategies)
        ]:
            table = Referee(self.game, self.seats[order], swapped, stop or threading.Event())
            self._tables.append(
                BotTable(table, strategies[order], guard) if lineup.has_bots else table
            )
        self.block = getattr(self._tables[0], "block", None) or 1  # deals that are played together
        nothing = Played(Referee(self.game, [Seat(seat.player) for seat in self.seats]).compile())
        self.settled(self._merge([nothing] * len(strategies)).columns)

    def _player(self, side: int, guard: Guard) -> Player:
        if player := idle_players.pop(self._keys[side], None):
            return player
        strategy = self._keys[side][1]
        with (
            guard.loading(side, strategy.move_time)
            if isinstance(strategy, UserBot)
            else nullcontext()
        ):
            return strategy.player(self.game)

    def release(self) -> None:
        """Leaves its players for a later match."""
        idle_players.update(zip(self._keys, (seat.player for seat in self.seats), strict=True))
        for are_bots, most in (False, _MOST_IDLE_PLAYERS), (True, _MOST_IDLE_BOTS):
            for key in [k for k in list(idle_players) if isinstance(k[1], UserBot) == are_bots][
                :-most
            ]:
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
