"""Keeps a bot's faults its own: the part that watches its process from outside."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import ExitStack, closing
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import Any, Protocol, TypeVar

from ...reports.folder.chunks import Forfeit
from . import box, usage
from .box import BEGAN
from .faults import BotLost, Rulings
from .guard import Guard
from .memory_limits import excess, limit_for
from .pipes import Hear, Pipe
from .waiting import Stopwatch

__all__ = ["BotLost", "Supervised", "supervise"]

T = TypeVar("T")

_GRACE = 1.0  # seconds for a bot that is over its time to heed the interrupt
_LOOK_EVERY, _FAMILY_EVERY = 0.02, 0.1  # seconds
_READ_EVERY = 0.001  # while a bot is printing


class Running(Protocol):
    folder: Path  # for the shared numbers and the pipes
    ready: Future[int]  # gives its ID


class Supervised(Protocol):
    def running(self) -> Running:
        """Its process. After a kill, that is a new one."""

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]: ...

    def kill(self) -> None: ...


def supervise(
    worker: Supervised,
    function: Callable[..., T],
    *arguments: Any,
    rulings: Rulings | None = None,
    names: Sequence[str | None] = (),
    hear: Hear | None = None,
) -> T:
    """Calls `function(guard, *arguments)` there. Raises `BotLost` if a bot costs the process.

    `hear` gets what the bots print, under their `names` by side. Otherwise it is discarded.
    """
    process = worker.running()
    rows = box.open_box(process.folder / "box")
    for row in rows:
        row[BEGAN] = row[box.IS_SEATED] = 0
    with ExitStack() as stack:
        pipes = {
            name: stack.enter_context(closing(Pipe(process.folder, name, hear)))
            for name in set(names)
            if name and hear
        }
        paths = [pipes[name].path if name in pipes else None for name in names]
        try:
            lookout = _Lookout(process.ready.result(), rows)
            future = worker.call(
                _guarded, process.folder / "box", rulings or Rulings(), paths, function, arguments
            )
            pause = _LOOK_EVERY
            while not wait([future], timeout=pause).done:
                pause = _READ_EVERY if sum(p.drain() for p in pipes.values()) else _LOOK_EVERY
                lookout.look()
            return future.result()
        except BotLost:
            worker.kill()
            raise
        except BrokenExecutor:
            worker.kill()
            for side, row in enumerate(rows):
                if row[box.IS_OVER]:
                    raise _too_large(side, row, limit_for(int(row[box.MEMORY]))) from None
                if row[BEGAN]:
                    raise _lost(side, row, Forfeit.ERROR, "It killed its process.") from None
            raise


class _Lookout:
    """Raises `BotLost` for a bot that is over its time or its memory."""

    def __init__(self, pid: int, rows: list[memoryview[float]]) -> None:
        self._pid, self._rows = pid, rows
        self._earlier = usage.children(pid)  # of bots that may not be playing now
        self._families = [list[int](), list[int]()]  # by side
        self._call = 0.0, 0.0, Stopwatch(pid)  # a call's BEGAN, and when it was first seen
        self._looked = self._listed = monotonic()

    def look(self) -> None:
        if (now := monotonic()) < self._looked + _LOOK_EVERY / 2:
            return
        self._looked = now
        if now > self._listed + _FAMILY_EVERY:
            self._listed = now
            if usage.is_dead(self._pid):  # the executor misses that while a forked child lives
                raise BrokenExecutor
            self._list_families()
        for side, row in enumerate(self._rows):
            if row[box.IS_SEATED]:
                self._check_memory(side, row)
                self._check_time(side, row)

    def _list_families(self) -> None:
        """A child that no bot has been given yet is of the call that is going on."""
        calls = [row[BEGAN] for row in self._rows]
        children = usage.children(self._pid)
        owned = [children.intersection(map(int, row[box.CHILDREN :])) for row in self._rows]
        new = children.difference(self._earlier, *owned)
        for side, row in enumerate(self._rows):
            is_called = calls[side] and calls[side] == row[BEGAN]
            self._families[side] = usage.with_descendants(
                owned[side].union(new if is_called else ())
            )

    def _check_memory(self, side: int, row: memoryview[float]) -> None:
        own = row[box.HELD]
        if began := row[BEGAN]:
            grown = usage.resident(self._pid) - row[box.ZERO]
            own = grown if row[BEGAN] == began else own
        for measure in usage.resident, usage.unshared:
            used = own + sum(map(measure, self._families[side]))
            if used <= (limit := limit_for(int(row[box.MEMORY]), used)):
                return
        raise _too_large(side, row, limit)

    def _check_time(self, side: int, row: memoryview[float]) -> None:
        if began := row[BEGAN]:
            known, seen, stopwatch = self._call
            limit, wall = row[box.LIMIT] + _GRACE, monotonic() - seen
            if began != known:
                self._call = began, monotonic(), Stopwatch(self._pid, self._families[side])
            elif wall > limit and stopwatch.charged(wall) > limit:
                raise _lost(side, row, Forfeit.TIME_OUT, "It had to be killed.")


def _lost(
    side: int, row: memoryview[float], kind: Forfeit, detail: str, memory: str | None = None
) -> BotLost:
    game, games, call = (int(row[k]) for k in (box.GAME, box.GAMES, box.CALL))
    return BotLost(kind, side, game, games, call, detail, memory)


def _too_large(side: int, row: memoryview[float], limit: int) -> BotLost:
    return _lost(side, row, Forfeit.ERROR, f"It {excess(limit)}.", excess(limit))


_guard_for = lru_cache(maxsize=1)(Guard)


def _guarded(
    path: Path,
    rulings: Rulings,
    pipes: list[Path | None],
    function: Callable[..., T],
    arguments: Any,
) -> T:
    guard = _guard_for(path)
    with guard.task(rulings, pipes):
        return function(guard, *arguments)
