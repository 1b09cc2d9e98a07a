"""How much memory a bot may use."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from ...kernels.spec import size_text

_CONTAINER = Path("/sys/fs/cgroup")


@cache
def _total() -> int:
    total = psutil.virtual_memory().total
    for name in "memory.max", "memory/memory.limit_in_bytes":
        with suppress(OSError, ValueError):
            total = min(total, int((_CONTAINER / name).read_text()))
    return total


def _is_scarce() -> bool:
    machine = psutil.virtual_memory()
    free = machine.available
    if _total() < machine.total:
        for name, key in ("memory.stat", "anon"), ("memory/memory.stat", "total_rss"):
            with suppress(OSError, ValueError):
                words = (_CONTAINER / name).read_text().split()
                free = min(free, _total() - int(words[words.index(key) + 1]))
    return free < _total() / 10


@cache
def fair_share() -> int:
    """With two bots on every core, these come to half of the machine's memory."""
    return max(_total() // (4 * (os.cpu_count() or 1)), 250 * 10**6)


def limit_for(memory: int | None, used: float = 0) -> int:
    """By default half of the machine's memory, or a fair share while that is running out."""
    if memory:
        return memory
    return fair_share() if used > fair_share() and _is_scarce() else _total() // 2


def excess(limit: int) -> str:
    return f"used more than {size_text(limit)} of memory, the limit that --memory sets"
