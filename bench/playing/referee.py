"""The loop between a game and its players. It knows no game's rules."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...kernels.game import LIVE, STALLED, Array, Batch, Deals, Game
from ...kernels.lanes import answers_of_seat, gather, lanes_of_seat, live_lanes, scatter
from ...kernels.plain_game import MOST_IDLE_MOVES
from ...strategies.clock import TimeControl
from ...strategies.player import Player, Seating, Turn

_FEWEST_LANES_TO_SHRINK = 2048

# Freeing one large block tells glibc to keep smaller ones. Else each batch's arrays go back to the
# system, and the next batch pays for their pages again.
np.empty(1 << 24, np.uint8)


class Stopped(Exception):
    """The run was interrupted while this batch was in play."""


@dataclass
class Played:
    """Finished games in order, from the first seat's side."""

    columns: dict[str, Array]  # the game's, and "status"
    moves: Array | None = None  # (games, most turns); places past a game's `turns` mean nothing

    def __len__(self) -> int:
        return len(self.columns["status"])


@dataclass
class Referee:
    """Plays batches of one game with the players in fixed seats."""

    game: Game[Any]
    players: Sequence[Player]  # by seat
    swapped: bool = False  # the second game of each pair
    stop: threading.Event = field(default_factory=threading.Event)
    mirrored: bool = False
    time: TimeControl | None = None  # for games that are played one by one

    def play(self, deals: Deals, keep_moves: bool = False) -> Played:
        batch, seatings = self.game.start(deals), self.seatings(deals)
        history = None
        if keep_moves:
            history = [] if batch.opening is None else list(batch.opening.T)
        self._policies = [
            each.new_batch(seat) for each, seat in zip(self.players, seatings, strict=True)
        ]
        columns = self._play_out(batch, [seating.new_turn() for seating in seatings], history)
        for player in self.players:
            player.end_game(failed=False)
        if history is None:
            return Played(columns)
        return Played(columns, np.stack(history, axis=1).astype(self.game.move_type, copy=False))

    def seatings(self, deals: Deals) -> list[Seating]:
        seats = range(len(self.players))
        return [Seating(self.game, deals, seat, self.swapped, self.mirrored) for seat in seats]

    def compile(self) -> dict[str, Array]:
        """Calls the kernels on no lanes, so that they compile. Gives the empty columns."""
        deals = Deals(0, 0, 0)
        batch, turns = self.game.start(deals), [each.new_turn() for each in self.seatings(deals)]
        self._policies = [player.policy for player in self.players]
        for _ in self.players:
            self._move(batch, turns, np.empty(0, self.game.move_type), live=0)
        columns = {"status": batch.status, **batch.columns()}
        if self.game.shrink_below:
            lanes, _, turns = self._shrink(batch, turns)
            gather(turns[0].keys, lanes)
            for values in columns.values():
                scatter(values, lanes, values)
        return columns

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
        if batch.seats is not None:
            return self._move_by_seat(batch, batch.seats, turns, moves)
        mover = batch.turn % len(turns)
        turn = turns[mover]
        turn.view, turn.over = batch.view(), batch.status
        turn.number, turn.moves = batch.turn, moves
        if batch.longer_opening is not None and batch.turn < batch.longer_opening.shape[1]:
            live -= self._ask_the_rest(batch.longer_opening[:, batch.turn], mover, turn)
        else:
            self._policies[mover](turn)
        self.players[mover].moves += live
        live = batch.step(moves)
        batch.turn += 1
        if batch.idle is not None and batch.turn >= MOST_IDLE_MOVES:
            stalled = (batch.idle >= MOST_IDLE_MOVES) & (batch.status == LIVE)
            batch.status[stalled] = STALLED + mover
            live -= int(stalled.sum())
        return live

    def _move_by_seat(
        self, batch: Batch[Any], seats: Array, turns: list[Turn[Any]], moves: Array
    ) -> int:
        """Each seat is asked about its own lanes, and is shown the others as over."""
        view, status = batch.view(), batch.status
        for seat, turn in enumerate(turns):
            turn.view, turn.number = view, batch.turn
            turn.over, turn.moves = np.empty_like(status), np.zeros(len(moves), moves.dtype)
            if (own := lanes_of_seat(status, seats, seat, turn.over)) or not len(status):
                self._policies[seat](turn)
                self.players[seat].moves += own
                answers_of_seat(status, seats, seat, turn.over, turn.moves, moves)
        live = batch.step(moves)
        batch.turn += 1
        return live

    def _ask_the_rest(self, dealt: Array, mover: int, turn: Turn[Any]) -> int:
        """A lane whose move is dealt is shown as over. Gives how many of those there are."""
        status, waits = turn.over, dealt >= 0
        turn.over = status | waits
        self._policies[mover](turn)
        status[~waits], turn.moves[waits] = turn.over[~waits], dealt[waits]
        return int(waits.sum())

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


@dataclass
class InBlocks(Referee):
    """Plays whole, aligned blocks of deals, and keeps those that were asked for."""

    block: int = 1

    def play(self, deals: Deals, keep_moves: bool = False) -> Played:
        skipped, play = deals.first % self.block, super().play
        firsts = range(deals.first - skipped, deals.first + deals.count, self.block)
        parts = [play(replace(deals, first=first, count=self.block), True) for first in firsts]
        whole, wanted = joined(parts), slice(skipped, skipped + deals.count)
        assert whole.moves is not None
        return Played({k: v[wanted] for k, v in whole.columns.items()}, whole.moves[wanted])


def joined(parts: Sequence[Played]) -> Played:
    """One after another."""
    if len(parts) == 1:
        return parts[0]
    columns = {k: np.concatenate([p.columns[k] for p in parts]) for k in parts[0].columns}
    have_moves = all(part.moves is not None for part in parts)
    return Played(columns, np.concatenate(same_length(parts)) if have_moves else None)


def same_length(parts: Sequence[Played]) -> list[Array]:
    """Their moves, with as many places each."""
    kept = [part.moves for part in parts if part.moves is not None]
    longest = max(moves.shape[1] for moves in kept)
    return [np.pad(moves, ((0, 0), (0, longest - moves.shape[1]))) for moves in kept]


def compile_rules_of(game: Game[Any], player: Player | None = None) -> None:
    """So that they do not hold up the first move."""
    Referee(game, [player or Player(lambda turn: None)] * game.players).compile()
