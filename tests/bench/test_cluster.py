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

import pytest
from commands import chunk_files, refusal, rows, start, wait_until

from playout.bench import run
from playout.bench.workers import cluster
from playout.kernels import InputError

distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="stops workers by process group")
QUIET = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.launch("scheduler", "--port", "0", "--scheduler-file", file)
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

    def add_workers(self, count, **environment):
        for _ in range(count):
            self.launch("worker", self.address, "--nthreads", "1", **environment)
        with distributed.Client(self.address) as client:
            client.wait_for_workers(len(self.processes) - 1, timeout=120)

    def kill(self, process):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def dask(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    for process in started.processes:
        started.kill(process)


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


def test_no_workers_and_a_worker_with_other_code_are_refused(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_PATIENCE", 3)
    with pytest.raises(InputError, match="no workers"):
        run("hangman", "random", cluster=dask.address, out=tmp_path / "run")
    for part in "bench", "kernels", "reports", "strategies":
        shutil.copytree(Path(cluster.__file__).parents[2] / part, tmp_path / "playout" / part)
    (tmp_path / "playout/kernels/games/newer.py").write_text("# A later release.\n")
    dask.add_workers(1, PYTHONPATH=str(tmp_path))
    line = refusal("run", "hangman", "random", "--cluster", dask.address, "--out", tmp_path / "run")
    assert "install the same version" in line
    assert not (tmp_path / "run").exists()


def test_an_address_that_does_not_answer_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler answers" in refusal(
            "run", "hangman", "random", "--cluster", address, cwd=tmp_path
        )
