"""Plays on an existing Dask cluster, with no shared disk.

A task goes out as bytes, so the Dask scheduler needs no Playout. A worker that lacks one of its
input files asks for it, and keeps it in its cache. Each of a worker's threads drives a process of
its own, as a local run does, and the chunk comes back as bytes, with what its bots printed.
"""

import hashlib
import logging
import multiprocessing
import pickle
import queue
import re
import sys
import tempfile
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...kernels.jit.cache import cache_folder
from ...reports.wording.shell import shell_line
from ..playing.task import Task, TaskResult
from ..progress import warn
from ..supervision.pipes import Hear
from ..supervision.printouts import MOST_KEPT
from ..threads import in_thread, interruptibly
from .local import ProcessWorker, Worker, WorkerPool

_PATIENCE = 10  # seconds for the scheduler to answer. Workers may take as long as they like
_POLL = 0.5  # seconds
_idle_processes: queue.SimpleQueue[ProcessWorker] = queue.SimpleQueue()  # on a Dask worker


@contextmanager
def cluster_pool(address: str) -> Iterator[WorkerPool]:
    client = interruptibly(_connect, address)
    try:
        yield lambda scratch: _Cluster(client, address, scratch).slots
    finally:
        wait([in_thread(client.close)], timeout=2)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--cluster needs Dask: run `pip install ".[cluster]"` in the checkout.'
        ) from None
    for name in "distributed", "distributed.client":
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)  # its errors get one line here
    warnings.filterwarnings("ignore", module="distributed")
    try:
        # Dask's own timeout misses a port that accepts the connection and then says nothing.
        connect = partial(distributed.Client, address, timeout=_PATIENCE, set_as_default=False)
        return in_thread(connect).result(_PATIENCE + 2)
    except (OSError, ValueError, AssertionError):
        raise InputError(
            f"No Dask scheduler answers at {address}: check the address, such as tcp://host:8786, "
            "and that `dask scheduler` is running."
        ) from None
    except Exception as error:
        raise InputError(
            f"The scheduler at {address} seems to have another version of Dask ({error}): "
            f"install {_dask()} there, and restart it."
        ) from None


def _dask() -> str:
    return f"Dask {metadata.version('distributed')}"


@cache
def identity() -> str:
    """What a worker must share. Two checkouts may share a version number, so the code is hashed."""
    root, code = Path(__file__).parents[2], hashlib.sha256()
    for part in "bench", "kernels", "reports", "strategies":
        for path in sorted((root / part).rglob("*.py"), key=Path.as_posix):
            code.update(path.read_text(encoding="utf-8").encode())
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    return f"Playout {metadata.version('playout')} (code {code.hexdigest()[:8]}) on {python}"


class _Cluster:
    """Keeps a slot for each of the workers' threads, and hears if the scheduler falls silent."""

    def __init__(self, client: Any, address: str, scratch: Path) -> None:
        self._client, self._address, self.scratch = client, address, scratch
        # A task that waits is what makes an adaptive cluster start its first worker.
        self.slots: list[Worker] = [_Slot(self)]
        self._watching = in_thread(self._watch)

    def _watch(self) -> None:
        """Ends only by an error, which closing the client also brings."""
        before = None
        while True:
            threads = self._threads()
            wanted = threads + -(-threads // 4)  # the spare ones hide the time on the network
            self.slots += [_Slot(self) for _ in range(wanted - len(self.slots))]
            if not threads and before != 0:
                start = shell_line(["dask", "worker", self._address])
                warn(f"Waiting for the cluster to have a worker: `{start}`, with {_dask()}.")
            before = threads
            time.sleep(_POLL)

    def _threads(self) -> int:
        try:
            return sum(in_thread(self._client.nthreads).result(_PATIENCE).values())
        except BaseException as error:  # a client that has lost its scheduler fails in many ways
            raise InputError(
                f"The Dask scheduler at {self._address} has stopped answering: start it again."
            ) from error

    def call(self, task: Task, files: dict[Path, bytes]) -> Any:
        from distributed import KilledWorker

        sent = {_cache_name(path): content for path, content in files.items()}
        programs = [_cache_name(p) for p in task.lineup.files() if p.stat().st_mode & 0o111]
        task = replace(task, lineup=task.lineup.with_paths(_cache_name))
        payload = pickle.dumps(_Call(identity(), pickle.dumps((task, sent, programs))))
        try:
            future = self._client.submit(pickle.loads, payload, key=f"playout-{uuid.uuid4().hex}")
            ended, _ = wait([in_thread(future.result), self._watching], None, FIRST_COMPLETED)
            return ended.pop().result()
        except (InputError, BrokenExecutor):
            raise
        except KilledWorker:
            raise BrokenExecutor from None
        except ImportError as error:
            raise InputError(
                f"A worker cannot import this Playout ({error}): install the same version there."
            ) from None
        except BaseException as error:
            self._threads()  # the likeliest cause
            if not isinstance(error, CancelledError | OSError):
                raise
            raise InputError(
                "The scheduler has dropped a task, after a restart or for having another version: "
                f"see that it runs {_dask()}."
            ) from error


class _Slot:
    """One task's place on the cluster. Dask moves the task if its worker dies."""

    def __init__(self, cluster: _Cluster) -> None:
        self._cluster = cluster

    def start(self) -> Future[Any]:
        return in_thread(int)

    def submit(self, task: Task, hear: Hear | None) -> Future[TaskResult]:
        return in_thread(self._perform, task, hear)

    def stop(self) -> None:
        """Closing the client withdraws its task."""

    def _perform(self, task: Task, hear: Hear | None) -> TaskResult:
        call, files = partial(self._cluster.call, task), task.lineup.files()
        done, content, printed = call({}) or call({path: path.read_bytes() for path in files})
        if hear:
            for bot, lines in printed.items():
                hear(bot, lines)
        path = self._cluster.scratch / uuid.uuid4().hex
        path.write_bytes(content)
        return replace(done, path=path)


def _cache_name(path: Path) -> Path:
    """The part of a copy's path from its hash on."""
    return Path(re.split(r"/inputs/(?=[0-9a-f]{16}/)", path.as_posix())[-1])


class _Call:
    """Unpickling it makes the call."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return _perform_on_worker, self._arguments


def _perform_on_worker(ours: str, work: bytes) -> tuple[TaskResult, bytes, dict[str, bytes]] | None:
    """None if a file is missing. Only the same code on the same Python can unpickle `work`."""
    from distributed import get_worker

    address, inputs = get_worker().address, cache_folder("inputs").resolve()
    if identity() != ours:
        raise InputError(
            f"The worker {address} has {identity()}, and this is {ours}: "
            "install the same version there, and restart it."
        )
    task, sent, programs = pickle.loads(work)
    printed: dict[str, bytes] = {}

    def hear(bot: str, lines: bytes) -> None:
        if len(printed.get(bot, b"")) <= MOST_KEPT:
            printed[bot] = printed.get(bot, b"") + lines

    try:
        for name, content in sent.items():
            (inputs / name).parent.mkdir(parents=True, exist_ok=True)
            (partial_file := inputs / uuid.uuid4().hex).write_bytes(content)
            partial_file.replace(inputs / name)
        task = replace(task, lineup=task.lineup.with_paths(partial(Path, inputs)))
        if not all(path.exists() for path in task.lineup.files()):
            return None
        for name in programs:
            (inputs / name).chmod((inputs / name).stat().st_mode | 0o111)
        process = _take_process()
        done = process.submit(task, hear).result()
        _idle_processes.put(process)
        content = done.path.read_bytes()
        done.path.unlink()
        return done, content, printed
    except OSError as error:
        raise InputError(
            f"The worker {address} cannot use its disk ({error}): mend that."
        ) from None


def _take_process() -> ProcessWorker:
    try:
        return _idle_processes.get_nowait()
    except queue.Empty:
        multiprocessing.current_process().daemon = False  # Dask's nanny would forbid children
        process = ProcessWorker(Path(tempfile.gettempdir()))
        process.start().result()
        return process
