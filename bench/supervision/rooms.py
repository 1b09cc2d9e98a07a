"""What a worker keeps apart for each loaded bot: its streams, its memory and its children."""

from __future__ import annotations

import faulthandler
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import usage
from .box import CHILDREN, HELD, IS_OVER, IS_SEATED, MEMORY, ZERO
from .memory_limits import fair_share, limit_for


class _Unclosable(io.FileIO):
    """A wrapper that a bot puts around it closes it when that wrapper is dropped."""

    def close(self) -> None:
        pass

    def seekable(self) -> bool:
        return False  # its descriptor leads to one thing after another


def _new_streams() -> tuple[Any, Any]:
    raw = _Unclosable(1, "w", closefd=False), _Unclosable(2, "w", closefd=False)
    out, err = (io.TextIOWrapper(r, "utf-8", "backslashreplace", None, True) for r in raw)
    return out, err


class Room:
    """One loaded bot's."""

    def __init__(self, memory: int | None = None) -> None:
        self.memory, self.held = memory, 0
        self.children: list[int] = []
        self.streams: tuple[Any, Any] | None = (
            None  # `sys.stdout` and `sys.stderr`, as it left them
        )


class Streams:
    """Takes over this process's standard streams. Outside a bot, they lead nowhere."""

    def __init__(self) -> None:
        faulthandler.disable()  # it would show Playout's frames as the bot's output
        self.real_stderr = os.fdopen(os.dup(2), "w", 1, "utf-8", "backslashreplace")
        self._nowhere = self._outlet = os.open(os.devnull, os.O_RDWR)
        self._outlets = [self._nowhere] * 2  # by side
        self._originals = sys.stdout, sys.stderr
        self._room = self._hall = Room()
        self.leave()

    def connect(self, pipes: Sequence[Path | None]) -> None:
        """By side. A pipe that is open for reading too never breaks."""
        for outlet in set(self._outlets) - {self._nowhere}:
            os.close(outlet)
        opened = {pipe: os.open(pipe, os.O_RDWR | os.O_APPEND) for pipe in set(pipes) if pipe}
        self._outlets = [opened[pipe] if pipe else self._nowhere for pipe in (*pipes, None, None)]

    def enter(self, room: Room, side: int) -> None:
        self._room.streams, self._room = (sys.stdout, sys.stderr), room
        sys.stdout, sys.stderr = room.streams or _new_streams()
        if (outlet := self._outlets[side]) != self._outlet:
            self._outlet = outlet
            os.dup2(outlet, 1)
            os.dup2(outlet, 2)

    def flush(self) -> None:
        """A stream of any other kind is the bot's own code, which runs only on its clock."""
        for stream in sys.stdout, sys.stderr:
            if type(stream) is io.TextIOWrapper:
                with suppress(Exception):
                    stream.flush()

    def leave(self) -> None:
        self._room.streams, self._room = (sys.stdout, sys.stderr), self._hall
        self._outlet = self._nowhere
        for number in range(3):
            os.dup2(self._nowhere, number)
        sys.stdout, sys.stderr = _new_streams()
        sys.__stdout__, sys.__stderr__ = _new_streams()  # type: ignore[misc]


class Meter:
    """Shares out this process's growth. Its supervisor adds what each bot's children use."""

    def __init__(self, rows: list[memoryview[float]]) -> None:
        self._rows, self._pid = rows, os.getpid()
        self.seated: list[Room | None] = [None, None]  # by side
        self._size, self._peak = usage.resident(self._pid), usage.own_peak()
        self._children: set[int] = set()
        self._rest: int | None = None  # what was nobody's after the first task

    def seat(self, side: int, room: Room) -> None:
        self.seated[side], row = room, self._rows[side]
        row[MEMORY], row[HELD], row[ZERO] = room.memory or 0, room.held, self._size - room.held
        latest = room.children[CHILDREN - len(row) :]
        for place, pid in enumerate(latest + [0] * (len(row) - CHILDREN - len(latest)), CHILDREN):
            row[place] = pid
        row[IS_SEATED] = 1

    def settle(self, payer: int | None) -> None:
        """Charges a side for the growth since the last time. The process ends if that is too much.

        Nobody knows whose memory it is that was freed, so every bot is credited with it.
        """
        size, peak = usage.resident(self._pid), usage.own_peak()
        grown, passing = size - self._size, (peak - size) * (peak > self._peak)
        self._size, self._peak = size, peak
        for side, room in enumerate(self.seated):
            if room:
                row = self._rows[side]
                if side == payer or grown < 0:
                    row[HELD] = room.held = max(room.held + grown, 0)
                row[ZERO] = size - room.held
                if side == payer and room.held + passing > limit_for(room.memory):
                    row[IS_OVER] = 1
                    os._exit(1)

    def adopt(self, side: int) -> None:
        """New child processes are this side's."""
        before, self._children = self._children, usage.children(self._pid)
        if (room := self.seated[side]) and (new := self._children - before):
            room.children = [*(pid for pid in room.children if pid in self._children), *new]
            self.seat(side, room)

    def is_cluttered(self) -> bool:
        """Whether much memory has come to be held by none of the seated bots."""
        rest = usage.resident(self._pid) - sum(room.held for room in self.seated if room)
        self._rest = rest if self._rest is None else self._rest
        return rest - self._rest > fair_share()
