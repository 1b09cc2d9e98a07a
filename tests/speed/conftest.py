"""`make speed`: Playout beside its peers, in one run. A miss is printed, and fails nothing."""

import importlib.util
import itertools
import shutil
import time

import pytest
from measuring import ROUNDS

from playout.bench import run
from playout.reports import summarize

_TABLE = []


@pytest.fixture
def table():
    """Adds a line to the closing table."""

    def add(work, ours, peer, figure, target, met):
        _TABLE.append((work, ours, peer, figure, target, "" if met else "MISSED"))

    return add


@pytest.fixture
def ratio(table):
    def add(work, ours, peer_name, peer, at_least, aim=None):
        times = ours / peer
        figure = f"{times:,.0f}x" if times >= 20 else f"{times:.2f}x"
        peer_text = f"{peer_name}: {_rate(peer)}"
        target = f"at least {at_least:,}x" + (f", aim {aim:,}x" if aim else "")
        table(work, _rate(ours), peer_text, figure, target, times >= at_least)

    return add


@pytest.fixture
def race(benchmark):
    """Times two functions turn about, and gives the best rate of each. Each returns its count."""

    def measure(ours, peer, rounds=ROUNDS):
        peer_rates, counts = [], []

        def time_peer():
            began = time.perf_counter()
            peer_rates.append(peer() / (time.perf_counter() - began))

        benchmark.pedantic(lambda: counts.append(ours()), setup=time_peer, rounds=rounds)
        assert len(set(counts)) == 1 and counts[0] > 0
        return counts[0] / benchmark.stats["min"], max(peer_rates)

    return measure


@pytest.fixture
def stored(tmp_path):
    """Makes a function that plays on one core, from spec to Parquet, after a run to compile."""
    folders = (tmp_path / f"run{number}" for number in itertools.count())

    def make(game, strategies, games):
        def play(count=games):
            run(game, strategies, games=count, jobs=1, out=next(folders), report=False)
            return count

        play(2)
        return play

    yield make
    for folder in tmp_path.glob("run*"):
        summary = summarize(folder)
        assert summary["games"].equals(summary["planned_games"], check_names=False)
        assert summary["forfeits"].sum() == 0
        shutil.rmtree(folder)


@pytest.fixture(scope="session")
def baseline(shared):
    spec = importlib.util.spec_from_file_location("baseline", shared / "hangman_baseline.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _rate(rate):
    return f"{rate:,.0f}/s" if rate >= 100 else f"{rate:.3g}/s"


def pytest_terminal_summary(terminalreporter):
    lines = [("Work", "Playout", "Peer", "Figure", "Target", ""), *_TABLE]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    terminalreporter.section("Playout beside its peers")
    for line in lines:
        terminalreporter.line("  ".join(map(str.ljust, line, widths)).rstrip())
