"""A process's time, memory and children. On Linux they are read from /proc, in microseconds."""

import mmap
import os
import sys
from collections.abc import Iterable
from contextlib import suppress

import psutil

_HAS_PROC = sys.platform == "linux"
_LISTS_CHILDREN = os.access(f"/proc/self/task/{os.getpid()}/children", os.R_OK)
_group: int | None = None  # if this process has one to itself: the ID of its keeper


def _numbers(path: str) -> list[bytes]:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 65536).split()
        finally:
            os.close(descriptor)
    except OSError:
        return []


def thread_times(pid: int, threads: Iterable[int] | None = None) -> dict[int, tuple[float, float]]:
    """Each thread's seconds on a core, and ready to run with none, where the system tells."""
    times = {}
    with suppress(OSError):
        for each in (threads or os.listdir(f"/proc/{pid}/task")) if _HAS_PROC else ():  # noqa: PTH208
            if numbers := _numbers(f"/proc/{pid}/task/{each}/schedstat"):
                times[int(each)] = int(numbers[0]) / 1e9, int(numbers[1]) / 1e9
    return times


def seconds_stolen() -> list[float]:
    """For each core of a virtual machine: how long its host has run something else there."""
    words = _numbers("/proc/stat") if _HAS_PROC else []
    cores = (k for k, word in enumerate(words[:-8]) if word[:3] == b"cpu" and word[3:])
    return [int(words[k + 8]) / os.sysconf("SC_CLK_TCK") for k in cores]


def resident(pid: int) -> int:
    """Bytes in memory. 0 once it has died."""
    if _HAS_PROC:
        numbers = _numbers(f"/proc/{pid}/statm")
        return int(numbers[1]) * mmap.PAGESIZE if numbers else 0
    with suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def unshared(pid: int) -> int:
    """Slower than `resident`, which counts all that a forked child shares with its parent."""
    with suppress(psutil.Error):
        return psutil.Process(pid).memory_full_info().uss
    return resident(pid)


def own_peak() -> int:
    """The most bytes that this process has had in memory."""
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def is_dead(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def children(pid: int) -> set[int]:
    with suppress(OSError, psutil.Error):
        if not _LISTS_CHILDREN:
            return {child.pid for child in psutil.Process(pid).children()}
        threads = os.listdir(f"/proc/{pid}/task")  # noqa: PTH208
        return {int(n) for each in threads for n in _numbers(f"/proc/{pid}/task/{each}/children")}
    return set()


def with_descendants(pids: Iterable[int]) -> list[int]:
    family = list(pids)
    for pid in family:
        family += children(pid).difference(family)
    return family


def join_group(keeper: int) -> None:
    global _group
    with suppress(OSError):
        os.setpgid(0, keeper)
        _group = keeper


def end_children() -> bool:
    """Kills all that this process has started, and says whether there was any."""
    family = with_descendants(children(os.getpid()))
    if _group:
        for pid in set(psutil.pids()) - {_group, os.getpid(), *family}:  # orphans
            with suppress(OSError):
                family += [pid] * (os.getpgid(pid) == _group)
    for pid in family:
        with suppress(psutil.Error):
            psutil.Process(pid).kill()
    return bool(family)
