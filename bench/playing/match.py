"""Plays a stretch of a matchup's games, and turns them into rows."""

import itertools
import threading
from dataclasses import replace

import numpy as np

from ...kernels.game import ILLEGAL, Array, Deals
from ...kernels.lanes import interleave
from ...kernels.outcomes import settle
from ...reports.folder.chunks import Forfeit
from ..supervision.faults import Fault, fault_status
from ..supervision.guard import Guard
from .forfeit_points import settle_points
from .guarded import TooWide
from .lineup import Lineup
from .one_by_one import play_one_by_one
from .players import leave_players, renew_players, take_players
from .referee import InBlocks, Played, Referee, joined, same_length

_NARROWING = 16  # a batch that was too wide is played in this many parts


class Match:
    """A lineup that is ready to play: its players built and its kernels compiled."""

    def __init__(
        self, lineup: Lineup, stop: threading.Event | None = None, guard: Guard | None = None
    ) -> None:
        self.game, self._lineup, self._guard = lineup.game, lineup, guard or Guard()
        self.players, self._stop = take_players(lineup, self._guard), stop or threading.Event()
        blocks = [each.block for each in self.players] + [1] * bool(lineup.clocked)
        self.block = min(filter(None, blocks), default=0)  # deals that must be played together
        nothing = Played(Referee(self.game, self.players).compile())
        self.settled(self._merge([nothing] * len(self.players)).columns)

    def release(self) -> None:
        leave_players(self._lineup, self.players, self._guard)

    def play(self, deals: Deals, keep_moves: bool = False) -> Played:
        """The games in index order: with two players, each deal and then its seats swapped.

        They end early with a deal in which a bot has a strike.
        """
        parts, guard = list[Played](), self._guard
        while deals.count and not (parts and guard.incidents.strikes):
            part, block = self._first_part(deals)
            try:
                parts.append(self._play(part, block, keep_moves))
            except TooWide as batch:
                guard.rulings.too_wide.append(batch.deals)
                for player in self.players:
                    player.end_game(failed=True)
                renew_players(self.players, guard)
            else:
                deals = replace(
                    deals, first=deals.first + part.count, count=deals.count - part.count
                )
            finally:
                guard.leave()
        return joined(parts)

    def _first_part(self, deals: Deals) -> tuple[Deals, int]:
        """The deals to play together now, and their block. One that failed is played singly."""
        first, count, block = deals.first, deals.count, self.block
        failed = [each for each in self._guard.rulings.too_wide if each.stop > first]
        if block > 1:
            count = min(count, block - first % block)
            block = 1 if any(first in each for each in failed) else block
        elif not block:
            for each in failed:
                count = min(count, max(len(each) // _NARROWING, 1, each.start - first))
        return replace(deals, count=count), block

    def _play(self, deals: Deals, block: int, keep_moves: bool) -> Played:
        tables = []
        for swapped in (False, True)[: len(self.players)]:
            players = self.players[:: -1 if swapped else 1]
            table = (
                self.game,
                players,
                swapped,
                self._stop,
                self._lineup.mirrored,
                self._lineup.clocked,
            )
            tables.append(InBlocks(*table, block) if block > 1 else Referee(*table))
        if block == 1:
            parts = play_one_by_one(tables, deals, self._guard)
        else:
            parts = []
            for referee in tables:
                parts.append(referee.play(deals, keep_moves))
                renew_players(self.players, self._guard)
        for referee, part in zip(tables, parts, strict=True):
            if self._lineup.has_bots and part.columns["status"].max(initial=0) >= ILLEGAL:
                self._note_faults(part.columns["status"], deals, referee.swapped)
                settle_points(self.game, part.columns)
        return self._merge(parts)

    def _note_faults(self, status: Array, deals: Deals, swapped: bool) -> None:
        """Those that only the kernels saw, and the game of one that arose in a batch."""
        incidents = self._guard.incidents
        for side, kind in itertools.product(range(len(self.players)), Forfeit):
            for lane in np.flatnonzero(status == fault_status(kind, side ^ swapped))[:1].tolist():
                game = (deals.first + lane) * self.game.players + swapped
                if (fault := incidents.faults.get((side, kind))) and fault.game < 0:
                    incidents.faults[side, kind] = fault._replace(game=game)
                elif kind in (Forfeit.ILLEGAL_MOVE, Forfeit.STALLED):
                    incidents.note(Fault(side, kind, game, ""))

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
    def _merge(played: list[Played]) -> Played:
        if len(played) == 1:
            return played[0]
        even, odd = played
        rows = Played({})
        for name, values in even.columns.items():
            twin = name.removeprefix("opponent_") if "opponent_" in name else f"opponent_{name}"
            swapped = odd.columns.get(twin, odd.columns[name])
            rows.columns[name] = np.empty(2 * len(values), np.result_type(values, swapped))
            interleave(values, swapped, rows.columns[name])
        if even.moves is not None and odd.moves is not None:
            rows.moves = np.stack(same_length(played), axis=1).reshape(len(rows), -1)
        return rows
