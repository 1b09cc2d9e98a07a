"""The clock: the time and memory of whole processes, from outside them."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from typing import NamedTuple

import psutil


class Measurement(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident size of the largest process
    outputs: list[str]  # what each copy printed


def measure(arguments, folder, environment, *, cores, copies=1, stdin=""):
    """Runs Python with these arguments, in as many copies side by side, held to that many cores."""
    command = [sys.executable, *map(str, arguments)]
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    (folder / "stdin").write_text(stdin)
    logs = [(folder / f"stdout{copy}", folder / f"stderr{copy}") for copy in range(copies)]

    def start(stdout, stderr):
        with (folder / "stdin").open() as given, stdout.open("w") as out, stderr.open("w") as err:
            return subprocess.Popen(
                command,
                stdin=given,
                stdout=out,
                stderr=err,
                cwd=folder,
                env=environment,
                preexec_fn=lambda: os.sched_setaffinity(0, allowed),
            )

    began = time.perf_counter()
    processes = [start(*log) for log in logs]
    with _sizes_of_descendants() as sizes:
        for process in processes:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            sizes.append(usage.ru_maxrss * 1024)
        seconds = time.perf_counter() - began
    for process, (_, stderr) in zip(processes, logs, strict=True):
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command, "", stderr.read_text())
    return Measurement(seconds, max(sizes) / 1e6, [stdout.read_text() for stdout, _ in logs])


@contextlib.contextmanager
def _sizes_of_descendants():
    """The system's own peak leaves out any worker that its parent did not wait for."""
    sizes, done = [], threading.Event()

    def sample():
        while not done.wait(0.2):
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    sizes.append(process.memory_info().rss)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield sizes
    finally:
        done.set()
        sampler.join()
