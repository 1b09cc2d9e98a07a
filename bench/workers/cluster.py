"""Plays on an existing Dask cluster, with no shared disk.

A task goes out as bytes, so the Dask scheduler needs no Playout. A worker that lacks one of its
input files asks for it, and keeps it in its cache. Each of a worker's threads drives a process of
its own, as a local run does, and the chunk comes back as bytes.
"""

from __future__ import annotations

import hashlib
import logging
import multiprocessing
import pickle
import queue
import re
import tempfile
import threading
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from time import monotonic
from typing import Any

from ...kernels.errors import InputError
from ...kernels.jit.cache import cache_folder
from ..playing.referee import Stopped
from ..playing.task import Task, TaskResult
from ..threads import in_thread, interruptibly
from .local import ProcessWorker, Worker, WorkerPool

_PATIENCE = 10  # seconds, for the scheduler to answer, and then for a first worker
_PATIENCE_WITHOUT_WORKERS = 60  # in mid-run
_idle_processes: queue.SimpleQueue[ProcessWorker] = queue.SimpleQueue()  # on a Dask worker


@contextmanager
def cluster_pool(address: str) -> Iterator[WorkerPool]:
    client, threads = interruptibly(_connect, address)

    def pool(scratch: Path) -> list[Worker]:
        slots = threads + -(-threads // 4)  # the spare ones hide the time on the network
        return [_ClusterWorker(client, scratch) for _ in range(slots)]

    try:
        yield pool
    finally:
        in_thread(client.close).exception(_PATIENCE)


def _connect(address: str) -> tuple[Any, int]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--cluster needs Dask: run `pip install ".[cluster]"` in the checkout.'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)  # its errors get one line here
    warnings.filterwarnings("ignore", module="distributed")
    try:
        # Dask's own timeout misses a port that accepts the connection and then says nothing.
        connect = partial(distributed.Client, address, timeout=_PATIENCE, set_as_default=False)
        client = in_thread(connect).result(_PATIENCE + 2)
    except (OSError, ValueError, AssertionError):
        raise InputError(
            f"No Dask scheduler answers at {address}: check the address, such as tcp://host:8786, "
            "and that `dask scheduler` is running."
        ) from None
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
        ask = partial(client.run, identity, on_error="return")
        for worker, theirs in in_thread(ask).result(_PATIENCE).items():
            _check_identity(
                worker, theirs if isinstance(theirs, str) else "no usable Playout", identity()
            )
        return client, sum(client.nthreads().values())
    except BaseException as error:
        client.close()
        if isinstance(error, TimeoutError):
            raise InputError(
                f"The cluster has no workers that answer: start `dask worker {address}`."
            ) from None
        raise


@cache
def identity() -> str:
    """The version, and a hash of the code: two checkouts may share a version number."""
    root, code = Path(__file__).parents[2], hashlib.sha256()
    for part in "bench", "kernels", "reports", "strategies":
        for path in sorted((root / part).rglob("*.py"), key=Path.as_posix):
            code.update(path.read_text(encoding="utf-8").encode())
    return f"Playout {metadata.version('playout')} (code {code.hexdigest()[:8]})"


def _check_identity(worker: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(
            f"The worker {worker} has {theirs}, and this is {ours}: "
            "install the same version there, and restart it."
        )


class _ClusterWorker:
    """One task's place on the cluster. Dask moves the task if its worker dies."""

    def __init__(self, client: Any, scratch: Path) -> None:
        self._client, self._scratch = client, scratch
        self._stop = threading.Event()

    def start(self) -> Future[Any]:
        return in_thread(int)

    def submit(self, task: Task) -> Future[TaskResult]:
        return in_thread(self._perform, task)

    def stop(self) -> None:
        self._stop.set()

    def _perform(self, task: Task) -> TaskResult:
        if (answer := self._call(task, {})) is None:
            answer = self._call(task, {path: path.read_bytes() for path in task.lineup.files()})
        done, content = answer
        path = self._scratch / uuid.uuid4().hex
        path.write_bytes(content)
        return replace(done, path=path)

    def _call(self, task: Task, files: dict[Path, bytes]) -> Any:
        from distributed import KilledWorker

        sent = {_cache_name(path): content for path, content in files.items()}
        task = replace(task, lineup=task.lineup.with_paths(_cache_name))
        payload = pickle.dumps(_Call(identity(), task, sent))
        try:
            future = self._client.submit(pickle.loads, payload, key=f"playout-{uuid.uuid4().hex}")
            staffed = monotonic()
            while not self._stop.is_set():
                try:
                    return future.result(timeout=2)
                except TimeoutError:
                    staffed = monotonic() if self._client.nthreads() else staffed
                if monotonic() - staffed > _PATIENCE_WITHOUT_WORKERS:
                    raise InputError("The cluster has lost all its workers: start some.")
        except KilledWorker:
            raise BrokenExecutor from None
        except ImportError:
            raise InputError(
                "A worker without this Playout has joined: install it there."
            ) from None
        except (OSError, CancelledError, AttributeError, RuntimeError) as error:
            if isinstance(error, BrokenExecutor):
                raise
            raise InputError("The cluster has stopped answering: start it again.") from error
        raise Stopped


def _cache_name(path: Path) -> Path:
    """The part of a copy's path from its hash on."""
    return Path(re.split(r"/inputs/(?=[0-9a-f]{16}/)", path.as_posix())[-1])


class _Call:
    """Unpickling it makes the call."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return _perform_on_worker, self._arguments


def _perform_on_worker(
    ours: str, task: Task, sent: dict[Path, bytes]
) -> tuple[TaskResult, bytes] | None:
    """None if a file is missing."""
    from distributed import get_worker

    address, inputs = get_worker().address, cache_folder().resolve() / "inputs"
    _check_identity(address, identity(), ours)
    try:
        for name, content in sent.items():
            (inputs / name).parent.mkdir(parents=True, exist_ok=True)
            (partial_file := inputs / uuid.uuid4().hex).write_bytes(content)
            partial_file.replace(inputs / name)
        task = replace(task, lineup=task.lineup.with_paths(partial(Path, inputs)))
        if not all(path.exists() for path in task.lineup.files()):
            return None
        process = _take_process()
        done = process.submit(task).result()
        _idle_processes.put(process)
        content = done.path.read_bytes()
        done.path.unlink()
        return done, content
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
