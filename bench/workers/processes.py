"""Worker processes, by joblib's loky. Each has an executor of its own, so one that dies or is
killed takes only its own task with it.

A new process spends seconds on its imports. So the stages of a command hand theirs on.
"""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any, TypeVar

T = TypeVar("T")

# Each worker has one core, so the libraries in it get one thread.
_THREAD_LIMITS = "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"


class Process:
    def __init__(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        limits = {name: "1" for name in _THREAD_LIMITS if name not in os.environ}
        with interrupts_held():
            self._executor = ProcessPoolExecutor(max_workers=1, env=limits)
            self.ready = self.call(get_ready, os.getpid())

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        self._latest: Future[Any] = self._executor.submit(function, *arguments)
        return self._latest

    @property
    def is_free(self) -> bool:
        """Whether it is sound, and has no call to finish but its start."""
        if self._latest.done():
            return self._latest.exception() is None
        return self._latest is self.ready

    def kill(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)


class _IdleProcesses:
    """Processes that one stage has done with, kept for the next while a command is `sharing`."""

    def __init__(self) -> None:
        self._processes: list[Process] = []
        self._commands = 0
        self._lock = threading.Lock()

    @contextmanager
    def sharing(self) -> Iterator[None]:
        with self._lock:
            self._commands += 1
        try:
            yield
        finally:
            with self._lock:
                self._commands -= 1
                while self._processes:
                    self._processes.pop().kill()

    def stock(self, count: int) -> None:
        """Starts processes before they are needed."""
        for _ in range(count - len(self._processes)):
            self.give(Process())

    def take(self) -> Process:
        with self._lock:
            if self._processes:
                return self._processes.pop(0)
        return Process()

    def give(self, process: Process) -> None:
        with self._lock:
            if self._commands and process.is_free:
                self._processes.append(process)
                return
        process.kill()


idle_processes = _IdleProcesses()


@contextmanager
def interrupts_held() -> Iterator[None]:
    """A process started in here inherits the block, so Ctrl-C cannot catch it half started."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # else the first process starts it, which lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def get_ready(owner: int) -> None:
    gc.disable()  # what the imports make is no garbage
    import numpy as np

    from ...kernels.lanes import live_lanes

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(owner,), daemon=True).start()
    live_lanes(np.empty(0, np.int8))  # the first kernel to load takes half a second
    gc.freeze()
    gc.enable()


def _exit_after(owner: int) -> None:
    """So that `kill -9` on the run leaves no worker behind."""
    import psutil

    try:
        process = psutil.Process(owner)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    finally:
        os._exit(1)
