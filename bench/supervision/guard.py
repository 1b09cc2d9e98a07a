"""Keeps a bot's faults its own: the part that runs beside the bot, in a worker process.

Before each call of a bot, the worker notes where it is in a few numbers that it shares with its
supervisor (see `workers.py`). A watchdog interrupts a call that runs over. One that cannot be
interrupted, or that kills the process, is found from those numbers and forfeited in a second try.
"""

from __future__ import annotations

import _thread
import mmap
import os
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from ...kernels.game import ILLEGAL
from ...reports.folder.chunks import Forfeit
from ...strategies.bots.user_bot import users_traceback
from ...strategies.shapes import IllegalMove

# The shared numbers. BEGAN is 0 outside a bot; GAMES is how many the call is for, 0 while loading.
BEGAN, LIMIT, SIDE, GAME, GAMES, TURN = range(6)
TIME_OUTS_TO_RETIRE, TIME_OUT_SHARE = 3, 0.02  # if they are also this share of its games
_BOX_BYTES = 6 * 8
_WATCH_EVERY = 0.05
_ALARM = getattr(signal, "SIGUSR1", signal.SIGTERM)


class TimeOut(BaseException):
    """Not an `Exception`, so that a bot's `except Exception` lets it through."""


class Doomed(BaseException):
    """A move that is forfeited unasked."""


class Fault(NamedTuple):
    side: int  # 0 for the strategy, 1 for its opponent
    kind: Forfeit
    game: int
    detail: str


@dataclass(frozen=True)
class Verdicts:
    """Forfeits that are settled before play."""

    retired: dict[int, Forfeit] = field(default_factory=dict)  # by side
    fatal: dict[tuple[int, int], tuple[int, Forfeit]] = field(
        default_factory=dict
    )  # (side, game): turn
    singly: bool = False  # play one game at a time, to find which of a batch is fatal


def open_box(path: Path) -> memoryview[float]:
    with path.open("r+b" if path.exists() else "w+b") as file:
        file.truncate(_BOX_BYTES)
        return memoryview(mmap.mmap(file.fileno(), _BOX_BYTES)).cast("d")


def fault_status(kind: Forfeit, seat: int) -> int:
    """A lane's status after this seat's fault."""
    return ILLEGAL + 2 * (kind - Forfeit.ILLEGAL_MOVE) + seat


def load_time(move_time: float) -> float:
    return max(10 * move_time, 30)


class Guard:
    """One task's watch over its bots."""

    def __init__(self, box: Path | None = None, verdicts: Verdicts | None = None) -> None:
        self.box = open_box(box) if box else memoryview(bytearray(_BOX_BYTES)).cast("d")
        self.verdicts = verdicts or Verdicts()
        self.faults: dict[tuple[int, Forfeit], Fault] = {}  # the first of each kind
        self.time_outs: dict[int, list[int]] = defaultdict(list)  # by side: the games

    def fatal_turn(self, side: int, game: int) -> tuple[int, Forfeit]:
        """From which turn on this side forfeits unasked, and how."""
        if side in self.verdicts.retired:
            return 0, self.verdicts.retired[side]
        return self.verdicts.fatal.get((side, game), (sys.maxsize, Forfeit.ERROR))

    def blame(self, side: int, game: int, error: BaseException) -> Forfeit:
        self.box[BEGAN] = 0
        kind, detail = Forfeit.ERROR, ""
        if isinstance(error, Doomed):
            kind = self.fatal_turn(side, game)[1]
            if side in self.verdicts.retired:
                return kind
            detail = (
                "It had to be killed." if kind is Forfeit.TIME_OUT else "It killed its process."
            )
        elif isinstance(error, IllegalMove):
            kind, detail = Forfeit.ILLEGAL_MOVE, f"It returned {error.args[0]!r:.200}."
        elif isinstance(error, TimeOut):
            kind = Forfeit.TIME_OUT
        if (side, kind) not in self.faults:
            trace = users_traceback(error)
            lines = trace.stack.format() if kind is Forfeit.TIME_OUT else trace.format()
            self.note(Fault(side, kind, game, detail or "".join(lines).rstrip()))
        if kind is Forfeit.TIME_OUT:
            self.time_outs[side].append(game)
            latest = self.time_outs[side][-TIME_OUTS_TO_RETIRE:]
            if (
                len(latest) == TIME_OUTS_TO_RETIRE
                and game - latest[0] < len(latest) / TIME_OUT_SHARE
            ):
                self.verdicts.retired[side] = kind
        return kind

    def note(self, fault: Fault) -> None:
        self.faults.setdefault((fault.side, fault.kind), fault)

    def is_overdue(self) -> bool:
        began = self.box[BEGAN]
        return bool(began and self.box[GAMES] and perf_counter() - began > self.box[LIMIT])

    @contextmanager
    def loading(self, side: int, move_time: float) -> Iterator[None]:
        box = self.box
        box[LIMIT], box[SIDE], box[GAMES], box[BEGAN] = (
            load_time(move_time),
            side,
            0,
            perf_counter(),
        )
        try:
            yield
        finally:
            box[BEGAN] = 0

    @contextmanager
    def watching(self) -> Iterator[None]:
        """For the main thread of a worker process."""
        done, main = threading.Event(), threading.get_ident()

        def alarm(*_: Any) -> None:
            if self.is_overdue():
                raise TimeOut

        def watch() -> None:
            while not done.wait(_WATCH_EVERY):
                if self.is_overdue() and hasattr(signal, "pthread_kill"):
                    signal.pthread_kill(main, _ALARM)  # this also ends a sleep
                elif self.is_overdue():
                    _thread.interrupt_main(_ALARM)

        # A bot reads nothing, and what it prints goes to standard error.
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        signal.signal(_ALARM, alarm)
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            done.set()
            sys.stdout.flush()
