"""Keeps a bot's faults its own: the part that watches its process from outside."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import Any, Protocol, TypeVar

from ...reports.folder.chunks import Forfeit
from .faults import Rulings
from .guard import BEGAN, CALL, GAME, GAMES, LIMIT, SIDE, Guard, open_box

T = TypeVar("T")

_GRACE = 1.0  # seconds for a bot that is over its time to heed the interrupt


class BotLost(Exception):
    """A bot killed its process, or was killed with it. The shared numbers say where it was."""

    def __init__(self, box: memoryview[float], kind: Forfeit) -> None:
        self.side, self.game, self.games, self.call = (
            int(box[k]) for k in (SIDE, GAME, GAMES, CALL)
        )
        self.kind = kind


class Supervised(Protocol):
    """A process. The call after a kill gets a new one."""

    box: Path  # for the shared numbers: see `guard.py`

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]: ...

    def kill(self) -> None: ...


def supervise(
    process: Supervised, function: Callable[..., T], *arguments: Any, rulings: Rulings | None = None
) -> T:
    """Calls `function(guard, *arguments)` there, and raises `BotLost` if a bot hangs or crashes."""
    box = open_box(process.box)
    box[BEGAN] = 0
    try:
        future = process.call(_guarded, process.box, rulings or Rulings(), function, arguments)
        call, since = 0.0, monotonic()
        while not wait([future], timeout=0.1).done:
            if box[BEGAN] != call:
                call, since = box[BEGAN], monotonic()
            elif call and monotonic() - since > box[LIMIT] + _GRACE:
                process.kill()
                raise BotLost(box, Forfeit.TIME_OUT)
        return future.result()
    except BrokenExecutor:
        process.kill()
        if box[BEGAN]:
            raise BotLost(box, Forfeit.ERROR) from None
        raise


_guard_for = lru_cache(maxsize=1)(Guard)


def _guarded(box: Path, rulings: Rulings, function: Callable[..., T], arguments: Any) -> T:
    guard = _guard_for(box)
    guard.begin_task(rulings)
    with guard.watching():
        return function(guard, *arguments)
