import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from commands import PLAYOUT, playout, refusal

from playout.bench import compare, run
from playout.bench.workers import backlog, scheduler
from playout.bench.workers import local as workers
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.reports import load

LEFT = "def move(board):\n    return board.get_move_list()[0]\n"
# It gets through its trial, and then raises in every game, which it plays from a copy.
BROKEN = "def {}:\n    assert 'inputs' not in __file__\n    return {}\n"
CRASHY = """
    import random
    def move(board):
        if random.random() < 0.02:
            raise IndexError("a bug")
        wins = [c for c in board.get_move_list() if board.clone().make_move(c)]
        return wins[0] if wins else min(board.get_move_list(), key=lambda c: abs(c - 3))
"""
FIXED = "lookahead(deterministic=True)", "lookahead(deterministic=True, max_depth=1)"


def compared(*specs, jobs=1, **asked):
    return vars(compare(*specs, jobs=jobs, **asked))


@pytest.mark.parametrize(
    ("arguments", "verdict", "code"),
    [
        ("connect_four tactical random", "better", 0),
        ("connect_four random random", "not better", 1),
        ("connect_four random random --max-games 20", "undecided", 3),
        ("connect_four random tactical --no-worse-than 10", "not better", 1),
        ("connect_four random random --no-worse-than 10 --max-forfeits 0", "better", 0),
    ],
)
def test_the_exit_code_gives_the_verdict_and_nothing_is_stored(tmp_path, arguments, verdict, code):
    done = playout("compare", *arguments.split(), "--format", "json", cwd=tmp_path)
    record = json.loads(done.stdout)
    assert (record["verdict"], done.returncode) == (verdict, code)
    assert record["passed"] is (code == 0)
    assert record["elo_low"] < record["elo"] < record["elo_high"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("specs", "asked"),
    [
        (
            ("tic_tac_toe", "mcts(simulations=12)", "mcts(simulations=13)"),
            {"elo0": 9.5, "elo1": 10},
        ),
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
    record = compared("tic_tac_toe", *FIXED)
    assert record["verdict"] == "undecided" and "only 2 of" in record["sentence"]
    assert TicTacToe().variety in record["sentence"] and not record["passed"]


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
        ("hangman random random --no-worse-than 10", "one percentage point"),
        ("connect_four random random --no-worse-than -10", "above 0"),
        ("connect_four random random --no-worse-than 10 --elo1 5", "leave out --elo1"),
        ("connect_four random random --max-forfeits -1", "from 0"),
        ("connect_four random random --metric points", "no points"),
    ],
)
def test_options_that_do_not_fit_are_refused(arguments, cause):
    assert cause in refusal("compare", *arguments.split())


@pytest.mark.parametrize(
    ("sides", "asked", "claim"),
    [
        ("tactical random", {}, "is better than random: the games favour a lead of 10 Elo over no"),
        ("tactical random", {"elo0": -10, "elo1": 0}, "is no more than 10 Elo worse than random"),
        ("tactical random", {"elo0": -10}, "is no more than 10 Elo worse than random"),
        ("tactical random", {"elo0": 20, "elo1": 40}, "is better than random by more than 20 Elo"),
        ("tactical random", {"elo0": 600, "elo1": 700}, "is not better than random by 700 Elo"),
        (
            "random tactical",
            {"no_worse_than": 10},
            "is worse than tactical: the games favour a loss",
        ),
        ("random tactical", {"elo0": -20, "elo1": -5}, "is more than 5 Elo worse than tactical"),
    ],
)
def test_the_sentence_claims_only_what_was_tested(sides, asked, claim):
    assert claim in compared("tic_tac_toe", *sides.split(), **asked)["sentence"]


def test_a_margin_with_no_room_is_named_with_one_that_can_be_met():
    said = compared("hangman", "planner", "candidates")["sentence"]
    assert "1 percentage point cannot be met above 99%" in said
    offered = float(said.rpartition("--margin ")[2].rstrip("."))
    assert compare("hangman", "planner", "candidates", margin=offered, jobs=1)
    assert "cannot" not in compared("hangman", "random", "frequency")["sentence"]
    said = compared("hangman(lives=2)", "reverse", "random", no_worse_than=0.05)["sentence"]
    assert "5 percentage points cannot be lost below 5%" in said


def test_forfeits_lead_the_verdict_and_can_fail_it(write):
    sides = "connect_four(opening=4)", write("crashy.py", CRASHY).name, "random"
    free = compare(*sides, no_worse_than=10, jobs=1)
    assert free.passed and free.forfeits > 0 and free.other_forfeits == 0
    assert free.sentence.startswith(f"crashy.py forfeited {free.forfeits} of {free.games} games.")
    assert compare(*sides, no_worse_than=10, max_forfeits=free.forfeits, jobs=1) == free
    assert not compare(*sides, no_worse_than=10, max_forfeits=free.forfeits - 1, jobs=1)
    done = playout("compare", *sides, "--no-worse-than", 10, "--max-forfeits", 0, "--jobs", 1)
    assert done.returncode == 1 and "fails --max-forfeits 0" in done.stdout.splitlines()[0]
    others = compare(sides[0], "tactical", "crashy.py", max_forfeits=np.int64(0), jobs=1)
    assert others.passed and others.forfeits == 0 and others.other_forfeits > 0


@pytest.mark.parametrize(
    "arguments",
    [
        "connect_four random broken.py",
        "connect_four(opening=12) tactical broken.py",  # some are won before it is asked
        "connect_four broken.py random --max-forfeits 0",
        "connect_four broken.py broken.py --no-worse-than 10",
        "hangman random solo.py",
    ],
)
def test_a_side_that_always_raises_is_an_error(write, arguments):
    write("broken.py", BROKEN.format("move(board)", "board.get_move_list()[0]"))
    letter = "min(set(map(chr, range(97, 123))) - set(guessed))"
    write("solo.py", BROKEN.format("guess(pattern, guessed)", letter))
    done = playout("compare", *arguments.split(), "--jobs", 1)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("Error: There is no verdict")


@pytest.mark.parametrize("sides", ["tactical random", "random tactical"])
def test_a_closed_pipe_is_an_error(sides):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*PLAYOUT, "compare", "tic_tac_toe", *sides.split(), "--jobs", "1"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("error", ["KeyError('a bug')", "RuntimeError('a bug')", "SystemExit(0)"])
def test_a_crash_has_no_verdicts_exit_code(error):
    program = (
        "from playout.bench import cli\n"
        "from playout.bench.running import comparisons\n"
        f"def crash(*_): raise {error}\n"
        "comparisons.plan = crash\n"
        "cli.main()"
    )
    command = [sys.executable, "-c", program, "compare", "tic_tac_toe", "random", "random"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 70 and error.partition("(")[0] in done.stderr


@pytest.mark.parametrize(
    ("game", "sides", "loss", "games"),
    [
        ("connect_four", ("left.py", "same.py"), 10, 220),
        ("connect_four(opening=4)", ("crashy.py", "crashy.py"), 10, 220),
        ("tic_tac_toe", FIXED[:1] * 2, 10, 220),
        ("tic_tac_toe", FIXED[:1] * 2, 1, 2210),  # past the games that are searched for repeats
        ("hangman", ("candidates", "candidates"), 0.01, 317),
    ],
)
def test_identical_sides_pass_and_say_why(write, game, sides, loss, games):
    write("left.py", LEFT), write("same.py", LEFT), write("crashy.py", CRASHY)
    result = compare(game, *sides, no_worse_than=loss, jobs=1)
    assert result and result.games == pytest.approx(games, abs=4)
    assert f"they played the same moves in all {result.games:,} games" in result.sentence


def test_level_games_are_not_taken_for_the_same_moves():
    drawn = compare("tic_tac_toe", "perfect", FIXED[0], no_worse_than=10, jobs=1)
    assert drawn.score == 0.5 and "same moves" not in drawn.sentence


@pytest.mark.parametrize("deals", [None, 9])
def test_a_verdict_from_a_few_deals_says_so(monkeypatch, deals):
    monkeypatch.setattr(TicTacToe, "exact_games", lambda self: deals)
    result = compare("tic_tac_toe(opening=1)", *FIXED, jobs=1)
    assert result and "only for these 9 openings" in result.sentence
    assert ("playout run --exact" in result.sentence) == bool(deals)


def test_points_in_a_two_player_game_agree_with_a_run(tmp_path):
    sides = "scrabble", "highest_score", "longest"
    result = compare(*sides, metric="points", margin=100, jobs=1)
    assert result and result.metric == "points" and result.games % 2 == 0
    rows = load(
        run(sides[0], sides[1:], games=result.games, out=tmp_path, jobs=1, report=False)
    ).collect()
    leads = rows["points"] - rows["opponent_points"]
    assert result.difference == pytest.approx(leads.mean())
    assert not compare(sides[0], *sides[:0:-1], metric="points", no_worse_than=50, jobs=1)


def test_mirrored_luck_tells_similar_settings_apart_in_few_games():
    sides = [f"mcts(simulations=12, exploration={each})" for each in (1.0, 1.05)]
    games = [compare("tic_tac_toe", *sides, seed=seed, jobs=1).games for seed in range(20)]
    assert sum(games) <= 46_162 / 3  # what independent luck takes


def test_python_takes_functions_and_classes_and_its_result_reads_well():
    class Player:
        def move(self, board):
            return board.get_move_list()[-1]

    result = compare(
        "connect_four(opening=4)",
        Player,
        {"mine": lambda board: board.get_move_list()[0]},
        max_games=20,
        jobs=1,
    )
    assert (result.strategy, result.other, result.verdict) == ("Player", "mine", "undecided")
    assert not result and result.sentence in repr(result) and "\n" not in repr(result)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


@pytest.mark.parametrize(
    ("arguments", "asked"),
    [
        ((4, "random", "random"), {}),
        (("tic_tac_toe", ["random", "tactical"], "random"), {}),
        (("tic_tac_toe", "random", None), {}),
        (("tic_tac_toe", "random", "random"), {"no_worse_than": "10"}),
        (("tic_tac_toe", "random", "random"), {"no_worse_than": True}),
        (("tic_tac_toe", "random", "random"), {"max_forfeits": 0.5}),
        (("tic_tac_toe", "random", "random"), {"metric": "score"}),
        (("tic_tac_toe", "random", "random"), {"alpha": None}),
        (("tic_tac_toe", "random", "random"), {"seed": -1}),
    ],
)
def test_bad_input_from_python_is_one_line(arguments, asked):
    with pytest.raises(ValueError, match=r"\A.+\Z"):
        compare(*arguments, **asked)
