"""Plays a stretch of a matchup's games, and turns them into rows."""

import itertools
import threading

import numpy as np

from ...kernels.game import ILLEGAL, Array, Deals
from ...kernels.lanes import interleave
from ...kernels.outcomes import settle
from ...reports.folder.chunks import Forfeit
from ..supervision.faults import Fault, fault_status
from ..supervision.guard import Guard
from .guarded import leave_players, take_players
from .lineup import Lineup
from .one_by_one import OneByOne
from .referee import InBlocks, Played, Referee, same_length


class Match:
    """A lineup that is ready to play: its players built and its kernels compiled."""

    def __init__(
        self, lineup: Lineup, stop: threading.Event | None = None, guard: Guard | None = None
    ) -> None:
        self.game, self._lineup, self._guard = lineup.game, lineup, guard or Guard()
        self.players, self._stop = take_players(lineup, self._guard), stop or threading.Event()
        blocks = [1] if self._guard.rulings.singly else [each.block for each in self.players]
        self.block = min(filter(None, blocks), default=0)  # deals that must be played together
        nothing = Played(Referee(self.game, self.players).compile())
        self.settled(self._merge([nothing] * len(self.players)).columns)

    def release(self) -> None:
        leave_players(self._lineup, self.players)

    def play(self, deals: Deals, keep_moves: bool = False) -> Played:
        """The games in index order: with two players, each deal and then its seats swapped."""
        parts = []
        for swapped in (False, True)[: len(self.players)]:
            table = self.game, self.players[:: -1 if swapped else 1], swapped, self._stop
            kind = {0: Referee, 1: OneByOne}.get(self.block)
            referee = kind(*table) if kind else InBlocks(*table, self.block)
            parts.append(referee.play(deals, keep_moves))
            if self._lineup.has_bots and parts[-1].columns["status"].max(initial=0) >= ILLEGAL:
                self._note_faults(parts[-1].columns["status"], deals, swapped)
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
            rows.columns[name] = np.empty(2 * len(values), values.dtype)
            interleave(values, odd.columns.get(twin, odd.columns[name]), rows.columns[name])
        if even.moves is not None and odd.moves is not None:
            rows.moves = np.stack(same_length(played), axis=1).reshape(len(rows), -1)
        return rows
