"""The one place that sets Numba's options.

No `fastmath`: a seed gives the same games on every processor.
"""

import contextlib
import hashlib
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba import types
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import TypingError
from numba.core.runtime import rtsys
from numba.cpython import hashing  # noqa: F401  (code that hashes is linked to its symbols)

from .cache import cache_folder, source_hash
from .shortcuts import HelperCompiler, taking_shortcuts

F = TypeVar("F", bound=Callable[..., Any])

# The "numpy" error model leaves out the test for division by zero, which would stop vectorising.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_ROUTINE = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False, "pipeline_class": HelperCompiler}
_LONGEST_WAIT = 30.0  # seconds, for another process to compile a kernel; it may be suspended


def compilations() -> int:
    """How many kernels this process has not found in the cache, and so has begun to compile."""
    return _SharedCache.misses


def kernel(function: F) -> F:
    """A compiled function that Python calls. It is cached on disk, and releases the GIL."""
    return _cached(function)


def in_place_kernel(function: F) -> F:
    """A `kernel` that makes no arrays and returns none, and so counts no references to them."""
    return _cached(function, _nrt=False)


def _cached(function: F, **options: Any) -> F:
    dispatcher = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    if not numba.config.DISABLE_JIT:
        # Only what the cache lacks gets this far, so a warm start imports no more of Numba.
        dispatcher._compiler.compile = taking_shortcuts()(dispatcher._compiler.compile)
        with contextlib.suppress(RuntimeError):  # Numba may write nowhere
            dispatcher._cache = _SharedCache(function)
            dispatcher.compile = partial(_compile_in_turn, dispatcher._cache, dispatcher.compile)
    return dispatcher


def _compile_in_turn(cache: "_SharedCache", compile: Callable[[Any], Any], signature: Any) -> Any:
    """Of processes that want the same kernel, one compiles it, and the others find it cached."""
    with global_compiler_lock, cache.turn(signature):
        return compile(signature)


def routine(function: F) -> F:
    """A compiled function that only kernels call. It may not make arrays, or print.

    In return it counts no references to the arrays that it is given, which is costly in a search.
    """
    return numba.njit(**_ROUTINE)(function)


def inlined(function: F) -> F:
    """A `routine` that always merges into its caller, so that a loop around it can vectorise."""
    dispatcher = numba.njit(**_ROUTINE, forceinline=True)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher.get_call_template = partial(_for_any_number, dispatcher.get_call_template)
    return dispatcher


def _for_any_number(compile_for: Callable[..., Any], kinds: Any, named: Any) -> Any:
    """Numba compiles again for each constant that is passed, which LLVM folds in anyway."""
    general = tuple(k.literal_type if isinstance(k, types.IntegerLiteral) else k for k in kinds)
    if general != tuple(kinds):
        with contextlib.suppress(TypingError):  # it needs the constant, as to index a tuple
            return compile_for(general, named)
    return compile_for(kinds, named)


class _SharedCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, made safe for many processes, and never a reason to fail.

    Numba keys each entry on the processor's name and features, so machines can share a folder.
    """

    misses = 0

    def __init__(self, function: Callable[..., Any]) -> None:
        users_choice = numba.config.CACHE_DIR
        version = f"{numba.__version__}-{source_hash(function.__module__)}"
        numba.config.CACHE_DIR = str(cache_folder("kernels", version))
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = users_choice

    @contextlib.contextmanager
    def turn(self, signature: Any) -> Iterator[None]:
        name = hashlib.sha256(f"{self._impl.filename_base}{signature}".encode()).hexdigest()[:16]
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):  # a time-out is one
                held.enter_context(FileLock(Path(self.cache_path, f"{name}.lock"), _LONGEST_WAIT))
            yield

    def _lock(self) -> FileLock:
        # Two unlocked writers can give one file number to two signatures.
        return FileLock(Path(self.cache_path) / "lock")

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own first imports all that it can compile, with SciPy's BLAS: 0.4 s. Code that
        # is compiled already needs only the allocator.
        rtsys.initialize(context)
        loaded = None
        try:
            with self._lock():
                loaded = self._load_overload(signature, context)
        except (OSError, EOFError, pickle.UnpicklingError):
            with contextlib.suppress(OSError):
                self.flush()
        _SharedCache.misses += loaded is None
        return loaded

    def save_overload(self, signature: Any, data: Any) -> None:
        with contextlib.suppress(OSError), self._lock():
            super().save_overload(signature, data)
