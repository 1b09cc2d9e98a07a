"""Tells of bots' faults as they come, and retires a bot that keeps costing time."""

from __future__ import annotations

import shlex
import sys
from collections import Counter
from collections.abc import Container
from pathlib import Path
from typing import Any

from ..reports.chunks import Forfeit
from ..strategies.strategy import Strategy
from .guard import TIME_OUT_SHARE, TIME_OUTS_TO_RETIRE
from .lineup import Lineup
from .progress import printable, warn
from .task import Done, Task

# A bot is retired after this many, if they are also this share of its games.
_LIMITS = {Forfeit.TIME_OUT: (TIME_OUTS_TO_RETIRE, TIME_OUT_SHARE), Forfeit.ERROR: (5, 0.5)}
_CAUSES = {
    Forfeit.ILLEGAL_MOVE: "an illegal move",
    Forfeit.ERROR: "an error",
    Forfeit.TIME_OUT: "passing --move-time",
    Forfeit.STALLED: "100 moves in a row that changed nothing",
}


class Conduct:
    def __init__(self, folder: Path | None = None, games: Container[int] | None = None) -> None:
        """`folder` is the run's, if it is kept. With `games`, only those games' faults are told."""
        self._folder, self._of_interest = folder, games
        self._told: set[tuple[str, Forfeit]] = set()
        self._games: Counter[Strategy[Any]] = Counter()
        self._strikes: Counter[tuple[Strategy[Any], Forfeit]] = Counter()
        self._retired: dict[Strategy[Any], Forfeit] = {}

    def retired(self, lineup: Lineup) -> dict[int, Forfeit]:
        sides = enumerate(lineup.strategies if self._retired else ())
        return {side: self._retired[bot] for side, bot in sides if bot in self._retired}

    def record(self, task: Task, done: Done) -> None:
        if not task.lineup.has_bots:
            return
        bots = task.lineup.strategies
        for side, kind, game, detail in sorted(done.faults, key=lambda fault: fault.game):
            matters = self._of_interest is None or game in self._of_interest
            if (
                matters
                and task.start <= game < done.stop
                and (bots[side].name, kind) not in self._told
            ):
                self._told.add((bots[side].name, kind))
                warn(f"{bots[side].name} forfeits game {game} by {_CAUSES[kind]}.")
                lines = [printable(line) for line in detail.splitlines()]
                if self._folder:
                    where = (
                        f"{shlex.quote(str(self._folder))} --matchup {task.matchup} --index {game}"
                    )
                    lines.append(f"To see it: playout replay {where}")
                print("".join(f"  {line}\n" for line in lines), end="", file=sys.stderr, flush=True)
        self._games.update(dict.fromkeys(bots, done.stop - done.start))
        for (side, kind), count in done.strikes.items():
            bot, (fewest, share) = bots[side], _LIMITS[kind]
            strikes = self._strikes[bot, kind] = self._strikes[bot, kind] + count
            is_out = side in done.retired or strikes >= max(fewest, share * self._games[bot])
            if is_out and bot not in self._retired:
                self._retired[bot] = kind
                why = (
                    "time-outs: raise --move-time"
                    if kind is Forfeit.TIME_OUT
                    else "crashes: mend it"
                )
                warn(f"{bot.name} is retired, and forfeits its other games, after {strikes} {why}.")
