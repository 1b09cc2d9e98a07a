"""Tells of bots' faults as they come, and retires a bot that keeps costing time."""

import sys
from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

from ...reports.folder.chunks import Forfeit
from ...reports.wording.shell import replay_command
from ...reports.wording.user_text import printable
from ...strategies.strategy import Strategy
from ..progress import warn
from .faults import Incidents, retires

_STRIKES = {Forfeit.TIME_OUT: "time-outs: raise --move-time", Forfeit.ERROR: "crashes: mend it"}
_CAUSES = {
    Forfeit.ILLEGAL_MOVE: "an illegal move",
    Forfeit.ERROR: "an error",
    Forfeit.TIME_OUT: "passing --move-time",
    Forfeit.STALLED: "100 moves in a row that changed nothing",
}


class FaultLog:
    def __init__(self, folder: Path | None = None, games: Container[int] | None = None) -> None:
        """`folder` is the run's, if it is kept. With `games`, only those games' faults are told."""
        self._folder, self._of_interest = folder, games
        self._told: set[tuple[str, Forfeit]] = set()
        # By bot and matchup, with None for all its matchups together.
        self._games: Counter[tuple[Strategy[Any], int | None]] = Counter()
        self._strikes: Counter[tuple[Strategy[Any], int | None, Forfeit]] = Counter()
        self._retired: dict[Strategy[Any], Forfeit] = {}

    def retired(self, bots: Sequence[Strategy[Any]]) -> dict[int, Forfeit]:
        sides = enumerate(bots if self._retired else ())
        return {side: self._retired[bot] for side, bot in sides if bot in self._retired}

    def record(
        self, matchup: int, bots: Sequence[Strategy[Any]], games: range, incidents: Incidents
    ) -> None:
        for side, kind, game, detail in sorted(incidents.faults.values(), key=lambda f: f.game):
            matters = game in games and (self._of_interest is None or game in self._of_interest)
            if matters and (bots[side].name, kind) not in self._told:
                self._told.add((bots[side].name, kind))
                warn(f"{bots[side].name} forfeits game {game} by {_CAUSES[kind]}.")
                lines = [printable(line) for line in detail.splitlines()]
                if self._folder:
                    lines.append(f"To see it: {replay_command(self._folder, matchup, game)}")
                print("".join(f"  {line}\n" for line in lines), end="", file=sys.stderr, flush=True)
        for scope in None, matchup:
            self._games.update({(bot, scope): len(games) for bot in bots})
            for (side, kind), count in (+incidents.strikes).items():
                bot = bots[side]
                self._strikes[bot, scope, kind] += count
                is_out = retires(kind, self._strikes[bot, scope, kind], self._games[bot, scope])
                if (is_out or side in incidents.retired) and bot not in self._retired:
                    self._retired[bot] = kind
                    after = f"after {self._strikes[bot, None, kind]} {_STRIKES[kind]}"
                    warn(f"{bot.name} is retired, and forfeits its other games, {after}.")
