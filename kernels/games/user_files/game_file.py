"""Runs a game's file as from its own folder, with its neighbours kept from every other file's."""

import hashlib
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ...errors import InputError
from ...user_code import loading, run_file

Code = dict[str, Path]  # by their paths from a common root, with the game's own file first

_MOST_KEPT = 16
_loaded: dict[str, "GameFile"] = {}  # by content, so that a run's copy is not loaded again
_one_at_a_time = threading.RLock()
_noting = threading.local()


@dataclass
class GameFile:
    module: ModuleType
    neighbours: dict[str, ModuleType] = field(default_factory=dict)
    read: set[Path] = field(default_factory=set)  # the files that it opened as it loaded
    inputs: Any = None  # its `inputs_now()`, just after that

    @property
    def modules(self) -> list[ModuleType]:
        return [self.module, *self.neighbours.values()]

    def inputs_now(self) -> Any:
        """What it may have taken values from: the environment, and its data."""
        # Python's own variables are read as it starts, and are set for a moment to start a worker.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        data = {}
        for path in self.read:
            with suppress(OSError):
                if path.suffix not in (".py", ".pyc"):
                    status = path.stat()
                    data[path] = status.st_mtime_ns, status.st_size, status.st_ino
        return environment, data


def load_game_file(code: Code) -> GameFile:
    main = next(iter(code.values()))
    try:
        contents = [(name, _digest(path, path.stat().st_mtime_ns)) for name, path in code.items()]
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename or main} ({error.strerror}): check the path."
        ) from None
    name = f"playout_game_{hashlib.sha256(ascii(contents).encode()).hexdigest()[:16]}"
    with _one_at_a_time:
        if name not in _loaded or _loaded[name].inputs != _loaded[name].inputs_now():
            path, neighbours = main.absolute(), dict[str, ModuleType]()
            with (
                loading(main.name),
                redirect_stdout(sys.stderr),
                at_home(code, neighbours),
                files_read() as read,
            ):
                _loaded[name] = GameFile(run_file(path, name), neighbours, read)
            _loaded[name].inputs = _loaded[name].inputs_now()
            for oldest in list(_loaded)[:-_MOST_KEPT]:
                del _loaded[oldest]
        return _loaded[name]


def root_of(code: Code) -> Path:
    """The folder from which its imports start: its own, or the one that holds its package."""
    name, main = next(iter(code.items()))
    return Path(os.path.abspath(main)).parents[name.count("/")]  # noqa: PTH100


@contextmanager
def at_home(code: Code, neighbours: dict[str, ModuleType]) -> Iterator[None]:
    """In the game's folder, and with its modules, of which `neighbours` is kept up to date.

    The working folder is the whole process's, so this is for setting a game up, not for its moves.
    """
    root, first = root_of(code), next(iter(code))
    home, beside = (root / first).parent, first.removesuffix(Path(first).name)
    scripts = [name.removesuffix(".py") for name in code if name.endswith(".py") and name != first]
    tops = {
        name.removeprefix(start).partition("/")[0] for name in scripts for start in ("", beside)
    }

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in tops]
        return {name: sys.modules.pop(name) for name in names}

    with _one_at_a_time, chdir(home):
        displaced, path = take_out(), sys.path[:]
        sys.modules.update(neighbours)
        sys.path[:0] = [str(home), str(root)]
        try:
            yield
        finally:
            sys.path[:] = path
            neighbours.update(take_out())
            sys.modules.update(displaced)


@contextmanager
def files_read() -> Iterator[set[Path]]:
    """Those that this thread opens for reading."""
    _listen()
    outer, _noting.read = getattr(_noting, "read", None), set()
    try:
        yield _noting.read
    finally:
        _noting.read = outer


@cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (read := getattr(_noting, "read", None)) is not None:
            file, _, flags = arguments
            if isinstance(file, str | Path) and not flags & (os.O_WRONLY | os.O_RDWR):
                read.add(Path(os.path.abspath(file)))  # noqa: PTH100

    sys.addaudithook(hear)


@lru_cache(maxsize=256)
def _large_digest(path: Path, *_stamp: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _digest(path: Path, changed: int) -> str:
    """Code is always read, since an edit may come within one tick of the file system's clock."""
    if path.suffix == ".py":
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return _large_digest(path.absolute(), changed, path.stat().st_size)
