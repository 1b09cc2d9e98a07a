"""The cache on disk: compiled kernels, and tables that are costly to build."""

import atexit
import contextlib
import hashlib
import importlib.util
import io
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from filelock import FileLock
from numpy.typing import NDArray

Tables = dict[str, NDArray[Any]]
IMPORTED_AT = time.time()
_RELATIVE_IMPORT = re.compile(r"^from (\.+[\w.]*) import", re.MULTILINE)


@cache
def cache_folder(*parts: str) -> Path:
    """A writable folder in `PLAYOUT_CACHE`, else in the user's cache, else in a temporary one."""
    with contextlib.suppress(OSError, RuntimeError):  # the latter if there is no home folder
        if root := os.environ.get("PLAYOUT_CACHE"):  # a bot has its own working folder
            root = os.environ["PLAYOUT_CACHE"] = str(Path(root).absolute())
        root = root or platformdirs.user_cache_dir("playout")
        (folder := Path(root, *parts)).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return folder
    root = os.environ["PLAYOUT_CACHE"] = tempfile.mkdtemp(prefix="playout-")  # workers inherit it
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    (folder := Path(root, *parts)).mkdir(parents=True, exist_ok=True)
    return folder


def read_unnoticed(path: Path) -> bytes:
    """Not by `open`: what that reads while a bot loads is taken for one of the bot's files."""
    with io.FileIO(path) as file:
        return file.readall()


@cache
def source_hash(module: str) -> str:
    """A hash of a module's source and of all that it reaches by relative imports.

    Numba's own check misses a change in a function that another file defines.
    """
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name], imported = _source_and_imports(name)
            waiting += imported
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:16]


@cache
def _source_and_imports(module: str) -> tuple[str, list[str]]:
    loaded = sys.modules.get(module)
    spec = loaded.__spec__ if loaded else importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        return "", []
    source = Path(spec.origin).read_text(encoding="utf-8")
    names = _RELATIVE_IMPORT.findall(source)
    digest = hashlib.sha256(source.encode()).hexdigest()
    return digest, [importlib.util.resolve_name(name, spec.parent) for name in names]


def cached_tables(module: str, key: tuple[Any, ...], build: Callable[[], Tables]) -> Tables:
    """The arrays that `build` makes, built once for each `key` and each source of `module`.

    They come back read-only and mapped from disk, so all workers share one copy.
    """
    digest = hashlib.sha256(repr((source_hash(module), key)).encode()).hexdigest()[:24]
    folder = cache_folder() / "tables" / f"{module.rpartition('.')[2]}-{digest}"
    if (tables := _load(folder)) is not None:
        return tables
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):  # a full disk costs the cache, not the run
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(folder / "lock"))
        if (tables := _load(folder)) is not None:
            return tables
        built = {name: np.ascontiguousarray(array) for name, array in build().items()}
        with contextlib.suppress(OSError):
            _save(folder, built)
    for array in built.values():
        array.flags.writeable = False
    return _load(folder) or built


def _save(folder: Path, tables: Tables) -> None:
    for name, array in tables.items():
        np.save(folder / "partial.npy", array)
        (folder / "partial.npy").replace(folder / f"{name}.npy")
    (folder / "partial").write_text("\n".join(tables), encoding="utf-8")
    (folder / "partial").replace(folder / "names")


def _load(folder: Path) -> Tables | None:
    try:
        names = (folder / "names").read_text(encoding="utf-8").split()
        return {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names}
    except (OSError, ValueError, EOFError):
        return None
