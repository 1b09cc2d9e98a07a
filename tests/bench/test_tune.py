import math
import signal

import numpy as np
import pytest
from commands import chunk_files, playout, playout_json, refusal, rows, start, wait_until
from hypothesis import given
from hypothesis import strategies as st
from simulated_tuning import SHAPES, UNIT, climb, race, scores, search

from playout.bench import run, tune
from playout.bench.tuning.gain import Gain
from playout.bench.tuning.profiles import profiles
from playout.bench.tuning.space import Range, Space
from playout.kernels import InputError
from playout.kernels.spec import Between, parse_spec
from playout.reports import load, summarize

NUMBERS = st.integers(-(10**6), 10**6) | st.floats(-1e6, 1e6).map(lambda x: round(x, 3))


@given(
    st.lists(NUMBERS, min_size=2, max_size=2, unique=True),
    st.booleans(),
    st.none() | NUMBERS,
    st.floats(0, 1),
)
def test_a_range_is_read_back_and_its_values_stay_inside(ends, log, default, place):
    low, high = sorted(ends)
    between = Between(low, high, log and low > 0)
    spec = parse_spec(f"bot(x=between({low}, {high}, log={between.log}), y=[1, 2])")
    assert spec.ranges == {"x": between} and parse_spec(spec.text) == spec
    each = Range("x", between, default)
    assert (each.value(0), each.value(1)) == pytest.approx((low, high), abs=(high - low) / 50)
    assert low <= (value := each.value(place)) <= high
    is_whole = {type(low), type(high), type(default)} <= {int, type(None)}
    assert type(value) is (int if is_whole else float)
    assert each.place(value) == pytest.approx(place, abs=0.7 if is_whole else 2e-3)


@given(st.text("0123456789.,-e =logTrueinfa", max_size=20))
def test_any_text_is_a_range_or_gets_one_line(text):
    try:
        ends = parse_spec(f"bot(x=between({text}))").ranges["x"]
        assert -math.inf < ends.low < ends.high < math.inf
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_search_comes_near_a_known_top(shape):
    assert np.median([climb(shape, seed)[0] for seed in range(3)]) > -5


def test_it_finds_the_higher_of_two_hills():
    def strength(point):
        x = np.array(point.place[:2])
        return max(-3000 * ((x - 0.3) ** 2).sum(), 150 - 3000 * ((x - 0.8) ** 2).sum(), -200)

    assert search(Space([{}], UNIT[:2]), strength, 20_000, 0)[0] > 145


def test_choices_and_ranges_mix():
    def strength(point):
        return (0, 40, -30, 20)[point.choice] - 500 * (point.place[0] - 0.7) ** 2

    space = Space([{"k": k} for k in range(4)], UNIT[:1])
    assert search(space, strength, 40_000, 0)[0] > 36


@pytest.mark.parametrize("opponent", [None, -50])
def test_a_race_finds_one_near_the_best(opponent):
    assert np.mean([race(seed, opponent) <= 10 for seed in range(50)]) >= 0.94


@pytest.mark.parametrize(
    ("gain", "opponent"), [(0, None), (80, None), (0, 0), (60, -300), (50, -700)]
)
def test_the_interval_covers_the_true_gain(gain, opponent):
    chance, covered = np.random.default_rng(0), []
    for _ in range(400):
        (tally := Gain("elo")).add(scores(chance, gain, 0, 1000, opponent))
        covered.append((estimate := tally.estimate()).low <= gain <= estimate.high)
    assert 0.93 <= np.mean(covered) <= (0.975 if opponent != -700 else 1)


def test_when_nothing_matters_the_winners_luck_is_not_quoted():
    space = Space([{"k": k} for k in range(20)], [])
    gains = [search(space, lambda point: 0, 4000, seed)[1] for seed in range(100)]
    assert sum(each.low > 0 for each in gains) <= 6


def test_profiles_tell_what_matters_and_an_edge():
    def strength(point):
        return 150 * point.place[0] - 600 * (point.place[1] - 0.6) ** 2

    space = Space([{}], UNIT[:3])
    found = search(space, strength, 20_000, 0)[2]
    edge, hill, idle = profiles(space, found.duels, found.best, 695)
    assert [(each.matters, each.at_edge) for each in (edge, hill, idle)] == [(1, 1), (1, 0), (0, 0)]
    assert hill.values[np.argmax(hill.strength)] == pytest.approx(0.6, abs=0.15)


# Its chance of a sound move is highest at care=7, style="b". It keeps a table that would go stale.
BOT = """
import random

TABLE = {}

def move(board, care=1, noise=0.5, style="a"):
    skill = TABLE.setdefault("skill", 1 - abs(care - 7) / 8 - 0.4 * (style != "b"))
    legal = board.get_move_list()
    if random.random() < skill:
        return min(legal, key=lambda column: abs(column - 3))
    return random.choice(legal)
"""
SPEC = "bot.py:move(care=between(0, 10), noise=between(0, 1), style=[a, b])"


def test_a_bot_is_tuned_alike_for_any_jobs_and_after_a_kill_and_then_extended(write, tmp_path):
    write("bot.py", BOT)
    command = "tune", "connect_four", SPEC, "--games", 3000, "--no-report"
    whole = playout_json(*command, "--jobs", 2, "--out", "whole")
    assert whole["parameters"]["style"] == "b" and abs(whole["parameters"]["care"] - 7) <= 1
    assert [type(each) for each in whole["parameters"].values()] == [int, float, str]
    assert parse_spec(whole["best"]).arguments == whole["parameters"]
    assert whole["gain_low"] > 100 and whole["start"] == 'bot.py:move(care=1, noise=0.5, style="a")'
    assert 2500 < whole["games"] == len(rows(tmp_path / "whole")) <= 3000

    process = start(*command, "--jobs", 1, "--out", "parts")
    wait_until(lambda: len(chunk_files(tmp_path / "parts")) > 30 or process.poll() is not None)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert playout_json(*command, "--jobs", 1, "--out", "parts") == whole
    assert rows(tmp_path / "parts").equals(first := rows(tmp_path / "whole"))

    more = tune("connect_four", SPEC, games=4000, out="whole", report=False)
    later = rows(tmp_path / "whole")
    assert later[: len(first)].equals(first) and more.games == len(later) <= 4000
    assert summarize(more)["games"].sum() == load(more).collect().height == more.games
    answers = [later.filter(matchup=k)["turns"][:50] for k in (2, 4)]
    assert not answers[0].equals(answers[1])
    for matchup in 1, 4:
        replayed = playout("replay", "whole", "--matchup", matchup, "--index", 151)
        assert "This matches the stored row" in replayed.stdout, replayed.stderr

    assert "tuned with another --seed" in refusal(*command, "--out", "whole", "--seed", 1)
    assert "holds a tuning" in refusal("run", "connect_four", "random", "--out", "whole")
    write("bot.py", BOT + "# changed")
    assert "or one of their files" in refusal(*command, "--out", "whole")


def test_games_that_would_repeat_get_openings(tmp_path):
    spec = "lookahead(max_depth=between(1, 5), deterministic=True)"
    done = playout("tune", "tic_tac_toe", spec, "--games", 1500, "--no-report", cwd=tmp_path)
    assert "so each now opens with random moves: tic_tac_toe(opening=2)" in done.stderr
    assert "whole numbers" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("'lookahead(max_depth=")


def test_a_start_that_was_not_searched_is_not_offered_as_the_best(tmp_path):
    spec = "mcts(simulations=[1, 30])"
    found = tune("tic_tac_toe", spec, games=1000, jobs=1, out=tmp_path / "t", report=False)
    assert found.parameters == {"simulations": 30} and found.gain_high < 0
    assert "lies outside what was searched" in str(found)


def test_defaults_that_cannot_be_searched_from_are_refused(write):
    write(
        "bot.py", "def move(board, k=0.0, style='a'): return board.get_move_list()[0] + int(0 / k)"
    )
    with pytest.raises(InputError, match="ended in a forfeit"):
        tune("connect_four", "bot.py:move(k=between(0, 5))", games=500, jobs=1)
    with pytest.raises(InputError, match="style is text"):
        tune("connect_four", "bot.py:move(k=1, style=between(0, 5))", games=500, jobs=1)


def test_a_game_that_cannot_vary_is_refused(write):
    game = """
    class Once:
        over = False
        def legal_moves(self): return [] if self.over else [0]
        def play(self, move): self.over = True
        def winner(self): return None
    """
    write("once.py", game)
    with pytest.raises(InputError, match="too few random openings"):
        tune("once.py", "mcts(exploration=between(0, 2))", games=500, jobs=1)


def test_a_solo_game_and_an_opponent_are_measured_as_compare_would(write):
    options = {"games": 4000, "jobs": 1, "report": False}
    solo = tune("hangman", "fixed(order=[zqxjkv, esiarn])", **options)
    exact = run("hangman", [solo.best, solo.start], exact=True, report=False).summary["score"]
    assert solo.metric == "wins" and solo.gain_low <= exact[0] - exact[1] <= solo.gain_high
    fixed = tune("tic_tac_toe", "mcts(simulations=[1, 2, 300])", against="tactical", **options)
    assert fixed.parameters == {"simulations": 300} and fixed.start == "mcts(simulations=100)"
    assert fixed.metric == "elo" and "against tactical" in fixed.sentence


def test_a_function_from_python_and_an_engines_options_are_tuned(write):
    def move(board, column=0):
        legal = board.get_move_list()
        return column if column in legal else legal[0]

    options = {"against": "random", "games": 4000, "jobs": 1, "report": False}
    assert tune("connect_four", move, parameters="column=[0, 3]", **options).parameters["column"]
    engine = """\
    #!/bin/sh
    option=${1#column=}
    echo ready
    while read -r game seat key ms bank increment count moves; do
        set -- $moves
        move=$1
        while [ "$count" -gt 0 ]; do
            [ "$1" = "${option:-0}" ] && move=$1
            shift; count=$((count - 1))
        done
        echo "$move"
    done
    """
    write("bot", engine).chmod(0o755)
    tuned = tune("connect_four", "./bot(column=between(0, 3))", **options)
    assert tuned.parameters["column"] >= 2 and tuned.start == "./bot" and tuned.gain > 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["tune", "connect_four", "mcts"], "nothing to tune"),
        (["tune", "connect_four", "mcts(exploration=[between(0, 1), 3])"], "either between()"),
        (["tune", "connect_four", "mcts(exploration=between(2, 1))"], "the lower end first"),
        (["tune", "connect_four", "mcts(exploration=between(0, 1, log=True))"], "above 0"),
        (["tune", "connect_four", "mcts(exploration=between(0, 500))"], "from 0 to 100"),
        (["tune", "connect_four", "mcts(simulations=[1, 2])", "--games", 50], "whole budget"),
        (["tune", "connect_four", "mcts(simulations=[1, 2])", "--metric", "points"], "no points"),
        (["tune", "hangman", "fixed(order=[a, b])", "--against", "random"], "a solo game"),
        (["tune", "hangman(lives=between(1, 5))", "fixed(order=[a, b])"], "only the strategy"),
        (["run", "connect_four", "mcts(exploration=between(0, 1))"], "only the strategy"),
    ],
)
def test_what_cannot_be_tuned_gets_one_line_and_leaves_nothing(arguments, words, tmp_path):
    assert words in refusal(*arguments, cwd=tmp_path) and not list(tmp_path.glob("results/*"))


COMPILED = """
from pathlib import Path
from numba import njit

with Path({log!r}).open("a") as log:
    print("loaded", file=log)

@njit
def nearest(legal, column):
    return legal[0] if legal[0] > column else legal[-1]

@njit
def lifted(position, column=0):
    legal = position.legal_moves()
    return column if column in legal else position.random_move(legal)

def plain(board, column=0):
    legal = board.get_move_list()
    return nearest((legal[0], legal[-1]), column)
"""


@pytest.mark.parametrize("name", ["lifted", "plain"])
def test_settings_of_one_bot_share_what_it_has_compiled(write, tmp_path, name):
    write("bot.py", COMPILED.format(log=str(tmp_path / "log")))
    spec = f"bot.py:{name}(column=range(-10, 7))"
    scores = run("connect_four", spec, against="random", games=40, jobs=1, report=False).summary[
        "score"
    ]
    assert len((tmp_path / "log").read_text().split()) <= 4 and scores.n_unique() > 1
