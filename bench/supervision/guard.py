"""Keeps a bot's faults its own: the part that runs beside the bot, in a worker process.

Before each call of a bot, the worker notes where it is in a few numbers that it shares with its
supervisor (see `box.py`). A watchdog interrupts a call that runs over. One that cannot be
interrupted, or that kills the process, is found from those numbers and forfeited in a second try.

The system is asked about memory and about waiting for a core only around a call that is slow, and
every few milliseconds between quick ones.
"""

from __future__ import annotations

import _thread
import math
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import Any, TypeVar

from ...kernels.user_code import users_traceback
from ...reports.folder.chunks import Forfeit
from ...strategies.clock import Clock
from ...strategies.worlds.working_folder import WorkingFolder
from ..threads import OUR_THREADS
from .box import BEGAN, CALL, GAME, GAMES, LIMIT, open_box
from .faults import BotLost, Fault, Forfeited, Incidents, Rulings, Strike
from .memory_limits import excess, limit_for
from .rooms import Meter, Room, Streams
from .waiting import Stopwatch

T = TypeVar("T")

_WATCH_EVERY = 0.05  # seconds, as are the next three
_SLOW_CALL = 0.004
_QUICKEST_SPAWN = 0.0001
_ADOPT_EVERY = 0.25
_PATIENCE = 0.25  # seconds past its clock, after which a move is cut off
_CALM_PROGRAMS = 10  # quick engines are sampled this many times less often, since that is costly
_LONGEST_DETAIL = 8000  # characters
_NEVER = 2**30 - 1  # calls; a larger number is slower to compare
_ALARM = getattr(signal, "SIGUSR1", signal.SIGTERM)


class TimeOut(BaseException):
    """Not an `Exception`, so that a bot's `except Exception` lets it through."""


def load_time(move_time: float) -> float:
    return max(10 * move_time, 30)


class Guard:
    """A process's watch over its bots."""

    def __init__(self, box: Path | None = None) -> None:
        """With a box, it takes over a worker process, from its main thread."""
        self.rows, self.pid = open_box(box), os.getpid()
        self.streams = Streams() if box else None
        self.meter = Meter(self.rows) if box else None
        self.active: Watch | None = None  # the last to be called
        self.due = 0.0 if box else math.inf  # when to `sample` next
        self._adopted = 0.0
        if box:
            main = threading.get_ident()
            threading.Thread(None, self._watch, OUR_THREADS, (main,), daemon=True).start()
        self._threads = threading.active_count()
        self._begin(Rulings())

    @contextmanager
    def task(self, rulings: Rulings, pipes: Sequence[Path | None]) -> Iterator[None]:
        """`pipes` take what each side prints."""
        assert self.streams and self.meter
        self._begin(rulings)
        self.meter.seated = [None, None]
        self.streams.connect(pipes)
        signal.signal(_ALARM, self._alarm)
        try:
            yield
        finally:
            self.leave()

    def _begin(self, rulings: Rulings) -> None:
        self.rulings, self.incidents = rulings, Incidents()
        self.rooms: dict[int, Room] = {}  # by side: of the bot that was loaded last
        self._entered: dict[int, Room] = {}
        self.watches: dict[int, Watch] = {}  # by side: the latest
        self.slow_call = 0.0 if rulings.careful else _SLOW_CALL

    @contextmanager
    def loading(self, side: int, move_time: float, memory: int | None = None) -> Iterator[None]:
        """The bot that is loaded in here gets a new room."""
        self.leave()
        row = self.rows[side]
        row[LIMIT], row[GAMES] = load_time(move_time), 0
        self.rooms[side] = Room(memory)
        self.enter(side, self.rooms[side])
        row[BEGAN] = perf_counter()
        try:
            yield
        finally:
            row[BEGAN] = 0
            if self.meter:
                self.meter.settle(side)
                self.meter.adopt(side)
            self.leave()

    def enter(self, side: int, room: Room) -> None:
        if self.streams is None or self.meter is None:
            return
        if self._entered.get(side) is not room:
            self.meter.seat(side, room)
            if not self._entered:
                self.meter.settle(None)
            self._entered[side] = room
        self.streams.enter(room, side)

    def leave(self) -> None:
        """Until a bot is next called, what the process prints and grows is no bot's."""
        if self.streams and self.meter and self._entered:
            if self.active:
                self.meter.settle(None if self.rulings.careful else self.active.side)
                self.meter.adopt(self.active.side)
            for side, room in self._entered.items():
                self.streams.enter(room, side)
                self.streams.flush()
            self.streams.leave()
        self.active, self._entered = None, {}
        WorkingFolder.leave_any()

    def sample(self, side: int) -> float:
        """Before a call. Gives the time."""
        assert self.meter
        self.meter.settle(None if self.rulings.careful else side)
        for watch in self.watches.values():
            watch.start_stopwatch()
        now = perf_counter()
        are_programs = all(watch.is_program for watch in self.watches.values())
        self.due = now + self.slow_call * (_CALM_PROGRAMS if are_programs else 1)
        return now

    def review(self, side: int, spent: float) -> None:
        """After a slow call."""
        if self.meter is None:
            return
        self.meter.settle(side)
        self.due = 0.0
        pause = 0 if self.rulings.careful else _ADOPT_EVERY
        if spent > _QUICKEST_SPAWN and perf_counter() > self._adopted + pause:
            self.meter.adopt(side)
            self._adopted = perf_counter()

    def is_spoilt(self) -> bool:
        """Whether bots have left things behind that only a new process is rid of."""
        if self.incidents.strikes and threading.active_count() > self._threads:
            return True
        return bool(self.meter and self.meter.is_cluttered())

    def _is_overdue(self) -> bool:
        if (watch := self.active) is None or not (began := self.rows[watch.side][BEGAN]):
            return False
        wall, limit = perf_counter() - began, min(watch.limit, watch.cut_off + watch.excused())
        return wall > limit and watch.stopwatch.charged(wall) > limit

    def _alarm(self, *_: Any) -> None:
        if self._is_overdue():
            raise TimeOut

    def _watch(self, main: int) -> None:
        while True:
            sleep(_WATCH_EVERY)
            if self._is_overdue() and hasattr(signal, "pthread_kill"):
                signal.pthread_kill(main, _ALARM)  # this also ends a sleep
            elif self._is_overdue():
                _thread.interrupt_main(_ALARM)


class Watch:
    """One side's clock. Every call of a bot, in any command, goes through `guarded`."""

    def __init__(
        self,
        guard: Guard,
        side: int,
        limit: float,
        enter: Callable[[], None],
        room: Room | None = None,
        last_lines: Callable[[], str] | None = None,
    ) -> None:
        """`enter` is called before the bot is, whenever another has been called in between.

        By default the bot keeps the room, and so the limit on memory, that it was loaded with.
        An outside program's `last_lines` go with each fault, in place of a traceback.
        """
        self._guard, self._row, self._enter = guard, guard.rows[side], enter
        self.side, self.limit = side, limit
        self.room = room or guard.rooms.get(side) or Room()
        self._slow_call = min(guard.slow_call, limit)
        self._row[LIMIT] = limit
        self.seconds, self.calls = 0.0, 0  # in all; in this game
        self.cut_short: BotLost | None = None  # the call after which the bot is not to be used
        self.programs: Callable[[], Sequence[int]] = lambda: self.room.children
        self.cut_off, self.waited = math.inf, 0.0  # seconds: for this move on a clock; for a core
        self.excused: Callable[[], float] = float  # of this move, as in `Clock`
        self.is_program = last_lines is not None
        self._last_lines, guard.watches[side] = last_lines, self
        self.start_stopwatch()

    def start_stopwatch(self, in_full: bool = False) -> None:
        self.stopwatch = Stopwatch(self._guard.pid, self.programs(), in_full)

    def extended(self, seconds: float, guarded: Callable[[Any], T], argument: Any) -> T:
        """A call with a longer limit, for starting up."""
        usual, self.limit = self.limit, self.limit + seconds
        self._row[LIMIT] = self.limit
        try:
            return guarded(argument)
        finally:
            self.limit = self._row[LIMIT] = usual

    def on_clock(self, function: Callable[[Any], T], clock: Clock) -> Callable[[Any], T]:
        """As `guarded`. A late move forfeits its game, but is no strike: it costs little."""
        wall, self.excused = 0.0, lambda: clock.excused

        def move(argument: Any) -> T:
            nonlocal wall
            self.start_stopwatch(in_full=True)
            began = perf_counter()
            answer = function(argument)
            wall = perf_counter() - began
            return answer

        guarded = self.guarded(move)

        def call(argument: Any) -> T:
            before, limit, allowance = self.seconds, clock.limit, clock.allowance
            self.cut_off = limit + _PATIENCE
            try:
                answer = self.extended(allowance, guarded, argument)
            finally:
                self.cut_off = math.inf
            spent = max(self.stopwatch.charged(wall) - clock.excused, 0.0)
            if spent > limit:
                spent = max(spent - self.stopwatch.stolen(), 0.0)
            self.seconds = before + (min(spent, clock.seconds) if allowance else spent)
            self.waited += 0.0 if allowance else max(wall - spent - clock.excused, 0.0)
            if spent > limit:
                raise self.forfeit(
                    Forfeit.TIME_OUT, _late(f"It answered after {_ms(spent)}", clock)
                )
            clock.charge(spent)
            return answer

        return call

    def begin(self, first_game: int, games: int) -> None:
        row = self._row
        row[GAME], row[GAMES], row[LIMIT] = first_game, games, self.limit
        self._game = first_game if games == 1 else -1  # lanes move, so a batch's is found later
        self.calls, self._fatal_call = 0, _NEVER
        if (fatal := self._guard.rulings.fatal) and (self.side, self._game) in fatal:
            self._fatal_call = fatal[self.side, self._game].call

    def call(self, function: Callable[[Any], T], argument: Any) -> T:
        return self.guarded(function)(argument)

    def guarded(self, function: Callable[[Any], T]) -> Callable[[Any], T]:
        """What it gives raises `Forfeited` if the function fails, or is late."""
        row, guard, slow_call = self._row, self._guard, self._slow_call

        def call(argument: Any) -> T:
            row[CALL] = self.calls = calls = self.calls + 1
            if calls >= self._fatal_call:
                raise self.ruled_out(guard.rulings.fatal[self.side, self._game])
            if guard.active is not self:
                guard.enter(self.side, self.room)
                guard.active = self
                self._enter()
            if (began := perf_counter()) > guard.due:
                began = guard.sample(self.side)
            try:
                try:
                    row[BEGAN] = began
                    answer = function(argument)
                finally:
                    row[BEGAN] = 0.0
            except BaseException as error:
                raise self._failed(error, began) from None
            if (spent := perf_counter() - began) > slow_call:
                spent = self._reviewed(spent)
                if spent > self.limit:
                    self.seconds += spent
                    raise self._timed_out(f"It answered after {spent:.3g} s.")
            self.seconds += spent
            return answer

        return call

    def _reviewed(self, wall: float) -> float:
        """After a slow call: its own time."""
        spent = self.stopwatch.charged(wall) if self._guard.meter else wall
        self._guard.review(self.side, wall)
        return spent

    def forfeit(self, kind: Forfeit, detail: str) -> Forfeited:
        if self._last_lines:
            detail = f"{detail}\n{self._last_lines()}".strip()
        if len(detail) > _LONGEST_DETAIL:
            detail = f"{detail[: _LONGEST_DETAIL // 2]}\n...\n{detail[-_LONGEST_DETAIL // 2 :]}"
        self._guard.incidents.note(Fault(self.side, kind, self._game, detail))
        return Forfeited(kind)

    def ruled_out(self, lost: BotLost) -> Forfeited:
        """In place of a call that has cost a process."""
        self.seconds += self.limit * (lost.kind is Forfeit.TIME_OUT)
        self.cut_short = lost if lost.memory else None  # it has grown again on the way here
        return self._strike(lost.kind, lost.detail)

    def _strike(self, kind: Forfeit, detail: str) -> Forfeited:
        self._guard.incidents.strikes.append(Strike(self._game, self.side, kind))
        return self.forfeit(kind, detail)

    def _timed_out(self, detail: str) -> Forfeited:
        """The limit is for one move, so a whole batch's time-out is no game's fault yet."""
        row, kind = self._row, Forfeit.TIME_OUT
        where = int(row[GAME]), int(row[GAMES]), self.calls
        self.cut_short = BotLost(kind, self.side, *where, detail)
        if self.cut_off < self.limit:
            return self.forfeit(
                kind, f"It had not answered {_ms(_PATIENCE)} after its time.\n{detail}".strip()
            )
        return Forfeited(kind) if self._game < 0 else self._strike(kind, detail)

    def _failed(self, error: BaseException, began: float) -> Forfeited:
        self._row[BEGAN] = 0
        if (spent := perf_counter() - began) > self._slow_call:
            spent = self._reviewed(spent)
        self.seconds += spent
        if isinstance(error, TimeOut):
            place = "" if self._last_lines else "".join(users_traceback(error).stack.format())
            return self._timed_out(place.rstrip())
        if (self.side, Forfeit.ERROR) in self._guard.incidents.faults:
            return Forfeited(Forfeit.ERROR)
        detail = str(error) if self._last_lines else self._described(error)
        if isinstance(error, MemoryError):
            detail += f"\nIt would have {excess(limit_for(self.room.memory))}."
        return self.forfeit(Forfeit.ERROR, detail)

    def _described(self, error: BaseException) -> str:
        """On the clock, since an exception's `__str__` is the bot's code."""
        detail = f"It raised {type(error).__name__}, which cannot be shown."
        with suppress(BaseException):
            try:
                self._row[BEGAN] = perf_counter()
                detail = "".join(users_traceback(error).format()).rstrip()
            finally:
                self._row[BEGAN] = 0
        self._row[BEGAN] = 0
        return detail


def _late(what: str, clock: Clock) -> str:
    return f"{what}, and had {_ms(max(clock.left, 0))} with {_ms(clock.control.grace)} of grace."


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"
