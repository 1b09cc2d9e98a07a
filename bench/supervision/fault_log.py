"""Tells of bots' faults as they come, and keeps the first of each kind in the run folder."""

import sys
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

from ...reports.folder.bot_records import FirstFault, read_faults, write_faults
from ...reports.folder.chunks import Forfeit
from ...reports.folder.manifest import Retirement
from ...reports.wording.shell import replay_command
from ...reports.wording.user_text import printable
from ...strategies.strategy import Strategy
from ..progress import warn
from .faults import Incidents
from .printouts import Printouts
from .retirement import grounds, remedy

_CAUSES = {
    Forfeit.ILLEGAL_MOVE: "an illegal move",
    Forfeit.ERROR: "an error",
    Forfeit.TIME_OUT: "running out of time",
    Forfeit.STALLED: "100 moves in a row that changed nothing",
}


class FaultLog:
    def __init__(self, folder: Path | None = None, games: Container[int] | None = None) -> None:
        """`folder` is the run's, if it is kept. With `games`, only those games' faults are told.

        With none at all, what bots print is not shown either.
        """
        self._folder, self._of_interest = folder, games
        self.hear = Printouts(folder).hear if games is None or games else None
        self._told: set[tuple[str, Forfeit | None]] = set()  # None for a retirement
        self._firsts: dict[str, dict[tuple[int, int], FirstFault]] = {}  # by kind and matchup

    def record(
        self, matchup: int, bots: Sequence[Strategy[Any]], games: range, incidents: Incidents
    ) -> None:
        for side, kind, game, detail in sorted(incidents.faults.values(), key=lambda f: f.game):
            if game not in games or not (self._of_interest is None or game in self._of_interest):
                continue
            name, lines = bots[side].name, [printable(line) for line in detail.splitlines()]
            self._keep(name, FirstFault(int(kind), matchup, game, "\n".join(lines)))
            if (name, kind) not in self._told:
                self._told.add((name, kind))
                warn(f"{name} forfeits game {game} by {_CAUSES[kind]}.")
                if self._folder:
                    lines.append(f"To see it: {replay_command(self._folder, matchup, game)}")
                print("".join(f"  {line}\n" for line in lines), end="", file=sys.stderr, flush=True)

    def retire(self, matchup: int, bots: Sequence[Strategy[Any]], retirement: Retirement) -> None:
        for bot in bots:
            firsts = self._firsts_of(bot.name)
            for key, fault in list(firsts.items()):
                if fault.matchup == matchup and fault.game_index >= retirement.games:
                    del firsts[key]
                    self._write(bot.name)
        if (name := bots[retirement.side].name, None) not in self._told:
            self._told.add((name, None))
            after = f"after {grounds(retirement)}: {remedy(retirement)}"
            warn(f"{name} is retired from a matchup {after}.")

    def _firsts_of(self, bot: str) -> dict[tuple[int, int], FirstFault]:
        if bot not in self._firsts:
            stored = read_faults(self._folder, bot) if self._folder else []
            self._firsts[bot] = {(fault.forfeit, fault.matchup): fault for fault in stored}
        return self._firsts[bot]

    def _keep(self, bot: str, fault: FirstFault) -> None:
        firsts, key = self._firsts_of(bot), (fault.forfeit, fault.matchup)
        if key not in firsts or fault.game_index < firsts[key].game_index:
            firsts[key] = fault
            self._write(bot)

    def _write(self, bot: str) -> None:
        """Each kind's is from the lowest matchup, so it does not depend on the order of play."""
        if self._folder:
            by_kind: dict[int, FirstFault] = {}
            for (kind, _), fault in sorted(self._firsts[bot].items()):
                by_kind.setdefault(kind, fault)
            write_faults(self._folder, bot, list(by_kind.values()))
