"""Workers: one thread of this process, and a process for each other core.

The main thread never runs a kernel, so it always hears Ctrl-C.
"""

import tempfile
import threading
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ...kernels.errors import InputError
from ...reports.folder.chunks import Forfeit
from ..playing.referee import Stopped
from ..playing.task import Task, TaskResult, perform
from ..supervision.faults import Rulings
from ..supervision.supervisor import BotLost, supervise
from ..threads import in_thread
from .processes import Process, idle_processes

T = TypeVar("T")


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
        return in_thread(perform, None, task, self._scratch, self._stop)

    def stop(self) -> None:
        self._stop.set()
        self._for_bots.stop()


class ProcessWorker:
    def __init__(self, scratch: Path | None = None) -> None:
        self._scratch = (scratch or Path(tempfile.gettempdir())).resolve()
        self.box = self._scratch / f"playout-box-{uuid.uuid4().hex}"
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
        return self.call(perform, None, task, self._scratch)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with self._changing:
            return self._running().call(function, *arguments)

    def stop(self) -> None:
        with self._changing:
            self._stopped = True
            if self._process:
                idle_processes.give(self._process)
            self._process = None
            with suppress(OSError):
                self.box.unlink()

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
        rulings, crashes = Rulings(task.retired), Counter[tuple[int, Forfeit]]()
        players = task.lineup.game.players
        while True:
            try:
                done = supervise(self, perform, task, self._scratch, rulings=rulings)
                done.incidents.strikes.update(crashes)
                return done
            except BotLost as lost:
                if not lost.games:
                    name = task.lineup.strategies[lost.side].name
                    fault = "loaded once, but has now hung or crashed loading"
                    raise InputError(f"{name} {fault}: mend that.") from None
                if lost.games > 1:
                    rulings = replace(rulings, singly=True)
                    continue
                rulings.fatal[lost.side, lost.game] = lost.call, lost.kind
                crashes[lost.side, Forfeit.ERROR] += lost.kind is Forfeit.ERROR
                task = replace(task, stop=lost.game - lost.game % players + players, seconds=1e6)
