"""Worker processes, by joblib's loky. Each has an executor of its own, so one that dies or is
killed takes only its own task with it.

Each is in a process group of its own, with whatever its bots start: see `keeper.py`.

A new process spends a second on its imports. So the stages of a command hand theirs on, and a call
from Python may leave one for the next: see `reuse.py`.
"""

import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, TypeVar

from ..imports import heavy_imports
from ..supervision.usage import end_children, join_group
from ..threads import OUR_THREADS
from . import reuse

T = TypeVar("T")

# Each worker has one core, so the libraries in it get one thread.
_THREAD_LIMITS = "POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"
_OURS, _starting = "playout", threading.Lock()
_KEPT_FOR = 600.0  # seconds, from one call to the next
_ANSWERS_IN = 1.0  # seconds, if it is fit to keep
_first_packages: set[str] = set()  # in a worker, before any bot


class _Group:
    """A process group where there are any, and a folder for the files of the process in it."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="playout-worker-")).resolve()
        self._keeper: subprocess.Popen[bytes] | None = None
        self.leader: int | None = None
        if hasattr(os, "killpg"):
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("keeper.py"), self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            self.leader = self._keeper.pid
        _groups.add(self)

    def end(self) -> None:
        keeper, self._keeper = self._keeper, None
        if keeper:
            with keeper, suppress(OSError):
                os.killpg(keeper.pid, signal.SIGKILL)
        shutil.rmtree(self.folder, ignore_errors=True)
        _groups.discard(self)


_groups: set[_Group] = set()


@atexit.register
def _end_groups() -> None:
    for group in list(_groups):
        group.end()


class Process:
    def __init__(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        settings = {name: "1" for name in _THREAD_LIMITS if name not in os.environ}
        settings["PYTHONUNBUFFERED"] = "1"  # C's streams too: text comes out in its own bot's turn
        if "PYTHONHASHSEED" not in os.environ:  # so that all of them order a set of text alike
            settings["PYTHONHASHSEED"] = "0"
        self.surroundings = reuse.surroundings()
        with starting_processes():
            self._group = _Group()
            self._executor = ProcessPoolExecutor(max_workers=1, env=settings)
            self.folder = self._group.folder
            self.ready = self.call(get_ready, os.getpid(), self._group.leader)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        self._latest: Future[Any] = self._executor.submit(function, *arguments)
        return self._latest

    @property
    def is_free(self) -> bool:
        """Whether it is sound, and has no call to finish but its start."""
        if self._latest.done():
            return self._latest.exception() is None
        return self._latest is self.ready

    def agrees(self, question: Callable[[], bool]) -> bool:
        """No, if it is dead or slow to answer."""
        with suppress(Exception):
            return self.call(question).result(_ANSWERS_IN)
        return False

    def kill(self) -> None:
        self._executor.shutdown(wait=True, kill_workers=True)
        self._group.end()


class _KeptProcess:
    """The one process that waits between calls, for a while, for the same bots."""

    def __init__(self) -> None:
        self._forget()
        if hasattr(os, "register_at_fork"):  # it is not a forked child's to use or to end
            os.register_at_fork(after_in_child=self._forget)

    def _forget(self) -> None:
        self._held: tuple[Process, Hashable, threading.Timer] | None = None
        self._lock = threading.Lock()

    def keep(self, process: Process, code: Hashable) -> None:
        self.end()
        self._held = process, code, (timer := threading.Timer(_KEPT_FOR, self.end))
        try:
            if process.agrees(_clear_out):
                _end_at_exit(self.end)
                timer.daemon = True
                timer.start()
            else:
                self.end()
        except RuntimeError:  # Python is on its way out already
            self.end()

    def take(self, code: Hashable | None) -> Process | None:
        """If it is as good as a new one for this code. Otherwise it ends."""
        with self._lock:
            held, self._held = self._held, None
        if held:
            process, its_code, timer = held
            timer.cancel()
            is_same = (its_code, process.surroundings) == (code, reuse.surroundings())
            if is_same and process.agrees(_clear_out):
                return process
            process.kill()
        return None

    def end(self) -> None:
        self.take(None)


@cache
def _end_at_exit(end: Callable[[], None]) -> None:
    """`atexit` would be too late: loky has by then waited for the process to wind itself up."""
    threading._register_atexit(end)  # type: ignore[attr-defined]


def _import(module: str) -> None:
    """In a worker, which could not send the module back."""
    import_module(module)


def _clear_out() -> bool:
    return reuse.clear_out(_first_packages)


class _IdleProcesses:
    """Processes that one stage has done with, kept for the next while a command is `sharing`."""

    def __init__(self) -> None:
        self._processes: list[Process] = []
        self._commands = 0
        self._code: Hashable | None = None  # that they have run, if they are one command's alone
        self._kept = _KeptProcess()
        self._lock = threading.Lock()

    @contextmanager
    def sharing(self, code: Hashable | None = None) -> Iterator[None]:
        """With `code`, from `reuse.code_of`, a process is left for the next such command."""
        with self._lock:
            self._code = None if self._commands else code
            self._commands += 1
        has_ended_well = False
        try:
            if process := self._kept.take(self._code):
                self.give(process)
            yield
            has_ended_well = True
        finally:
            with self._lock:
                self._commands -= 1
                if has_ended_well and self._code and self._processes:
                    self._kept.keep(self._processes.pop(0), self._code)
                while self._processes:
                    self._processes.pop().kill()

    @property
    def is_starting(self) -> bool:
        """Whether the next `take` gives a process that is not ready yet."""
        return any(not process.ready.done() for process in self._processes[:1])

    def stock(self, count: int) -> None:
        """Starts processes before they are needed."""
        for _ in range(count - len(self._processes)):
            self.give(Process())

    def import_ahead(self, module: str) -> None:
        """In the process that the next `take` gives, without waiting for it."""
        with self._lock, suppress(BrokenExecutor):
            for process in self._processes[:1]:
                process.call(_import, module)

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
def starting_processes() -> Iterator[None]:
    with _safe_path(), _interrupts_held():
        yield


@contextmanager
def _interrupts_held() -> Iterator[None]:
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


@contextmanager
def _safe_path() -> Iterator[None]:
    """A process started in here does not take the working folder's `random.py` for Python's."""
    with _starting:
        before = os.environ.setdefault("PYTHONSAFEPATH", _OURS)
        try:
            yield
        finally:
            if before == _OURS:
                del os.environ["PYTHONSAFEPATH"]


def get_ready(owner: int, group: int | None = None) -> int:
    """Gives the process's ID."""
    if group:
        join_group(group)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # it may still write to the terminal
    if os.environ.get("PYTHONSAFEPATH") == _OURS:  # a bot's own programs start as usual
        del os.environ["PYTHONSAFEPATH"]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(None, _exit_after, OUR_THREADS, (owner,), daemon=True).start()
    with heavy_imports():
        import numpy as np
        from joblib.externals.loky import process_executor

        from ...kernels.lanes import live_lanes

        for module in "..playing.task", "..supervision.supervisor", "..trials":
            import_module(module, __package__)
        live_lanes(np.empty(0, np.int8))  # the first kernel is slow to load
    # Else loky swaps a process that has grown for one that has had none of this.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    _first_packages.update(reuse.packages())
    return os.getpid()


def _exit_after(owner: int) -> None:
    """So that `kill -9` on the run leaves nothing behind, even with no keeper."""
    import psutil

    try:
        process = psutil.Process(owner)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    finally:
        end_children()
        os._exit(1)
