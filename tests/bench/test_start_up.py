"""What makes a small run quick never makes it stale."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from playout.bench import run
from playout.bench.running.reporting import analyse_with_progress, write_report
from playout.bench.workers import processes
from playout.reports.output import page

# Each load adds a line to a log: its process, and what it has read.
BOT = """
import os, pathlib
import neighbour
{extra}
data = pathlib.Path("data.txt").read_text()
with open({log!r}, "a") as log:
    print(os.getpid(), data, neighbour.VALUE, os.environ.get("MOOD"), file=log)

def move(board):
    return board.get_move_list()[0]
"""


@pytest.fixture
def play(write, tmp_path):
    """Gives the process that loaded the bot, and what the bot read."""
    log = tmp_path / "elsewhere/log"
    log.parent.mkdir()
    write("bot/data.txt", "one")
    write("bot/neighbour.py", "VALUE = 1")

    def play_once(extra=""):
        write("bot/bot.py", BOT.format(extra=extra, log=str(log)))
        log.unlink(missing_ok=True)
        run("connect_four", "bot/bot.py:move", against="random", games=2, jobs=1, report=False)
        [line] = set(log.read_text().splitlines())
        return int(line.split()[0]), line.split()[1:]

    yield play_once
    processes.idle_processes._kept.end()


def test_a_process_is_kept_for_the_same_code_and_reads_its_files_again(play, write):
    first, read = play()
    assert read == ["one", "1", "None"]
    write("bot/data.txt", "two")
    assert play() == (first, ["two", "1", "None"])
    write("bot/neighbour.py", "VALUE = 2")
    second, read = play()
    assert read == ["two", "2", "None"] and second != first and not psutil.pid_exists(first)


def test_a_changed_environment_or_a_death_gives_a_new_process(play, monkeypatch):
    first, _ = play()
    monkeypatch.setenv("MOOD", "calm")
    second, read = play()
    assert read[2] == "calm" and second != first
    psutil.Process(second).kill()
    assert play()[0] != second


@pytest.mark.parametrize(
    "extra",
    [
        "import iniconfig",
        "import threading, time\nthreading.Thread(target=time.sleep, args=(99,)).start()",
        "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])",  # noqa: E501
    ],
    ids=["library", "thread", "child"],
)
def test_a_process_in_which_a_bot_has_left_something_is_not_kept(play, extra):
    assert not psutil.pid_exists(play(extra)[0])


def test_a_program_leaves_no_process_and_loads_none_of_the_compilers_library(write):
    write("bot.py", "def move(board):\n    return board.get_move_list()[0]")
    run("connect_four", "random", games=2, report=False)  # so that the kernels are in the cache
    program = (
        "import psutil, sys; from playout.bench import run\n"
        "run('connect_four', 'bot.py', against='random', games=2, report=False)\n"
        "assert 'numba.np.linalg' not in sys.modules\n"
        "print(*(c.pid for c in psutil.Process().children() if 'tracker' not in str(c.cmdline())))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    kept = list(map(int, done.stdout.split()))
    assert len(kept) == 1 + (os.name == "posix") and not any(map(psutil.pid_exists, kept))


def test_a_damaged_or_missing_cache_of_templates_changes_no_report(tmp_path, monkeypatch):
    monkeypatch.setattr("playout.kernels.jit.cache.cache_folder", lambda *_: tmp_path / "cache")
    folder = run("tic_tac_toe", "random", games=10, out=tmp_path / "run", report=False).folder

    def report():
        page._environment.cache_clear()
        return Path(write_report(analyse_with_progress(folder))).read_text(encoding="utf-8")

    without = report()
    (tmp_path / "cache").mkdir()
    assert report() == without and report() == without
    files = list((tmp_path / "cache").iterdir())
    assert files
    for path in files:
        path.write_bytes(path.read_bytes()[:20])
    assert report() == without


def test_of_two_processes_that_want_a_kernel_at_once_only_one_compiles_it(write, tmp_path):
    write(
        "adding.py",
        """
        from playout.kernels.jit.compiling import compilations, kernel, routine

        @routine
        def twice(number):
            return 2 * number

        @kernel
        def add(number):
            return twice(number) + 1
        """,
    )
    program = "from adding import *; print(flush=True); input(); print(add(20), compilations())"
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    options["env"] = os.environ | {"PLAYOUT_CACHE": str(tmp_path / "cache")}
    both = [subprocess.Popen([sys.executable, "-c", program], **options) for _ in range(2)]
    for each in both:
        each.stdout.readline()
    for each in both:
        print(file=each.stdin, flush=True)
    assert sorted(each.communicate()[0] for each in both) == ["41 0\n", "41 1\n"]
