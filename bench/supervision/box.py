"""The numbers that a worker shares with its supervisor: a row for each side's bot."""

from __future__ import annotations

import mmap
from pathlib import Path

BEGAN = 0  # when its call did, or 0 outside one
LIMIT = 1  # seconds, for the call
GAME, GAMES, CALL = 2, 3, 4  # its latest call. GAMES is how many that is for, 0 while loading
IS_SEATED = 5
MEMORY = 6  # its limit in bytes, or 0 for the default
HELD = 7  # the bytes that it held when they were last counted
ZERO = 8  # the size of the process then, less those
IS_OVER = 9  # the worker found it over its memory, and exited
CHILDREN = 10  # from here on: the IDs of its latest child processes, then zeros
_WIDTH = 74
_BYTES = 2 * _WIDTH * 8


def open_box(path: Path | None) -> list[memoryview[float]]:
    """With no path, it is shared with nobody."""
    if path is None:
        numbers = memoryview(bytearray(_BYTES)).cast("d")
    else:
        with path.open("r+b" if path.exists() else "w+b") as file:
            if path.stat().st_size != _BYTES:
                file.truncate(_BYTES)
            numbers = memoryview(mmap.mmap(file.fileno(), _BYTES)).cast("d")
    return [numbers[:_WIDTH], numbers[_WIDTH:]]
