import os
import signal
import subprocess
import sys

import psutil
import pytest
from commands import chunk_files, playout, playout_json, refusal, rows, start, wait_until

from playout.bench import run
from playout.reports import summarize

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def test_exact_gives_the_known_count_as_json(tmp_path):
    [row] = playout_json("run", "hangman", "alphabetical", "--exact", "--out", tmp_path)
    assert (row["games"], row["wins"], row["opponent"]) == (63_500, 3049, None)
    assert row["low"] == row["score"] == row["high"]
    assert playout_json("summary", tmp_path) == [row]
    (tmp_path / "report.html").unlink()
    assert playout("report", tmp_path).stdout.strip() == str(tmp_path / "report.html")
    assert "playout run hangman alphabetical --exact" in (tmp_path / "report.html").read_text()


def test_list_shows_parameters_and_defaults():
    assert "connect_four(columns=7, rows=6" in playout("list").stdout
    assert "lives=10" in playout("list", "hangman").stdout


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "playout.bench", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "summary" in done.stdout
    assert not imported & {"numba", "numpy", "polars", "scipy", "matplotlib", "joblib"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rnu", "did you mean run?"),
        ("run hangmen random", "did you mean hangman?"),
        ("run hangman frequncy", "did you mean frequency?"),
        ("run hangman(live=3) random", "did you mean lives?"),
        ("run hangman(lives=0) random", "lives must be a whole number from 1"),
        ("run hangman(words=missing.txt) random", "missing.txt"),
        ("run hangman(words=empty.txt) random", "empty.txt"),
        ("run hangman", "at least one strategy"),
        ("run hangman random --against random", "solo game"),
        ("run hangman random --games lots", "--games must be"),
        ("run hangman random --jobs 0", "--jobs must be"),
        ("run hangman random --seed -1", "seed must be"),
        ("run hangman random --gmaes 5", "--games"),
        ("run hangman random --out empty.txt/run", "Cannot write"),
        ("run connect_four random --exact", "such as opening=4"),
        ("summary .", "no manifest.json"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(tmp_path, arguments, cause):
    (tmp_path / "empty.txt").touch()
    assert cause in refusal(*arguments.split(), cwd=tmp_path)
    assert not list(tmp_path.glob("results/*"))


@posix_only
def test_a_disk_that_takes_no_more_loses_no_finished_chunk(tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    run("connect_four", "random", games=1000, out=tmp_path, report=False)
    kept = chunk_files(tmp_path)
    arguments = "run", "connect_four", "random", "--games", "5M", "--out", tmp_path, "--no-report"
    assert "free some space" in refusal(*arguments, preexec_fn=small_disk)
    assert set(kept) <= set(chunk_files(tmp_path))
    assert playout_json(*arguments)[0]["games"] == 5_000_000


@posix_only
@pytest.mark.parametrize("strategy", ["random", "bot.py"])
def test_ctrl_c_while_a_worker_starts_gets_one_line(tmp_path, strategy):
    (tmp_path / "bot.py").write_text("def guess(word):\n    return 'e'\n")
    (tmp_path / "sitecustomize.py").write_text(
        "import sys, time\n"
        "if '--process-name' in sys.orig_argv:\n"
        "    open('starting', 'w').close()\n"
        "    time.sleep(3)\n"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    process = start("run", "hangman", strategy, "--games", "1e10", "--jobs", 2, **options)
    wait_until((tmp_path / "starting").exists)
    os.killpg(process.pid, signal.SIGINT)
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, output, errors.count("\n")) == (130, "", 1)


@posix_only
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_keeps_its_chunks_and_resumes_to_the_same_rows(tmp_path, how):
    arguments = "run", "connect_four(columns=10,rows=7)", "tactical", "--jobs", 2, "--no-report"
    process = start(*arguments, "--games", "1e10", "--out", tmp_path / "stopped")
    wait_until(lambda: len(chunk_files(tmp_path / "stopped")) >= 2)
    children = psutil.Process(process.pid).children()
    (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    _, errors = process.communicate(timeout=60)
    if how == signal.SIGINT:
        assert process.returncode == 130
        assert errors.count("\n") == 1 and "resume with: playout run" in errors
    wait_until(
        lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children)
    )
    games = summarize(tmp_path / "stopped")["games"][0] + 1000
    kept = {path: path.stat().st_mtime_ns for path in chunk_files(tmp_path / "stopped")}
    for folder in "stopped", "whole":
        games = playout_json(*arguments, "--games", games, "--out", tmp_path / folder)[0]["games"]
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert rows(tmp_path / "stopped").equals(rows(tmp_path / "whole"))
