"""Workers: one thread of this process, and joblib's (loky) processes for the other cores.

The main thread never runs a kernel, so it always hears Ctrl-C. Each process has an executor of its
own, so one that dies or is killed takes only its own task with it.
"""

from __future__ import annotations

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ..kernels.errors import InputError
from .task import Done, Task, perform

T = TypeVar("T")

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


def in_thread(function: Callable[..., T], *arguments: Any) -> Future[T]:
    """Calls a function in a thread that does not hold up the program's exit."""
    future: Future[T] = Future()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


def interruptibly(function: Callable[..., T], *arguments: Any) -> T:
    """Calls a function that may sit in a kernel or the compiler, and still hears Ctrl-C."""
    future = in_thread(function, *arguments)
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()


class ThreadWorker:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._stop = scratch, threading.Event()

    def start(self) -> Future[Any]:
        return in_thread(int)

    def submit(self, task: Task) -> Future[Done]:
        return in_thread(perform, task, self._scratch, self._stop)

    def stop(self) -> None:
        self._stop.set()


class ProcessWorker:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()
        self._executor: Any = None

    def start(self) -> Future[Any]:
        from joblib.externals.loky import ProcessPoolExecutor

        self.stop()
        limits = {name: "1" for name in _THREAD_LIMITS if name not in os.environ}
        self._executor = ProcessPoolExecutor(max_workers=1, env=limits)
        with _interrupts_held():
            return self._executor.submit(_get_ready, os.getpid())

    def submit(self, task: Task) -> Future[Done]:
        return self.call(perform, task, self._scratch)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._executor.submit(function, *arguments)

    def stop(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(wait=True, kill_workers=True)
            self._executor = None


def spread(function: Callable[[Any], T], items: list[Any], jobs: int) -> Iterator[tuple[int, T]]:
    """Yields (i, function(items[i])) as each is done, using up to `jobs` cores."""
    waiting = list(enumerate(items))[::-1]
    processes = [ProcessWorker(Path()) for _ in range(min(jobs, len(items)) - 1)]
    try:
        busy: dict[Future[Any], tuple[Any, int | None]] = {in_thread(int): (in_thread, None)}
        busy |= {process.start(): (process.call, None) for process in processes}
        while waiting or any(place is not None for _, place in busy.values()):
            for future in wait(busy, timeout=0.1, return_when=FIRST_COMPLETED).done:
                (call, place), result = busy.pop(future), future.result()
                if waiting:
                    following, item = waiting.pop()
                    busy[call(function, item)] = call, following
                if place is not None:
                    yield place, result
    except BrokenExecutor:
        raise InputError("A worker died, perhaps for want of memory: try fewer --jobs.") from None
    finally:
        for process in processes:
            process.stop()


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
