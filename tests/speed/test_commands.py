import os
import shutil

import pytest
from measuring import ROUNDS, cost


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    shutil.rmtree(tmp_path / "results", ignore_errors=True)


def random_games(count, *options):
    return "run", "connect_four", "random", "--games", count, *options


def test_two_jobs_beside_two_runs(race, ratio):
    games = 200_000_000

    def play(*jobs):
        cost(*(random_games(games // len(jobs), "--jobs", j, "--no-report") for j in jobs))
        return games

    cost(random_games(2, "--no-report"))
    ours, peer = race(lambda: play(2), lambda: play(1, 1))
    ratio("--jobs 2", ours, "two runs of one job", peer, 0.9)


def test_memory_at_ten_times_the_games(table):
    cost(random_games(2))
    small, large = cost(random_games("50M")), cost(random_games("500M"))
    growth = large.megabytes / small.megabytes
    row = str(large), f"50M games: {small}", f"{growth:.2f}x the memory"
    table("500M games, with report", *row, "at most 1.2x", growth <= 1.2)


def test_the_built_in_experiment(table, tmp_path):
    environment = os.environ | {"PLAYOUT_CACHE": str(tmp_path / "cache")}
    for state, limit in ("from cold", 180), ("compiled", 60):
        spent = cost(["bench", "--jobs", 2], env=environment)
        met = spent.seconds <= limit and spent.megabytes <= 600
        table(f"playout bench, {state}", "", "", str(spent), f"at most {limit} s, 600 MB", met)


@pytest.mark.parametrize(
    ("work", "arguments", "limit"),
    [("playout --help", ["--help"], 0.4), ("1,000 games", random_games(1000, "--no-report"), 4)],
)
def test_time_to_answer(table, work, arguments, limit):
    seconds = min(cost(arguments).seconds for _ in range(ROUNDS))
    table(work, "", "", f"{seconds:.2f} s", f"at most {limit} s", seconds <= limit)


def test_a_sweep_of_500_matchups(table):
    sweep = "run", "hangman(lives=range(1, 101))", "fixed(order=[a, e, i, o, u])", "--games", 1000
    cost(("run", "hangman", "fixed", "--no-report"))
    seconds = cost(sweep).seconds
    table("500 matchups, with report", "", "", f"{seconds:.1f} s", "at most 20 s", seconds <= 20)


def test_summarising_a_billion_games(table):
    cost(("run", "tic_tac_toe", "random", "--games", "1B", "--no-report", "--out", "results/b"))
    spent = cost(("summary", "results/b"))
    met = spent.seconds <= 60 and spent.megabytes <= 1000
    table("Summary of a billion games", "", "", str(spent), "at most 60 s, 1,000 MB", met)
