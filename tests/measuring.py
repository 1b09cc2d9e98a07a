"""Time and memory of whole commands, for `make speed`."""

import contextlib
import subprocess
import time
from typing import NamedTuple

import psutil
from commands import PLAYOUT

ROUNDS = 3
SHORT_ROUNDS = 10  # of about a second, so that both sides meet the machine at its quickest


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident size of the largest process

    def __str__(self):
        return f"{self.seconds:.0f} s, {self.megabytes:.0f} MB"


def cost(*commands, **options):
    """Runs `playout` with each list of arguments, side by side."""
    began, peak = time.perf_counter(), 0
    processes = [
        psutil.Popen([*PLAYOUT, *map(str, arguments)], stdout=subprocess.DEVNULL, **options)
        for arguments in commands
    ]
    while running := [process for process in processes if process.poll() is None]:
        with contextlib.suppress(psutil.Error):
            family = [p for process in running for p in (process, *process.children())]
            peak = max(peak, *(process.memory_info().rss for process in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            running[0].wait(0.05)
    assert all(process.wait() == 0 for process in processes)
    return Cost(time.perf_counter() - began, peak / 1e6)
