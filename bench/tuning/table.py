"""Plays stretches of a tuning's matchups, and gives their rows, from the folder if it has them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...kernels.errors import InputError
from ...reports.folder.chunks import Chunk, Forfeit, chunk_folder, list_chunks
from ...reports.folder.manifest import Matchup
from ...reports.folder.stored_games import read_columns
from ..playing.lineup import Lineup
from ..playing.task import TaskResult
from ..progress import Progress, warn
from ..store.run_folder import RunFolder
from ..supervision.fault_log import FaultLog
from ..workers.backlog import Backlog, Pending, gaps_between
from ..workers.local import WorkerPool
from ..workers.scheduler import Scheduler, Store

_MOST_STRIKES = 3  # each may have taken all of --move-time
_COLUMNS = "outcome", "turns", "points", "opponent_points"


class Wanted(NamedTuple):
    matchup: Matchup
    lineup: Lineup
    start: int
    stop: int


class Table:
    """Use it in a `with`. Its workers stay from one round to the next."""

    def __init__(self, folder: RunFolder, pool: WorkerPool, progress: Progress) -> None:
        self._folder, self._progress, self._backlog = folder, progress, Backlog(())
        store = Store(folder.manifest.seed, "outcomes", self._commit, folder.scratch)
        self._scheduler = Scheduler(store, self._backlog, pool, fault_log=FaultLog(folder.path))
        self._chunks: dict[int, list[Chunk]] = {}  # by matchup
        self._wanted: dict[int, Wanted] = {}  # by their numbers in the backlog
        self._played, self._seconds, self._strikes = 0, 0.0, 0  # by this command
        self.games = 0  # that have been asked for

    def __enter__(self) -> "Table":
        return self

    def __exit__(self, *_: object) -> None:
        self._scheduler.wind_up()

    def play(self, wanted: Sequence[Wanted], more: Sequence[str] = ()) -> list[pl.DataFrame]:
        for each in wanted:
            before = [Chunk(0, each.start, Path())]
            if gaps := gaps_between([*before, *self._chunks_of(each)], each.stop):
                self._wanted[number := len(self._wanted)] = each
                pending = Pending(number, each.lineup, False, gaps, stored_as=each.matchup.number)
                self._backlog.add(replace(pending, played=self._played, seconds=self._seconds))
        self.games += sum(each.stop - each.start for each in wanted)
        self._scheduler.drain(lambda: self._progress.update(self.games - self._backlog.left))
        columns = *_COLUMNS, *more
        return [pl.concat(read_columns(c, columns) for c in self._chunks_of(x)) for x in wanted]

    def _chunks_of(self, wanted: Wanted) -> list[Chunk]:
        if (number := wanted.matchup.number) not in self._chunks:
            self._chunks[number] = []
            for chunk in list_chunks(self._folder.path, wanted.matchup):
                if chunk.is_intact():
                    self._chunks[number].append(chunk)
                else:
                    warn(f"{chunk.path} is damaged: its games will be played again.")
                    chunk.path.unlink()
        return sorted(c for c in self._chunks[number] if wanted.start <= c.start < wanted.stop)

    def _commit(self, number: int, done: TaskResult) -> None:
        matchup, lineup, *_ = self._wanted[number]
        self._folder.commit(matchup.number, done)
        path = chunk_folder(self._folder.path, matchup) / done.name
        self._chunks[matchup.number].append(Chunk(done.start, done.stop, path))
        self._played += done.stop - done.start
        self._seconds += done.seconds
        for _, side, kind in done.incidents.strikes:
            self._strikes += 1
            if self._strikes == _MOST_STRIKES:
                bot = lineup.strategies[side]
                given = ", ".join(f"{k}={v}" for k, v in getattr(bot, "arguments", {}).items())
                did = "hung" if kind == Forfeit.TIME_OUT else "crashed"
                raise InputError(
                    f"{bot.name} {did} with {given or 'its defaults'}, the third such fault: "
                    "narrow its ranges, mend it, or raise --move-time."
                )
