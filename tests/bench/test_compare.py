import json

import pytest
from commands import playout, refusal

from playout.bench import run
from playout.bench.running.comparisons import Hypotheses, compare
from playout.bench.workers import backlog, scheduler
from playout.bench.workers import local as workers
from playout.kernels.spec import parse_spec


def compared(*specs, jobs=1, most_games=10**7, **asked):
    pool = workers.local_pool(jobs)
    return compare(*map(parse_spec, specs), Hypotheses(**asked), most_games, 0, pool).record()


@pytest.mark.parametrize(
    ("arguments", "verdict", "code"),
    [
        ("connect_four tactical random", "better", 0),
        ("connect_four random random", "not better", 1),
        ("connect_four random random --max-games 20", "undecided", 3),
    ],
)
def test_the_exit_code_gives_the_verdict_and_nothing_is_stored(tmp_path, arguments, verdict, code):
    done = playout("compare", *arguments.split(), "--format", "json", cwd=tmp_path)
    record = json.loads(done.stdout)
    assert (record["verdict"], done.returncode) == (verdict, code)
    assert record["elo_low"] < record["elo"] < record["elo_high"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("specs", "asked"),
    [
        (("connect_four", "random", "random"), {"elo1": 1}),
        (("hangman", "by_length", "list_frequency"), {"margin": 0.002}),
    ],
)
def test_it_stops_at_the_same_game_for_any_jobs_and_agrees_with_a_run(
    tmp_path, monkeypatch, specs, asked
):
    alone = compared(*specs, **asked)
    stored = run(specs[0], specs[1:], games=alone["games"], out=tmp_path, report=False).summary[
        "score"
    ]
    assert alone.get("score", alone.get("difference")) == pytest.approx(
        stored[0] - stored[1:].sum()
    )
    monkeypatch.setattr(backlog, "MOST_GAMES", 3334)
    monkeypatch.setattr(scheduler, "_ALONE_FOR", -1)
    monkeypatch.setattr(workers, "ThreadWorker", workers.ProcessWorker)
    assert compared(*specs, jobs=3, **asked) == alone
    assert alone["games"] > 10_000


def test_a_clean_sweep_gets_a_verdict_and_a_one_sided_bound():
    record = compared("connect_four", "alphabeta(depth=6)", "random", elo1=50)
    assert (record["verdict"], record["score"], record["elo"], record["elo_high"]) == (
        "better",
        1,
        None,
        None,
    )
    assert record["elo_low"] > 100


def test_repeats_give_no_verdict():
    fixed = "lookahead(deterministic=True)", "lookahead(deterministic=True, max_depth=1)"
    record = compared("tic_tac_toe", *fixed)
    assert record["verdict"] == "undecided" and "only 2 of" in record["sentence"]


def test_solo_strategies_are_compared_on_the_same_deals():
    assert compared("hangman", "random", "random")["verdict"] == "not better"
    record = compared("words", "candidates", "frequency", metric="points")
    assert record["verdict"] == "better" and 15 < record["difference"] < 17


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("connect_four random random --elo0 20", "must be above"),
        ("connect_four random random --alpha nan", "error rates"),
        ("connect_four random mcts(simulations=[1,2])", "is a sweep"),
        ("hangman random random --elo1 5", "use --margin"),
        ("hangman random random --metric points", "no points"),
        ("hangman random random --margin 5", "one percentage point"),
    ],
)
def test_options_that_do_not_fit_are_refused(arguments, cause):
    assert cause in refusal("compare", *arguments.split())
