"""The one place that sets Numba's options.

No `fastmath`: a seed gives the same games on every processor.
"""

import contextlib
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.cpython import hashing  # noqa: F401  (code that hashes is linked to its symbols)

from .cache import cache_folder, source_hash

F = TypeVar("F", bound=Callable[..., Any])

# The "numpy" error model leaves out the test for division by zero, which would stop vectorising.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compilations() -> int:
    """How many kernels this process has compiled, not found in the cache."""
    return _SharedCache.saves


def kernel(function: F) -> F:
    """A compiled function that Python calls. It is cached on disk, and releases the GIL."""
    return _cached(function)


def in_place_kernel(function: F) -> F:
    """A `kernel` that makes no arrays and returns none, and so counts no references to them."""
    return _cached(function, _nrt=False)


def _cached(function: F, **options: Any) -> F:
    dispatcher = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    if not numba.config.DISABLE_JIT:
        with contextlib.suppress(RuntimeError):  # Numba may write nowhere
            dispatcher._cache = _SharedCache(function)
    return dispatcher


def routine(function: F) -> F:
    """A compiled function that only kernels call. It may not make arrays.

    In return it counts no references to the arrays that it is given, which is costly in a search.
    """
    return numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function)


def inlined(function: F) -> F:
    """A `routine` that always merges into its caller, so that a loop around it can vectorise."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **_OPTIONS)(function)


class _SharedCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, made safe for many processes, and never a reason to fail.

    Numba keys each entry on the processor's name and features, so machines can share a folder.
    """

    saves = 0

    def __init__(self, function: Callable[..., Any]) -> None:
        users_choice = numba.config.CACHE_DIR
        version = f"{numba.__version__}-{source_hash(function.__module__)}"
        numba.config.CACHE_DIR = str(cache_folder("kernels", version))
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = users_choice

    def _lock(self) -> FileLock:
        # Two unlocked writers can give one file number to two signatures.
        return FileLock(Path(self.cache_path) / "lock")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own first imports all that it can compile, with SciPy's BLAS: 0.4 s. Code that
        # is compiled already needs only the allocator.
        rtsys.initialize(context)
        try:
            with self._lock():
                return self._load_overload(signature, context)
        except (OSError, EOFError, pickle.UnpicklingError):
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        _SharedCache.saves += 1
        with contextlib.suppress(OSError), self._lock():
            super().save_overload(signature, data)
