"""A real Dask scheduler and workers, all on loopback."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from commands import chunk_files, refusal, rows, start, wait_until

from playout.bench import run
from playout.bench.workers import cluster
from playout.kernels import InputError

distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="stops workers by process group")
QUIET = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
PATIENCE = 4
IMPATIENT = f"""
from playout.bench import cli
from playout.bench.workers import cluster
cluster._PATIENCE = {PATIENCE}
cli.main()
"""
SLOW_TO_IMPORT = f"""
import sys, time

class Slow:
    def find_spec(name, *_):
        if name == "playout.bench.workers.cluster":
            time.sleep({PATIENCE + 1})

sys.meta_path.insert(0, Slow)
"""
# As in Dask 2025.1, whose handler takes no arguments.
OLDER_SCHEDULER = """
def dask_setup(scheduler):
    scheduler.handlers["identity"] = lambda: scheduler.identity()
"""


class Cluster:
    def __init__(self, folder, *options):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.launch("scheduler", "--port", "0", "--scheduler-file", file, *options)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def launch(self, *arguments, **environment):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *QUIET]
        options = {
            "cwd": self.folder,
            "env": os.environ | environment,
            "stderr": subprocess.DEVNULL,
        }
        self.processes.append(subprocess.Popen(command, start_new_session=True, **options))

    def add_workers(self, count, threads=1, **environment):
        for _ in range(count):
            self.launch("worker", self.address, "--nthreads", threads, **environment)
        with distributed.Client(self.address) as client:
            client.wait_for_workers(len(self.processes) - 1, timeout=120)

    def kill(self, process):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def dask(tmp_path_factory, request):
    started = Cluster(tmp_path_factory.mktemp("cluster"), *getattr(request, "param", ()))
    yield started
    for process in started.processes:
        started.kill(process)


@pytest.fixture
def waiting_run(dask, tmp_path):
    """An endless run that has found no worker yet."""
    options = "--games", "1e9", "--cluster", dask.address, "--out", tmp_path / "run"
    command = [sys.executable, "-c", IMPATIENT, "run", "tic_tac_toe", "mcts", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert "Waiting for the cluster to have a worker" in process.stderr.readline()
            yield process
        finally:
            process.kill()


def test_a_cluster_gives_the_local_rows_though_a_worker_is_killed(dask, tmp_path, monkeypatch):
    dask.add_workers(2)
    monkeypatch.chdir(tmp_path)
    options = "--games", 8000, "--cluster", dask.address, "--no-report"
    process = start("run", "connect_four", "mcts", *options, "--out", "far")
    wait_until(lambda: len(chunk_files(tmp_path / "far")) >= 2 or process.poll() is not None)
    dask.kill(dask.processes[-1])
    assert process.poll() is None
    assert process.communicate()[1] == "" and process.returncode == 0
    run("connect_four", "mcts", games=8000, out="near", report=False)
    assert rows(tmp_path / "far").equals(rows(tmp_path / "near"))

    # The workers are told no path on this disk, so the list reaches them only as bytes.
    Path("inputs").write_text(f"cat\ndog\nowl\n{'z' * (1 + os.getpid() % 60)}\n")
    for out, address in ("words far", dask.address), ("words near", None):
        run(
            "hangman(words=inputs)",
            ["random", "candidates"],
            out=out,
            cluster=address,
            report=False,
        )
    assert rows(tmp_path / "words far").equals(rows(tmp_path / "words near"))


def test_a_bots_program_runs_on_a_cluster_and_its_output_comes_back(dask, tmp_path, capfd):
    (tmp_path / "engine.sh").write_text("#!/bin/sh\necho pondering\n")
    (tmp_path / "engine.sh").chmod(0o755)
    (tmp_path / "bot.py").write_text(
        "import subprocess\ndef move(board, engine):\n"
        "    subprocess.run([engine])\n    return board.get_move_list()[0]"
    )
    dask.add_workers(1)
    bot, out = f"{tmp_path}/bot.py:move(engine={tmp_path}/engine.sh)", tmp_path / "run"
    run("connect_four", [bot, "random"], games=2, cluster=dask.address, out=out, report=False)
    assert rows(out)["forfeit"].to_list() == [0, 0]
    assert "bot.py:move] pondering" in capfd.readouterr().err


def test_each_kind_of_users_game_gives_the_local_rows(dask, write, tmp_path):
    pytest.importorskip("pyspiel", reason="needs the extra `openspiel`")
    pig = (Path(__file__).parents[2] / "examples/games/pig.py").read_text()
    write("dice.py", "SIDES = int(open('sides.txt').read())")
    write("sides.txt", "6")
    write("pig.py", "from dice import SIDES\n" + pig.replace("random(6)", "random(SIDES)"))
    plain = """
    import random
    from dice import SIDES

    class Race:
        def __init__(self): self.left = 20
        def legal_moves(self): return [1, 2] if self.left > 0 else []
        def play(self, move): self.left -= move * random.randint(1, SIDES)
        def winner(self): return None if self.left > 0 else -self.left % 2
    """
    write("race.py", plain)
    dask.add_workers(1)
    for number, game in enumerate(["pig.py(target=20)", "race.py", "open_spiel(name=kuhn_poker)"]):
        options = {"games": 60, "record": "moves", "report": False}
        far = run(game, ["mcts", "random"], out=f"far{number}", cluster=dask.address, **options)
        near = run(game, ["mcts", "random"], out=f"near{number}", jobs=1, **options)
        assert rows(far.folder).equals(rows(near.folder))


def test_workers_that_come_late_or_import_slowly_are_used(dask, waiting_run, tmp_path):
    def is_playing_on(threads):
        assert waiting_run.poll() is None, waiting_run.stderr.read()
        return sum(map(len, client.call_stack().values())) == threads

    (tmp_path / "sitecustomize.py").write_text(SLOW_TO_IMPORT)
    dask.add_workers(1, PYTHONPATH=str(tmp_path))
    wait_until(lambda: chunk_files(tmp_path / "run") or waiting_run.poll())
    dask.add_workers(1, threads=2)
    with distributed.Client(dask.address) as client:
        wait_until(lambda: is_playing_on(threads=3))


def test_an_adaptive_cluster_is_asked_for_its_first_worker(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=0, **options) as adaptive:
        adaptive.adapt(minimum=0, maximum=1)
        address = adaptive.scheduler_address
        done = run("tic_tac_toe", "random", cluster=address, out=tmp_path, report=False)
    assert done.summary["games"].to_list() == [10_000]


@pytest.mark.parametrize("how", ["SIGSTOP", "SIGKILL"])
def test_a_scheduler_that_freezes_or_dies_gets_one_line(dask, waiting_run, how):
    dask.processes[0].send_signal(getattr(signal, how))
    [line] = waiting_run.stderr.read().splitlines()
    assert "has stopped answering" in line and "resume with: playout run" in line
    assert waiting_run.wait() == 2


@pytest.mark.parametrize("dask", [("--preload", OLDER_SCHEDULER)], indirect=True, ids=["older"])
def test_an_older_scheduler_gets_one_line(dask, tmp_path):
    line = refusal("run", "hangman", "random", "--cluster", dask.address, cwd=tmp_path)
    assert f"install Dask {distributed.__version__} there" in line


def test_a_worker_with_another_python_is_refused(dask, tmp_path, monkeypatch):
    newer = SimpleNamespace(version_info=SimpleNamespace(major=3, minor=99))
    monkeypatch.setattr(cluster, "sys", newer)
    monkeypatch.setattr(cluster, "identity", cluster.identity.__wrapped__)
    dask.add_workers(1)
    with pytest.raises(InputError, match=rf"Python 3\.{sys.version_info.minor},.*Python 3\.99"):
        run("hangman", "random", cluster=dask.address, out=tmp_path)


@pytest.mark.parametrize(
    ("code", "cause"),
    [("# A later release.", "install the same version"), ("import absent", "named 'absent'")],
)
def test_a_worker_with_other_code_is_refused(dask, tmp_path, code, cause):
    for part in "bench", "kernels", "reports", "strategies":
        shutil.copytree(Path(cluster.__file__).parents[2] / part, tmp_path / "playout" / part)
    (tmp_path / "playout/__init__.py").write_text("")
    (tmp_path / "playout/bench/workers/__init__.py").write_text(code)
    dask.add_workers(1, PYTHONPATH=str(tmp_path))
    with pytest.raises(InputError, match=cause):
        run("hangman", "random", cluster=dask.address, out=tmp_path / "run")


def test_an_address_that_does_not_answer_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler answers" in refusal(
            "run", "hangman", "random", "--cluster", address, cwd=tmp_path
        )


def test_an_engine_travels_with_its_run_bit(dask, write):
    loop = "while read -r _ _ key _ _ _ n rest; do set -- $rest; shift $((key % n)); echo $1; done"
    write("bot", f"#!/bin/sh\necho ready\n{loop}").chmod(0o755)
    dask.add_workers(1)
    run("tic_tac_toe", "./bot", games=40, out="there", cluster=dask.address, report=False)
    run("tic_tac_toe", "./bot", games=40, out="here", jobs=1, report=False)
    assert rows(Path("there")).equals(rows(Path("here")))
    assert rows(Path("there"))["moves"].n_unique() > 30
