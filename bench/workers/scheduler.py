"""Keeps every worker busy until the backlog is empty."""

import math
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import monotonic
from typing import Any, NamedTuple

from ...kernels.errors import InputError
from ...reports.folder.manifest import Retirement
from ..playing.task import Task, TaskResult
from ..progress import Progress
from ..supervision.fault_log import FaultLog
from .backlog import Backlog
from .local import Worker, WorkerPool

_ALONE_FOR = 0.3  # seconds; a run that is over by then starts no process
_SHORTEST_CHUNK, _LONGEST_CHUNK = 0.5, 10.0  # seconds; longer as the run goes on, for fewer files
_MOST_DEATHS = 3  # in a row, on one matchup


class Store(NamedTuple):
    """Where chunks go, and what they all have in common."""

    seed: int
    record: str
    commit: Callable[[int, TaskResult], None]  # gets the matchup's number
    scratch: Path
    # Called before the commit that settles it. Chunks of later games may have been committed.
    retire: Callable[[int, Retirement], None] = lambda number, retirement: None


@contextmanager
def passing_store(
    seed: int, record: str, read: Callable[[int, TaskResult], None]
) -> Iterator[Store]:
    """Each chunk is read, and then deleted."""

    def commit(number: int, done: TaskResult) -> None:
        read(number, done)
        done.path.unlink()

    with tempfile.TemporaryDirectory(prefix="playout-", ignore_cleanup_errors=True) as scratch:
        yield Store(seed, record, commit, Path(scratch))


class Scheduler:
    def __init__(
        self,
        folder: Store,
        backlog: Backlog,
        pool: WorkerPool,
        chunk_seconds: float | None = None,
        fault_log: FaultLog | None = None,
    ) -> None:
        self._folder, self._backlog, self._chunk_seconds = folder, backlog, chunk_seconds
        self._workers = pool(folder.scratch)
        self._idle: list[Worker] = []
        self._busy: dict[Future[Any], tuple[Worker, Task | None]] = {}  # None while it starts
        self._handed: dict[Worker, float] = {}  # when each got the task that it has
        self._overheads: deque[float] = deque(maxlen=99)  # of tasks: their seconds outside play
        self._deaths: Counter[int | None] = Counter()
        self._fault_log = fault_log or FaultLog()
        self._retired: set[int] = set()
        self._began = monotonic()

    def play(self, finished: Callable[[], bool] = bool, note: Callable[[], str] = str) -> None:
        """Plays until nothing is left, or until `finished()`, when no time left can be shown."""
        backlog = self._backlog
        total, left = (backlog.games, self._seconds_left) if finished is bool else (None, None)
        try:
            with Progress("Playing", total, "games", left) as progress:
                self.drain(
                    lambda: progress.update(backlog.games - backlog.left, note=note()), finished
                )
        finally:
            self.wind_up()

    def drain(self, tell: Callable[[], None], finished: Callable[[], bool] = bool) -> None:
        """The workers stay, for what may be added to the backlog, until `wind_up`."""
        while self._backlog.left and not finished():
            self._start_workers()
            self._hand_out()
            for future in wait(self._busy, timeout=0.1, return_when=FIRST_COMPLETED).done:
                self._collect(future)
            tell()

    def _seconds_left(self) -> float | None:
        """On the wall. It may be called from any thread."""
        if (matchups := self._backlog.seconds_left()) is None:
            return None
        # The median leaves out loading and compiling, which do not come again.
        overhead, chunk = median(self._overheads.copy() or [0.0]), self._task_seconds()
        work = sum(seconds + overhead * math.ceil(seconds / chunk) for seconds in matchups)
        under_way = sum(min(monotonic() - began, chunk) for began in self._handed.copy().values())
        return max(work - under_way, 0.0) / max(len(self._workers), 1)

    def _task_seconds(self) -> float:
        seconds = min(max((monotonic() - self._began) / 20, _SHORTEST_CHUNK), _LONGEST_CHUNK)
        return self._chunk_seconds or seconds

    def _start_workers(self) -> None:
        long_run = monotonic() - self._began > _ALONE_FOR
        started = {*self._idle, *(worker for worker, _ in self._busy.values())}
        for worker in self._workers:  # a cluster adds to them
            if worker not in started and (long_run or not (self._busy or self._idle)):
                self._busy[worker.start()] = worker, None

    def _hand_out(self) -> None:
        seconds, folder = self._task_seconds(), self._folder
        while self._idle and (taken := self._backlog.take(len(self._workers), seconds)):
            pending, start, stop = taken
            task = Task(
                pending.number,
                pending.lineup,
                folder.seed,
                pending.exact,
                folder.record,
                start,
                stop,
                seconds,
                pending.games_per_second,
                pending.stored_as,
            )
            self._handed[worker := self._idle.pop()] = monotonic()
            try:
                self._busy[worker.submit(task, self._fault_log.hear)] = worker, task
            except BrokenExecutor:
                self._count_death(task)

    def _collect(self, future: Future[Any]) -> None:
        worker, task = self._busy.pop(future)
        began = self._handed.pop(worker, 0.0)
        try:
            done = future.result()
        except BrokenExecutor:
            self._count_death(task)
            return
        self._idle.append(worker)
        if task is not None:
            self._store(task, done)
            self._overheads.append(monotonic() - began - done.seconds)

    def _store(self, task: Task, done: TaskResult) -> None:
        number, bots = task.matchup, task.lineup.strategies
        self._deaths[number] = self._deaths[None] = 0
        if number in self._retired:
            done.path.unlink()
            return
        retirement = None
        if standing := self._backlog.matchups[number].standing:
            standing.add(task.start, done.stop, done.incidents.strikes)
            if retirement := standing.retirement:
                self._retired.add(number)
                self._folder.retire(number, retirement)
        self._folder.commit(number, done)
        self._backlog.record(number, task.start, done.stop, task.stop, done.seconds)
        if task.lineup.has_bots:
            self._fault_log.record(task.number, bots, range(task.start, done.stop), done.incidents)
        if retirement:
            self._backlog.drop(number)
            self._fault_log.retire(number, bots, retirement)

    def _count_death(self, task: Task | None) -> None:
        """The worker is now neither idle nor busy, so it will be started again."""
        culprit = task.matchup if task else None
        self._deaths[culprit] += 1
        if self._deaths[culprit] >= _MOST_DEATHS * len(self._workers):
            doing = "starting" if task is None else f"playing matchup {task.matchup}"
            raise InputError(
                f"Workers keep dying while {doing}, perhaps for want of memory: try fewer --jobs."
            )
        if task is not None and task.matchup not in self._retired:
            self._backlog.record(task.matchup, task.start, task.start, task.stop, 0.0)

    def wind_up(self) -> None:
        """Keeps the chunks that are finished, however the run ends."""
        try:
            for future, (_, task) in self._busy.items():
                if task is not None and future.done() and not future.exception():
                    self._store(task, future.result())
        finally:
            for worker in self._workers:
                worker.stop()
