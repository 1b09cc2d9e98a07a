"""Loading users' bots, and keeping their faults their own."""

import json
import re
import shlex
from functools import partial

import polars as pl
import pytest
from commands import playout, refusal, rows

from playout.bench import run as run_with_report
from playout.kernels import InputError
from playout.reports import load

ALPHABETICAL = """
def guess(discovered, missed, lives):
    letter = next(c for c in "abcdefghijklmnopqrstuvwxyz" if c not in discovered + missed)
    discovered.clear(), missed.append("z")
    return letter
"""
pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeit|distinct|Left out)")


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, **options):
    return run_with_report(*arguments, **{"report": False, "jobs": 1} | options)


def test_both_hangman_shapes_win_the_known_count(write):
    write("lesson.py", ALPHABETICAL)
    write(
        "challenge.py",
        """
        class HangmanAPI:
            def __init__(self):
                self.full_dictionary, self.seen = ["x"], []

            def guess(self, word):
                assert word.endswith(" ") and len(self.seen) == len(self.guessed_letters)
                assert self.guessed_letters or self.current_dictionary == ["x"]
                self.current_dictionary = []
                self.seen.append(word)
                return chr(ord("A") + len(self.guessed_letters))
        """,
    )
    summary = run("hangman", ["lesson.py", "challenge.py"], exact=True, jobs=2).summary
    assert summary.select("wins", "forfeits").rows() == [(3049, 0)] * 2
    assert summary["seconds_per_move"].min() > 0


def test_a_letter_that_no_word_has_costs_a_life_and_is_no_forfeit(write):
    write("bot.py", ALPHABETICAL)
    write("words.txt", "cab\nfad\nzoo\n")
    games = load(run("hangman(words=words.txt)", "bot.py", exact=True)).collect().sort("word")
    assert games.select("outcome", "lives", "forfeit").rows() == [(1, 10, 0), (1, 7, 0), (-1, 0, 0)]


def test_instances_arguments_and_filled_in_parameters(write, tmp_path):
    write("first.txt", "e")
    write(
        "bots.py",
        """
        from pathlib import Path

        BESIDE = Path(__file__).with_name("first.txt")

        class Fresh:
            def __init__(self, words, order="abc"):
                self.letters = list(order + "zyxwvutsrqponmlkjihgfedcba")
                assert len(words) == 63_500
                words.clear()

            def guess(self, discovered, missed, lives):
                return self.letters.pop(0)

        class Kept(Fresh):
            built = 0

            def __init__(self, model):
                Kept.built += 1
                self.first = Path(model).read_text() + BESIDE.read_text()

            def new_game(self):
                assert Kept.built == 1
                self.letters = list(self.first + "zyxwvutsrqponmlkjihgfedcba")

        def function(words, discovered, missed, lives, letter="?"):
            return letter if "cat" in words else None
        """,
    )
    write("model.txt", "s")
    specs = (
        "bots.py:Fresh(order=[q, x])",
        "bots.py:Kept(model=model.txt)",
        "bots.py:function(letter=é)",
    )
    result = run("hangman(lives=3)", specs, games=20, record="moves")
    games = load(result).collect()
    assert games["forfeit"].to_list() == [0] * 80
    start = pl.col("moves").list.head(2).list.join("").unique()
    starts = games.group_by("matchup").agg(start=start).sort("matchup")["start"].to_list()
    assert starts == [["qz"], ["xz"], ["se"], [""]]
    assert result.summary["strategy.order"].to_list() == ["q", "x", None, None]


def test_a_folder_plays_with_each_bots_own_neighbours_and_lists_what_fails(write, tmp_path):
    for name, column in ("ann", 0), ("bo", 6):
        write(
            f"class/{name}/utils.py",
            f"def pick(moves):\n    return min(moves, key=lambda m: abs(m - {column}))",
        )
        write(
            f"class/{name}/bot.py",
            "def move(board):\n    import utils\n    print('thinking')\n"
            "    return utils.pick(board.get_move_list())",
        )
    write("class/cy.py", "def move(board:\n")
    write("class/di.py", "import os\nos._exit(1)")
    command = "run", "connect_four", "class", "--games", 2, "--record", "moves", "--out", "out"
    assert "class/cy.py failed to load at cy.py line 1" in refusal(*command)
    done = playout(*command, "--keep-going", "--format", "json")
    [row] = json.loads(done.stdout)
    assert (row["strategy"], row["opponent"]) == ("class/ann/bot.py:move", "class/bo/bot.py:move")
    assert rows(tmp_path / "out")["moves"].to_list() == [[0, 6] * 3 + [0], [6, 0] * 3 + [6]]
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "class/cy.py failed to load" in report and "class/di.py failed to load" in done.stderr

    write("class/ann/utils.py", "raise SystemExit")
    assert playout("replay", "out", "--index", 1).returncode == 0
    write("class/ann/utils.py", "pick = max")
    assert "has changed" in refusal(*command, "--keep-going")


def test_seeded_chance_gives_the_same_rows_for_any_jobs(write):
    write(
        "bots.py",
        """
        import random
        import numpy as np

        BIAS = random.random()

        def plain(board):
            moves = board.get_move_list()
            return random.choice(moves) if np.random.rand() < BIAS else moves[0]

        def move_batch(boards, legal):
            return (np.random.rand(*legal.shape) * legal).argmax(axis=1)
        """,
    )
    one, two, short = (
        rows(
            run(
                "connect_four",
                ["bots.py:plain", "bots.py:move_batch", "random"],
                games=games,
                jobs=jobs,
                record="moves",
            ).folder
        )
        for games, jobs in ((400, 1), (400, 3), (6, 1))
    )
    assert one.equals(two) and one["moves"].n_unique() > 1000 and not one["forfeit"].abs().sum()
    assert one.filter(one["game_index"] < 6).equals(short)


FAULTY = """
import os, time

def guess(discovered, missed, lives):
    if len(discovered) == 2:
        return "two letters"
    if len(discovered) == 3:
        return {}["mine"]
    if len(discovered) == 4:
        os._exit(1)
    while len(discovered) == 5:
        try:
            time.sleep(5)
        except Exception:
            pass
    while len(discovered) == 6:
        try:
            time.sleep(5)
        except BaseException:
            pass
    return "a"
"""


def test_each_fault_forfeits_its_own_game_and_is_shown_once(write, tmp_path):
    write("bot.py", FAULTY)
    write("words.txt", "a\nbb\nbc\nccc\nccd\ndddd\neeeee\nffffff\ngaggles\nz\n")
    options = "--exact", "--move-time", 0.5, "--out", "out", "--no-report", "--jobs", 1
    done = playout("run", "hangman(words=words.txt)", "bot.py", *options)
    assert done.returncode == 0, done.stderr
    assert rows(tmp_path / "out")["forfeit"].to_list() == [0, 1, 1, 2, 2, 2, 3, 3, 4, 0]
    assert done.stderr.count("KeyError: 'mine'") == 1 and 'bot.py", line 8' in done.stderr
    assert "It returned 'two letters'" in done.stderr and "time.sleep(5)" in done.stderr
    assert not re.search(r"bench.\w+\.py", done.stderr)
    replays = re.findall(r"To see it: playout (.*)", done.stderr)
    assert len(replays) == 4
    assert "KeyError" in playout(*shlex.split(replays[1])).stderr


def test_an_error_in_one_game_of_a_batch_forfeits_only_that_game(write):
    write(
        "bot.py",
        "def move_batch(boards, legal):\n    assert not boards[:, 0, 0].any()\n"
        "    return legal.argmax(1)",
    )
    games = rows(
        run("tic_tac_toe(opening=2)", ["bot.py", "random"], games=200, record="moves").folder
    )
    for row in games.filter(games["strategy_first"]).iter_rows(named=True):
        assert (row["turns"] == 2 and row["forfeit"] == 2) == (0 in row["moves"][:2])


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("missing.py", "no file missing.py"),
        ("bot.py:gues", "did you mean guess"),
        ("bot.py:guess(depth=1)", "Unknown .* parameter 'depth'"),
        ("other.py", "Player.move did not pass its trial .it returned None"),
        ("asks.py", r"no hangman bot: write one of .*guess\(discovered"),
    ],
)
def test_a_bot_that_cannot_play_gets_one_line(write, tmp_path, spec, cause):
    write("bot.py", ALPHABETICAL)
    write("other.py", "class Player:\n    def move(self, board): ...")
    write("asks.py", "name = input()")
    with pytest.raises(InputError, match=cause):
        run("hangman", spec)
    assert not (tmp_path / "results").exists()


def test_classes_and_functions_from_python_play_on_all_cores_and_show_as_a_table():
    def guess(discovered, missed, lives, order="abcdefghijklmnopqrstuvwxyz"):
        return next(c for c in order if c not in discovered + missed)

    class Reverse:
        def __init__(self):
            self.letters = list("abcdefghijklmnopqrstuvwxyz")

        def guess(self, discovered, missed, lives):
            return self.letters.pop()

    backwards = partial(guess, order="zyxwvutsrqponmlkjihgfedcba")
    bots = {
        "<b>": guess,
        "class": Reverse,
        "instance": Reverse(),
        "partial": backwards,
        "a": "alphabetical",
        "r": "reverse",
    }
    result = run("hangman", bots, games=3000, jobs=2)
    wins = result.summary["wins"].to_list()
    assert wins == [wins[4], *[wins[5]] * 3, *wins[4:]] and wins[4] > wins[5] > 0
    assert "<table>" in result._repr_html_() and "&lt;b&gt;" in result._repr_html_()


@pytest.mark.parametrize(
    ("game", "body"),
    [
        ("connect_four(columns=5, rows=4, opening=3)", "move(board): free = board.get_move_list()"),
        (
            "tic_tac_toe(opening=1)",
            "choose_action(state): free = [c for c in range(9) if state['board'][c] == '-']",
        ),
    ],
)
def test_two_plain_bots_play_the_games_that_they_would_beside_a_kernel(write, game, body):
    """`first` is each shape's lowest legal move: as a plain bot, and on whole batches."""
    head, _, free = body.partition(": ")
    write(
        "bots.py",
        f"""
        import random

        class First:
            def {head.replace("(", "(self, ")}:
                {free}
                return free[0]

        def move_batch(boards, legal):
            return legal.argmax(axis=1)

        def {head}:
            {free}
            slip = random.random()
            return 1 // 0 if slip < 0.02 else 99 if slip < 0.04 else random.choice(free)
        """,
    )
    mine, others = f"bots.py:{head.partition('(')[0]}", ["bots.py:First", "bots.py:move_batch"]
    result = run(game, others, against=mine, games=256, jobs=1, record="moves", report=False)
    through, in_step = rows(result.folder).partition_by("matchup", include_key=False)
    assert through.equals(in_step)
    assert set(through["forfeit"]) == {0, -1, -2} and through["outcome"].n_unique() > 1


def test_another_games_bot_is_not_taken_for_a_nameless_one(write):
    write("bot.py", "def choose(moves, state):\n    return max(moves, key=lambda m: m.score)")
    with pytest.raises(InputError, match="did not pass its trial"):
        run("connect_four", "bot.py")
