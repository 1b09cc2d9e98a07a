"""Leads a worker's process group, and kills all of it once its own standard input closes.

That happens however Playout ends, and needs nothing of a worker, which may be stuck in C. This
file is run as a script, so that it starts at once. Its argument is the worker's folder.
"""

import os
import signal
import sys


def _keep(folder: str) -> None:
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGTTIN:
        signal.signal(number, signal.SIG_IGN)
    sys.stdin.buffer.read()
    try:
        _tidy(folder)
    finally:
        os.killpg(0, signal.SIGKILL)


def _tidy(folder: str) -> None:
    """The folder goes, and so do descendants that have left the group."""
    import shutil
    from contextlib import suppress

    import psutil

    shutil.rmtree(folder, ignore_errors=True)
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getpgid(process.pid) == os.getpid():
                for descendant in process.children(recursive=True):
                    descendant.kill()


if __name__ == "__main__":
    _keep(sys.argv[1])
