"""Calls one function on many items, on several cores."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from pathlib import Path
from typing import Any, TypeVar

from ...kernels.errors import InputError
from ..threads import in_thread
from .local import ProcessWorker

T = TypeVar("T")


def spread(
    function: Callable[[Any], T], items: list[Any], jobs: int, apart: bool = False
) -> Iterator[tuple[int, T]]:
    """Yields (i, function(items[i])) as each is done, using up to `jobs` cores.

    With `apart`, each call has a new process, which takes its memory with it when it ends.
    """
    waiting = list(enumerate(items))[::-1]
    processes = [ProcessWorker(Path()) for _ in range(min(jobs, len(items)) - (not apart))]
    try:
        busy: dict[Future[Any], tuple[ProcessWorker | None, int | None]]
        busy = {process.start(): (process, None) for process in processes}
        busy |= {} if apart else {in_thread(int): (None, None)}
        while waiting or any(place is not None for _, place in busy.values()):
            for future in wait(busy, timeout=0.1, return_when=FIRST_COMPLETED).done:
                (process, place), result = busy.pop(future), future.result()
                if waiting and apart and process and place is not None:
                    busy[process.start()] = process, None
                elif waiting:
                    following, item = waiting.pop()
                    call = process.call if process else in_thread
                    busy[call(function, item)] = process, following
                if place is not None:
                    yield place, result
    except BrokenExecutor:
        raise InputError("A worker died, perhaps for want of memory: try fewer --jobs.") from None
    finally:
        for each in processes:
            if apart:
                each.kill()
            each.stop()
