"""The loop between a game and its players. It knows no game's rules."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from ...kernels.chance import DEAL_STREAM, stream_keys
from ...kernels.game import LIVE, MOST_IDLE_MOVES, STALLED, Array, Batch, Deals, Game
from ...kernels.lanes import gather, live_lanes, scatter
from ...strategies.strategy import Player, Turn

_FEWEST_LANES_TO_SHRINK = 2048

# Freeing one large block tells glibc to keep smaller ones. Else each batch's arrays go back to the
# system, and the next batch pays for their pages again.
np.empty(1 << 24, np.uint8)


class Stopped(Exception):
    """The run was interrupted while this batch was in play."""


@dataclass
class Seat:
    """A player, and the tally of its work."""

    player: Player
    seconds: float = 0.0
    moves: int = 0


@dataclass
class Played:
    """A finished batch, from the first seat's side."""

    columns: dict[str, Array]  # the game's, and "status"
    moves: Array | None = None  # (games, most turns); places past a game's `turns` mean nothing


@dataclass
class Referee:
    """Plays batches of one game with the players in fixed seats."""

    game: Game[Any]
    seats: Sequence[Seat]
    swapped: bool = False  # the second game of each pair
    stop: threading.Event = field(default_factory=threading.Event)

    def play(self, deals: Deals, keep_moves: bool = False) -> Played:
        batch = self.game.start(deals)
        history = None
        if keep_moves:
            history = [] if batch.opening is None else list(batch.opening.T)
        turns = self.turns(deals)
        for turn in turns:
            turn.history = history
        columns = self._play_out(batch, turns, history)
        if history is None:
            return Played(columns)
        return Played(columns, np.stack(history, axis=1).astype(self.game.move_type, copy=False))

    def compile(self) -> dict[str, Array]:
        """Calls the kernels on no lanes, so that they compile. Gives the empty columns."""
        deals = Deals(0, 0, 0)
        batch = self.game.start(deals)
        turns = self.turns(deals)
        for _ in self.seats:
            self._move(batch, turns, np.empty(0, self.game.move_type), live=0)
        columns = {"status": batch.status, **batch.columns()}
        if self.game.shrink_below:
            lanes, _, turns = self._shrink(batch, turns)
            gather(turns[0].keys, lanes)
            for values in columns.values():
                scatter(values, lanes, values)
        return columns

    def turns(self, deals: Deals) -> list[Turn[Any]]:
        """A new `Turn` for each seat, with its random keys for these deals."""
        players = self.game.players
        games = deals.first * players + self.swapped, players, deals.count
        streams = range(DEAL_STREAM + 1, DEAL_STREAM + 1 + players)
        return [Turn(partial(stream_keys, deals.seed, stream, *games)) for stream in streams]

    def _play_out(
        self, batch: Batch[Any], turns: list[Turn[Any]], history: list[Array] | None
    ) -> dict[str, Array]:
        lanes = live = len(batch.status)
        moves = np.zeros(lanes, self.game.move_type)
        may_shrink = history is None and lanes >= _FEWEST_LANES_TO_SHRINK
        too_few = lanes * self.game.shrink_below if may_shrink else 0
        while live > too_few:
            live = self._move(batch, turns, moves, live)
            if history is not None:
                history.append(moves.copy())
        columns = {"status": batch.status, **batch.columns()}
        if live:
            kept, rest, turns = self._shrink(batch, turns)
            for name, values in self._play_out(rest, turns, None).items():
                scatter(columns[name], kept, values)
        return columns

    def _move(self, batch: Batch[Any], turns: list[Turn[Any]], moves: Array, live: int) -> int:
        if self.stop.is_set():
            raise Stopped
        mover = batch.turn % len(turns)
        seat, turn = self.seats[mover], turns[mover]
        turn.view, turn.over, turn.number, turn.moves = (
            batch.view(),
            batch.status,
            batch.turn,
            moves,
        )
        began = perf_counter()
        seat.player(turn)
        seat.seconds += perf_counter() - began
        seat.moves += live
        live = batch.step(moves)
        batch.turn += 1
        if batch.idle is not None and batch.turn >= MOST_IDLE_MOVES:
            stalled = (batch.idle >= MOST_IDLE_MOVES) & (batch.status == LIVE)
            batch.status[stalled] = STALLED + mover
            live -= int(stalled.sum())
        return live

    @staticmethod
    def _shrink(
        batch: Batch[Any], turns: list[Turn[Any]]
    ) -> tuple[Array, Batch[Any], list[Turn[Any]]]:
        kept = live_lanes(batch.status)
        smaller = []
        for turn in turns:
            smaller.append(Turn[Any](lambda turn=turn: gather(turn.keys, kept)))  # type: ignore[misc]
            smaller[-1].memory = {
                name: gather(values, kept) for name, values in turn.memory.items() if name != "keys"
            }
        return kept, batch.select(kept), smaller
