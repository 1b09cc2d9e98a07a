"""Workers: one thread of this process, and a process for each other core.

The main thread never runs a kernel, so it always hears Ctrl-C.
"""

import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ..playing.referee import Stopped
from ..playing.task import Task, TaskResult, perform
from ..supervision.pipes import Hear
from ..threads import in_thread
from .attempts import Attempts
from .processes import Process, idle_processes

T = TypeVar("T")


class Worker(Protocol):
    def start(self) -> Future[Any]:
        """Done once the worker can take tasks without delay."""

    def submit(self, task: Task, hear: Hear | None) -> Future[TaskResult]:
        """`hear` gets what its bots print, in any thread."""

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

    def submit(self, task: Task, hear: Hear | None) -> Future[TaskResult]:
        if task.lineup.runs_python:
            return self._for_bots.submit(task, hear)
        return in_thread(perform, None, task, self._scratch, self._stop)

    def stop(self) -> None:
        self._stop.set()
        self._for_bots.stop()


class ProcessWorker:
    def __init__(self, scratch: Path | None = None) -> None:
        self._scratch = (scratch or Path(tempfile.gettempdir())).resolve()
        self._attempts = Attempts(self, self._scratch)
        self._process: Process | None = None
        self._stopped = False
        self._changing = threading.RLock()

    def start(self) -> Future[Any]:
        with self._changing:
            self.kill()
            return self.running().ready

    def submit(self, task: Task, hear: Hear | None) -> Future[TaskResult]:
        if task.lineup.has_bots:
            return in_thread(self._attempts.perform, task, hear)
        return self.call(perform, None, task, self._scratch)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with self._changing:
            return self.running().call(function, *arguments)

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

    def running(self) -> Process:
        with self._changing:
            if self._stopped:
                raise Stopped
            self._process = self._process or idle_processes.take()
            return self._process
