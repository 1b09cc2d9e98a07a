"""Plays some of a run's games again, from the seed, to get their moves."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from pathlib import Path

import polars as pl

from ..playing.task import TaskResult
from ..supervision.fault_log import FaultLog
from ..workers.backlog import Backlog, Pending
from ..workers.local import local_pool
from ..workers.scheduler import Scheduler


class _Frames:
    """A store that keeps its chunks in memory."""

    record = "moves"

    def __init__(self, seed: int, scratch: Path) -> None:
        self.seed, self.scratch = seed, scratch
        self.chunks: dict[int, list[pl.DataFrame]] = defaultdict(list)

    def commit(self, number: int, done: TaskResult) -> None:
        self.chunks[number].append(pl.read_parquet(done.path.read_bytes()))
        done.path.unlink()


def rerun(
    seed: int, wanted: list[Pending], jobs: int, tell_faults_of: tuple[int, ...] = ()
) -> dict[int, pl.DataFrame]:
    """Each matchup's rows, as `--record moves` stores them, for the games in its `gaps`."""
    with tempfile.TemporaryDirectory(prefix="playout-", ignore_cleanup_errors=True) as scratch:
        store = _Frames(seed, Path(scratch))
        Scheduler(
            store, Backlog(wanted), local_pool(jobs), fault_log=FaultLog(games=tell_faults_of)
        ).play()
    return {number: pl.concat(parts).sort("game_index") for number, parts in store.chunks.items()}
