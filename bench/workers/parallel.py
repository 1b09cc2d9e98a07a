"""Calls one function on many items, on several cores, by `joblib.Parallel`."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from time import monotonic
from typing import Any

from ...kernels.errors import InputError
from ..threads import interruptibly
from .processes import get_ready, starting_processes

Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]


@contextmanager
def parallel(jobs: int, alone_for: float = 0.5) -> Iterator[Spread]:
    """Gives a `map` whose results come in any order. Its processes end with the block.

    They take seconds to start, so for the first `alone_for` seconds the calls are made here.
    """
    from joblib import Parallel, delayed, parallel_config
    from joblib.externals.loky import get_reusable_executor

    alone_until, has_processes = monotonic() + alone_for, False

    def spread(function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        nonlocal has_processes
        waiting = deque(items)
        while waiting and (jobs == 1 or monotonic() < alone_until):
            yield interruptibly(function, waiting.popleft())
        if waiting:
            has_processes = True
            setup = {"initializer": get_ready, "initargs": (os.getpid(),), "max_nbytes": None}
            with starting_processes(), parallel_config("loky", inner_max_num_threads=1, **setup):
                pool = Parallel(jobs, return_as="generator_unordered", batch_size=1)
                results = pool(map(delayed(function), waiting))
            yield from results

    try:
        yield spread
    except BrokenExecutor:
        raise InputError("A worker died, perhaps for want of memory: try fewer --jobs.") from None
    finally:
        if has_processes:
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)
