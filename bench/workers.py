"""Workers: one thread of this process, and joblib's (loky) processes for the other cores.

The main thread never runs a kernel, so it always hears Ctrl-C. Each process has an executor of its
own, so one that dies or is killed takes only its own task with it.
"""

from __future__ import annotations

import os
import signal
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ..kernels.errors import InputError
from ..reports.chunks import Forfeit
from .engine import Stopped
from .guard import BEGAN, GAME, GAMES, LIMIT, SIDE, TURN, Guard, Verdicts, open_box
from .task import Done, Task, perform
from .threads import in_thread

T = TypeVar("T")
_GRACE = 1.0  # seconds for a bot that is over its time to heed the interrupt

# Each worker has one core, so the libraries in it get one thread.
_THREAD_LIMITS = "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"


class Worker(Protocol):
    def start(self) -> Future[Any]:
        """Done once the worker can take tasks without delay."""

    def submit(self, task: Task) -> Future[Done]: ...

    def stop(self) -> None:
        """Ends it at once, whatever it is doing."""


Crew = Callable[[Path], list[Worker]]  # makes the workers, given a folder for their chunks


def local_crew(jobs: int) -> Crew:
    return lambda scratch: [
        ThreadWorker(scratch),
        *(ProcessWorker(scratch) for _ in range(jobs - 1)),
    ]


@contextmanager
def started_early(crew: Crew, scratch: Path) -> Iterator[Crew]:
    """The same crew, whose processes load their libraries while this one gets ready."""
    workers = crew(scratch)
    try:
        for worker in workers:
            if isinstance(worker, ProcessWorker):
                worker.head_start = worker.start()
        yield lambda _: workers
    finally:
        for worker in workers:
            worker.stop()


class ThreadWorker:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._stop = scratch, threading.Event()
        self._for_bots = ProcessWorker(scratch)  # it starts with its first task

    def start(self) -> Future[Any]:
        return in_thread(int)

    def submit(self, task: Task) -> Future[Done]:
        if task.lineup.has_bots:
            return self._for_bots.submit(task)
        return in_thread(perform, task, self._scratch, self._stop)

    def stop(self) -> None:
        self._stop.set()
        self._for_bots.stop()


class BotLost(Exception):
    """A bot killed its process, or was killed with it. `box` is where it was: see `guard.py`."""

    def __init__(self, box: list[float], was_stuck: bool) -> None:
        self.box, self.was_stuck = box, was_stuck


class ProcessWorker:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()
        self._executor: Any = None
        self._stopped = False
        self._changing = threading.RLock()
        self.head_start: Future[Any] | None = None  # what the next `start` gives

    def start(self) -> Future[Any]:
        from joblib.externals.loky import ProcessPoolExecutor

        with self._changing, _interrupts_held():
            if self._stopped:
                raise Stopped
            if ready := self.head_start:
                self.head_start = None
                return ready
            self._kill()
            limits = {name: "1" for name in _THREAD_LIMITS if name not in os.environ}
            self._executor = ProcessPoolExecutor(max_workers=1, env=limits)
            return self.call(_get_ready, os.getpid())

    def submit(self, task: Task) -> Future[Done]:
        if task.lineup.has_bots:
            return in_thread(self._perform_with_bots, task)
        return self.call(perform, task, self._scratch)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with self._changing:
            if self._executor is None:
                self.start()
            return self._executor.submit(function, *arguments)

    def supervise(
        self, function: Callable[..., T], *arguments: Any, verdicts: Verdicts | None = None
    ) -> T:
        """Calls `function(guard, *arguments)`, and raises `BotLost` if a bot hangs or crashes."""
        box = open_box(path := self._scratch / f"box-{uuid.uuid4().hex}")
        try:
            future = self.call(_guarded, path, verdicts, function, arguments)
            call, since = 0.0, time.monotonic()
            while not wait([future], timeout=0.1).done:
                if box[BEGAN] != call:
                    call, since = box[BEGAN], time.monotonic()
                elif call and time.monotonic() - since > box[LIMIT] + _GRACE:
                    self._kill()
                    raise BotLost(list(box), was_stuck=True)
            return future.result()
        except BrokenExecutor:
            self._kill()
            if box[BEGAN]:
                raise BotLost(list(box), was_stuck=False) from None
            raise
        finally:
            with suppress(OSError):
                path.unlink()

    def stop(self) -> None:
        self._stopped = True
        self._kill()

    def _kill(self) -> None:
        with self._changing:
            if self._executor is not None:
                self._executor.shutdown(wait=True, kill_workers=True)
                self._executor = None

    def _perform_with_bots(self, task: Task) -> Done:
        """Tries again after a bot's crash, up to the end of that game, with its move forfeited."""
        verdicts, crashes, players = (
            Verdicts(dict(task.retired)),
            Counter[Any](),
            task.lineup.game.players,
        )
        while True:
            try:
                done = self.supervise(_perform_guarded, task, self._scratch, verdicts=verdicts)
                return replace(done, strikes=done.strikes | crashes)
            except BotLost as lost:
                side, game, games, turn = (int(lost.box[k]) for k in (SIDE, GAME, GAMES, TURN))
                kind = Forfeit.TIME_OUT if lost.was_stuck else Forfeit.ERROR
            if not games:
                name = task.lineup.strategies[side].name
                raise InputError(
                    f"{name} loaded once, but has now hung or crashed loading: mend that."
                )
            if games > 1:
                verdicts = replace(verdicts, singly=True)
                continue
            verdicts.fatal[side, game] = turn, kind
            crashes.update([(side, kind)] if kind is Forfeit.ERROR else [])
            task = replace(task, stop=game - game % players + players, seconds=1e6)


def _guarded(box: Path, verdicts: Verdicts | None, function: Callable[..., T], arguments: Any) -> T:
    guard = Guard(box, verdicts)
    with guard.watching():
        return function(guard, *arguments)


def _perform_guarded(guard: Guard, task: Task, scratch: Path) -> Done:
    return perform(task, scratch, guard=guard)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started in here inherits the block, so Ctrl-C cannot catch it half started."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _get_ready(owner: int) -> None:
    import numpy as np

    from ..kernels.lanes import live_lanes

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(owner,), daemon=True).start()
    live_lanes(np.empty(0, np.int8))  # the first kernel to load takes half a second


def _exit_after(owner: int) -> None:
    """So that `kill -9` on the run leaves no worker behind."""
    import psutil

    try:
        process = psutil.Process(owner)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    finally:
        os._exit(1)
