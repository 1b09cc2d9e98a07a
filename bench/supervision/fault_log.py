"""Tells of bots' faults as they come, and retires a bot that keeps costing time."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Container
from pathlib import Path
from typing import Any

from ...reports.folder.chunks import Forfeit
from ...reports.wording.shell import replay_command
from ...reports.wording.user_text import printable
from ...strategies.strategy import Strategy
from ..playing.lineup import Lineup
from ..playing.task import Task, TaskResult
from ..progress import warn
from .guard import TIME_OUT_SHARE, TIME_OUTS_TO_RETIRE

# A bot is retired after this many, if they are also this share of its games in a run or a matchup.
_LIMITS = {
    Forfeit.TIME_OUT: (TIME_OUTS_TO_RETIRE, TIME_OUT_SHARE, "time-outs: raise --move-time"),
    Forfeit.ERROR: (5, 0.5, "crashes: mend it"),
}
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

    def retired(self, lineup: Lineup) -> dict[int, Forfeit]:
        sides = enumerate(lineup.strategies if self._retired else ())
        return {side: self._retired[bot] for side, bot in sides if bot in self._retired}

    def record(self, task: Task, done: TaskResult) -> None:
        if task.lineup.has_bots:
            self._tell(task, done)
            self._count(task, done)

    def _tell(self, task: Task, done: TaskResult) -> None:
        for side, kind, game, detail in sorted(done.faults, key=lambda fault: fault.game):
            name = task.lineup.strategies[side].name
            matters = self._of_interest is None or game in self._of_interest
            if not (matters and task.start <= game < done.stop) or (name, kind) in self._told:
                continue
            self._told.add((name, kind))
            warn(f"{name} forfeits game {game} by {_CAUSES[kind]}.")
            lines = [printable(line) for line in detail.splitlines()]
            if self._folder:
                lines.append(f"To see it: {replay_command(self._folder, task.matchup, game)}")
            print("".join(f"  {line}\n" for line in lines), end="", file=sys.stderr, flush=True)

    def _count(self, task: Task, done: TaskResult) -> None:
        bots = task.lineup.strategies
        for scope in None, task.matchup:
            self._games.update({(bot, scope): done.stop - done.start for bot in bots})
            for (side, kind), count in done.strikes.items():
                bot, (fewest, share, why) = bots[side], _LIMITS[kind]
                self._strikes[bot, scope, kind] += count
                enough = max(fewest, share * self._games[bot, scope])
                is_out = side in done.retired or self._strikes[bot, scope, kind] >= enough
                if is_out and bot not in self._retired:
                    self._retired[bot] = kind
                    after = f"after {self._strikes[bot, None, kind]} {why}"
                    warn(f"{bot.name} is retired, and forfeits its other games, {after}.")
