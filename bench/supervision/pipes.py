"""Carries what bots print from a worker to its supervisor, by a named pipe for each bot.

A flood then takes no room, and the last words before a crash are not lost. Where there are no
named pipes, a file that is emptied as it is read stands in.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

Hear = Callable[[str, bytes], None]  # gets a bot's name, and lines that it printed

_BLOCK = 1 << 16  # bytes
_MOST_BLOCKS = 16  # in one go
_LINE_WAIT = 0.5  # seconds for a line to be finished


class Pipe:
    """The reading end."""

    def __init__(self, folder: Path, bot: str, hear: Hear) -> None:
        self._bot, self._hear = bot, hear
        self.path = folder / hashlib.sha256(bot.encode(errors="replace")).hexdigest()[:16]
        if hasattr(os, "mkfifo"):
            with suppress(OSError):
                os.mkfifo(self.path)
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        self._descriptor = os.open(self.path, flags, 0o600)
        self._is_file = self.path.is_file()
        self._rest, self._heard = b"", 0.0

    def drain(self) -> bool:
        """Says whether anything had come."""
        blocks: list[bytes] = []
        with suppress(BlockingIOError):
            while len(blocks) < _MOST_BLOCKS and (block := os.read(self._descriptor, _BLOCK)):
                blocks.append(block)
        if blocks:
            self._heard = monotonic()
            lines, end, self._rest = b"".join([self._rest, *blocks]).rpartition(b"\n")
            if end:
                self._hear(self._bot, lines + end)
            if self._is_file and os.fstat(self._descriptor).st_size > _MOST_BLOCKS * _BLOCK:
                self._empty()
        if len(self._rest) > _BLOCK or monotonic() > self._heard + _LINE_WAIT:
            self._end_line()
        return bool(blocks)

    def close(self) -> None:
        try:
            self.drain()
            self._end_line()
            if self._is_file:
                self._empty()
        finally:
            os.close(self._descriptor)

    def _end_line(self) -> None:
        if rest := self._rest:
            self._rest = b""
            self._hear(self._bot, rest + b"\n")

    def _empty(self) -> None:
        os.ftruncate(self._descriptor, 0)
        os.lseek(self._descriptor, 0, os.SEEK_SET)
