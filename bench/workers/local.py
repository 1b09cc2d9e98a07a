"""Workers: one thread of this process, and a process for each other core.

The main thread never runs a kernel, so it always hears Ctrl-C.
"""

from __future__ import annotations

import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ...kernels.errors import InputError
from ...reports.folder.chunks import Forfeit
from ..playing.referee import Stopped
from ..playing.task import Task, TaskResult, perform
from ..supervision.guard import BEGAN, GAME, GAMES, LIMIT, SIDE, TURN, Guard, Verdicts, open_box
from ..threads import in_thread
from .processes import Process, idle_processes

T = TypeVar("T")
_GRACE = 1.0  # seconds for a bot that is over its time to heed the interrupt


class Worker(Protocol):
    def start(self) -> Future[Any]:
        """Done once the worker can take tasks without delay."""

    def submit(self, task: Task) -> Future[TaskResult]: ...

    def stop(self) -> None:
        """Ends it at once, whatever it is doing."""


WorkerPool = Callable[[Path], list[Worker]]  # makes the workers, given a folder for their chunks


def local_pool(jobs: int) -> WorkerPool:
    return lambda scratch: [
        ThreadWorker(scratch),
        *(ProcessWorker(scratch) for _ in range(jobs - 1)),
    ]


class ThreadWorker:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._stop = scratch, threading.Event()
        self._for_bots = ProcessWorker(scratch)  # it starts with its first task

    def start(self) -> Future[Any]:
        return in_thread(int)

    def submit(self, task: Task) -> Future[TaskResult]:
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
        self._process: Process | None = None
        self._stopped = False
        self._changing = threading.RLock()

    def start(self) -> Future[Any]:
        with self._changing:
            self.kill()
            return self._running().ready

    def submit(self, task: Task) -> Future[TaskResult]:
        if task.lineup.has_bots:
            return in_thread(self._perform_with_bots, task)
        return self.call(perform, task, self._scratch)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with self._changing:
            return self._running().call(function, *arguments)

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
                    self.kill()
                    raise BotLost(list(box), was_stuck=True)
            return future.result()
        except BrokenExecutor:
            self.kill()
            if box[BEGAN]:
                raise BotLost(list(box), was_stuck=False) from None
            raise
        finally:
            with suppress(OSError):
                path.unlink()

    def stop(self) -> None:
        with self._changing:
            self._stopped = True
            if self._process:
                idle_processes.give(self._process)
            self._process = None

    def kill(self) -> None:
        """Ends its process. The next call gets another."""
        with self._changing:
            if self._process:
                self._process.kill()
            self._process = None

    def _running(self) -> Process:
        if self._stopped:
            raise Stopped
        self._process = self._process or idle_processes.take()
        return self._process

    def _perform_with_bots(self, task: Task) -> TaskResult:
        """Tries again after a bot's crash, up to the end of that game, with its move forfeited."""
        verdicts, crashes = Verdicts(dict(task.retired)), Counter[Any]()
        players = task.lineup.game.players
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


def _perform_guarded(guard: Guard, task: Task, scratch: Path) -> TaskResult:
    return perform(task, scratch, guard=guard)
