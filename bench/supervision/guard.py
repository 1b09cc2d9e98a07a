"""Keeps a bot's faults its own: the part that runs beside the bot, in a worker process.

Before each call of a bot, the worker notes where it is in a few numbers that it shares with its
supervisor (see `supervisor.py`). A watchdog interrupts a call that runs over. One that cannot be
interrupted, or that kills the process, is found from those numbers and forfeited in a second try.
"""

from __future__ import annotations

import _thread
import mmap
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from ...kernels.user_code import users_traceback
from ...reports.folder.chunks import Forfeit
from .faults import Fault, Forfeited, Incidents, Rulings, retires

T = TypeVar("T")

# The shared numbers. BEGAN is 0 outside a bot; GAMES is how many the call is for, 0 while loading.
BEGAN, LIMIT, SIDE, GAME, GAMES, CALL = range(6)
_BOX_BYTES = 6 * 8
_WATCH_EVERY = 0.05
_ALARM = getattr(signal, "SIGUSR1", signal.SIGTERM)


class TimeOut(BaseException):
    """Not an `Exception`, so that a bot's `except Exception` lets it through."""


def open_box(path: Path) -> memoryview[float]:
    with path.open("r+b" if path.exists() else "w+b") as file:
        file.truncate(_BOX_BYTES)
        return memoryview(mmap.mmap(file.fileno(), _BOX_BYTES)).cast("d")


def load_time(move_time: float) -> float:
    return max(10 * move_time, 30)


class Guard:
    """A process's watch over its bots."""

    def __init__(self, box: Path | None = None) -> None:
        self.box = open_box(box) if box else memoryview(bytearray(_BOX_BYTES)).cast("d")
        self.begin_task(Rulings())

    def begin_task(self, rulings: Rulings) -> None:
        self.rulings, self.incidents = rulings, Incidents(retired=dict(rulings.retired))
        self.active: Watch | None = None  # whose side and limit are in the box

    def is_overdue(self) -> bool:
        began = self.box[BEGAN]
        return bool(began and self.box[GAMES] and perf_counter() - began > self.box[LIMIT])

    @contextmanager
    def loading(self, side: int, move_time: float) -> Iterator[None]:
        box, self.active = self.box, None
        box[LIMIT], box[SIDE], box[GAMES] = load_time(move_time), side, 0
        box[BEGAN] = perf_counter()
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


class Watch:
    """One side's clock. Every call of a bot, in any command, goes through `call`."""

    def __init__(self, guard: Guard, side: int, limit: float, enter: Callable[[], None]) -> None:
        """`enter` is called before the bot is, whenever another has been called in between."""
        self._guard, self._box, self._enter = guard, guard.box, enter
        self.side, self._limit = side, limit
        self.seconds, self._games = 0.0, 0

    @property
    def is_out(self) -> bool:
        """Whether it forfeits this game unasked."""
        return self._calls >= self._fatal_call

    def begin(self, first_game: int, games: int) -> None:
        guard = self._guard
        self._box[GAME], self._box[GAMES] = first_game, games
        self._game = first_game if games == 1 else -1  # lanes move, so a batch's is found later
        self._calls, self._games = 0, self._games + games
        self._fatal_call, self._fatal = sys.maxsize, Forfeit.ERROR
        if self.side in guard.incidents.retired:
            self._fatal_call, self._fatal = 0, guard.incidents.retired[self.side]
        elif fatal := guard.rulings.fatal.get((self.side, self._game)):
            self._fatal_call, self._fatal = fatal

    def call(self, function: Callable[[Any], T], argument: Any) -> T:
        """Raises `Forfeited` if the function fails, or is late."""
        box = self._box
        box[CALL] = self._calls = self._calls + 1
        if self._calls >= self._fatal_call:
            raise self._unasked()
        if self._guard.active is not self:
            self._guard.active, box[SIDE], box[LIMIT] = self, self.side, self._limit
            self._enter()
        try:
            try:
                box[BEGAN] = began = perf_counter()
                answer = function(argument)
            finally:
                box[BEGAN] = 0
                spent = perf_counter() - began
                self.seconds += spent
            if spent > self._limit:
                raise TimeOut
        except BaseException as error:
            raise self._failed(error) from None
        return answer

    def forfeit(self, kind: Forfeit, detail: str) -> Forfeited:
        incidents = self._guard.incidents
        incidents.note(Fault(self.side, kind, self._game, detail))
        if kind is Forfeit.TIME_OUT:
            incidents.strikes[self.side, kind] += 1
            if retires(kind, incidents.strikes[self.side, kind], self._games):
                incidents.retired[self.side] = kind
        return Forfeited(kind)

    def _failed(self, error: BaseException) -> Forfeited:
        self._box[BEGAN] = 0
        kind = Forfeit.TIME_OUT if isinstance(error, TimeOut) else Forfeit.ERROR
        if (self.side, kind) in self._guard.incidents.faults:
            return self.forfeit(kind, "")
        trace = users_traceback(error)
        lines = trace.stack.format() if kind is Forfeit.TIME_OUT else trace.format()
        return self.forfeit(kind, "".join(lines).rstrip())

    def _unasked(self) -> Forfeited:
        if self.side in self._guard.incidents.retired:
            return Forfeited(self._fatal)
        was_stuck = self._fatal is Forfeit.TIME_OUT
        return self.forfeit(
            self._fatal, "It had to be killed." if was_stuck else "It killed its process."
        )
