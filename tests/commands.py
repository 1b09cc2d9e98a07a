"""Running `playout` as a user does."""

import json
import subprocess
import sys
import time

PLAYOUT = [sys.executable, "-m", "playout.bench"]


def playout(*arguments, **options):
    command = [*PLAYOUT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)


def playout_json(*arguments, **options):
    done = playout(*arguments, "--format", "json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments, **options):
    """The one line that a refused command prints."""
    done = playout(*arguments, **options)
    assert done.returncode == 2, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    command = [*PLAYOUT, *map(str, arguments)]
    return subprocess.Popen(command, start_new_session=True, **pipes, **options)


def wait_until(condition):
    """The limit only keeps a broken test from hanging."""
    limit = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < limit
        time.sleep(0.02)
    return result


def chunk_files(folder):
    return sorted(folder.glob("games/**/*.parquet"))


def rows(folder):
    import polars as pl

    return pl.concat(map(pl.read_parquet, chunk_files(folder)), how="diagonal").sort(
        "matchup", "game_index"
    )
