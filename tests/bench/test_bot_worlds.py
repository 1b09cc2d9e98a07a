"""Nothing that a bot does by accident reaches its opponent or a later game."""

import json
import os
import random
import subprocess
import sys
from functools import partial

import numba
import polars as pl
import pytest
from commands import playout, rows

from playout.bench import run as run_with_report

pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeit|distinct|Left out)")
ORDER = "esiarntolcdugpmhbyfvkwxqzj"
IN_ORDER = """
def guess(discovered, missed, lives):
    return next(c for c in ORDER if c not in discovered + missed)
"""


def run(*arguments, **options):
    return run_with_report(*arguments, **{"report": False, "jobs": 1} | options)


def by_matchup(result):
    return rows(result.folder).partition_by("matchup", include_key=False)


def test_what_one_bot_draws_or_seeds_does_not_reach_the_other(write):
    write(
        "meddler.py",
        """
        import random
        import numpy as np

        def move(board, how=""):
            if how == "seeds":
                random.seed(7), np.random.seed(7)
            if how:
                random.gauss(0, 1), np.random.randn(), random.random()
            return board.get_move_list()[0]
        """,
    )
    write(
        "plain.py",
        """
        from random import choice, gauss
        import numpy as np

        def move(board):
            moves = board.get_move_list()
            return choice(moves) if np.random.randn() > gauss(0, 1) else np.random.choice(moves)
        """,
    )
    specs = 'meddler.py:move(how=["", seeds, draws])'
    still, *others = by_matchup(
        run("connect_four", specs, against="plain.py", games=60, record="moves")
    )
    assert all(each.equals(still) for each in others) and still["moves"].n_unique() > 50


def test_a_bot_alone_draws_the_stream_that_it_always_did_and_two_do_not_mirror(write):
    write("bot.py", "import random\ndef move(b):\n    return random.choice(b.get_move_list())")
    result = run(
        "connect_four", "bot.py", against=["random", "bot.py"], games=60, seed=3, record="moves"
    )
    alone, itself = by_matchup(result)
    for games in alone, itself:
        first = games.filter("strategy_first")["moves"].list.first().to_list()
        assert first == [random.Random(3 << 64 | k).choice(range(7)) for k in range(0, 60, 2)]
    assert (
        itself.select((pl.col("moves").list.get(0) == pl.col("moves").list.get(1)).sum()).item()
        < 20
    )


def test_each_bot_reads_its_own_files_from_any_folder(write, tmp_path):
    write("one/bot.py", f"ORDER = open('order.txt').read()\n{IN_ORDER}")
    write("one/order.txt", ORDER)
    write(
        "two/bot.py",
        f"import os\nos.stat('order.txt')\nORDER = open('order.txt').read()\n{IN_ORDER}",
    )
    write("two/order.txt", "abcdefghijklmnopqrstuvwxyz")
    write("computed/bot.py", f"ORDER = open('part%d' % 1).read()\n{IN_ORDER}")
    write("computed/part1", ORDER)
    write(
        "users/bot.py",
        f"import os\nos.stat('mine.txt')\nORDER = open('mine.txt').read()\n{IN_ORDER}",
    )
    write("one/mine.txt", ORDER)
    write("moves/bot.py", f"import os\nos.chdir('/')\nORDER = {ORDER!r}\n{IN_ORDER}")
    specs = [f"../{name}/bot.py" for name in ("moves", "one", "two", "computed", "users")]
    done = playout(
        "run",
        "hangman",
        *specs,
        "--exact",
        "--out",
        "../out",
        "--no-report",
        "--format",
        "json",
        cwd="one",
    )
    assert [row["wins"] for row in json.loads(done.stdout)] == [
        29_750,
        29_750,
        3049,
        29_750,
        29_750,
    ]
    (tmp_path / "two/order.txt").unlink()
    (tmp_path / "computed/part1").unlink()
    for matchup in 2, 3:
        assert playout("replay", "out", "--index", 5, "--matchup", matchup).returncode == 0


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script's run bit")
def test_programs_run_and_logs_do_not_stop_a_run_from_resuming(write, tmp_path):
    write("bots/engine", "#!/bin/sh\necho 0").chmod(0o755)
    write(
        "bots/bot.py",
        """
        import subprocess
        from pathlib import Path

        LOG = Path(__file__).with_name("log.txt")

        def move(board, program="./engine"):
            with open("moves.txt", "a") as one, LOG.open("a") as other:
                print(len(board.moves), file=one), print(len(board.moves), file=other)
            return board.get_move_list()[int(subprocess.check_output([program]))]
        """,
    )
    specs = "bots/bot.py", "bots/bot.py:move(program=bots/engine)"
    for games in 2, 4:
        summary = run("connect_four", specs, against="random", games=games, out="out").summary
        assert summary.select("games", "forfeits").rows() == [(games, 0)] * 2
    (tmp_path / "bots/engine").unlink()
    assert playout("replay", "out", "--index", 1).returncode == 0


@pytest.mark.parametrize("change", ["self.left -= {word}", "self.by_length[3][0] = word"])
def test_a_large_attribute_that_a_game_changes_is_new_in_the_next(write, change):
    write(
        "bot.py",
        f"""
        from collections import defaultdict

        class Solver:
            def __init__(self, words):
                self.left, self.by_length, self.seen = set(words), defaultdict(list), [[]]
                for word in words:
                    self.by_length[len(word)].append(word)
                self.first = self.by_length[3][0]

            def guess(self, pattern):
                if not self.guessed_letters:
                    assert len(self.left) == 63_500 and self.by_length[3][0] == self.first
                    assert self.seen == [[]] and 99 not in self.by_length
                    word = "zoo"
                    {change}
                    self.seen[0].append(self.by_length[99])
                return {ORDER!r}[len(self.guessed_letters)]
        """,
    )
    assert run("hangman", "bot.py", games=20).summary["forfeits"].to_list() == [0]


KAGGLE = {
    "counts": """
        TURN = 0
        def agent(observation, configuration):
            global TURN
            TURN += 1
            return free(observation)[TURN % 3 - 1]""",
    "slow_to_load": """
        import time
        time.sleep(0.02)
        def agent(observation, configuration, seen=[]):
            seen += [0] * (observation.step > 9)
            return free(observation)[-(len(seen) % 2)]""",
    "last_function": """
        def my_agent(obs, config):
            return free(obs)[0]
        def stacker(obs, config):
            return 3 if obs.board[3] == 0 else my_agent(obs, config)""",
    "last_assignment": """
        class Stepper:
            def __init__(self, step):
                self.step, self.place = step, 0
            def __call__(self, obs, config):
                self.place += self.step
                return free(obs)[self.place % len(free(obs))]
        agent = Stepper(2)""",
}


def test_kaggle_files_play_the_games_that_they_do_on_kaggle(write):
    environments = pytest.importorskip("kaggle_environments")
    free = "\n        def free(obs): return [c for c in range(7) if not obs.board[c]] * 2"
    paths = [str(write(f"{name}.py", free + code)) for name, code in KAGGLE.items()]
    result = run("connect_four", paths, against=paths[0], games=6, record="moves")
    for path, games in zip(paths, by_matchup(result), strict=True):
        for index, ours in enumerate(games["moves"].to_list()):
            steps = environments.make("connectx").run([path, paths[0]][:: -1 if index % 2 else 1])
            assert ours == [step[k % 2]["action"] for k, step in enumerate(steps[1:])]


def test_independent_kaggle_agents_all_play_and_numpy_answers_get_a_warning(write, capsys):
    write(
        "bots.py",
        """
        import numpy as np
        def left(obs, config): return obs.board.index(0)
        def right(obs, config): return 6 - np.argmax(np.array(obs.board[6::-1]) == 0)
        """,
    )
    summary = run("connect_four", "bots.py", against="random", games=2).summary
    assert summary["strategy"].to_list() == ["bots.py:left", "bots.py:right"]
    assert capsys.readouterr().err.count("returns a NumPy integer, which Kaggle rejects") == 1


@pytest.mark.parametrize("restart", ["restart(self, state=None)", "restart_at(self, state)"])
def test_an_open_spiel_bot_is_restarted_as_its_referees_do(write, restart):
    pytest.importorskip("pyspiel")
    write(
        "bot.py",
        f"""
        import pyspiel

        class Tracker(pyspiel.Bot):
            def __init__(self, game):
                pyspiel.Bot.__init__(self)
                self.game = game
            def {restart}:
                self.state = self.game.new_initial_state()
            def inform_action(self, state, player, action):
                self.state.apply_action(action)
            def step(self, state):
                assert self.state.history() == state.history()
                self.state.apply_action(state.legal_actions()[0])
                return self.state.history()[-1]

        def make_bot(game, player):
            return Tracker(game)
        """,
    )
    specs = "bot.py", "bot.py:Tracker"
    made, built = by_matchup(run("connect_four(opening=2)", specs, against="random", games=6))
    assert made.equals(built) and not made["forfeit"].abs().sum()


@pytest.mark.parametrize("game", ["connect_four", "tic_tac_toe"])
def test_a_pettingzoo_policy_is_given_what_its_environment_shows(write, game):
    pytest.importorskip("pettingzoo.classic.connect_four_v3")
    write(
        "bot.py",
        """
        class Agent:
            def __init__(self, env, player_name=None):
                self.env, self.name = env, player_name
            def choose_action(self, observation):
                theirs = self.env.last()[0]
                assert self.env.agent_selection == self.name and theirs.keys() == observation.keys()
                for key, value in theirs.items():
                    assert repr(value) == repr(observation[key])
                return self.env.action_space(self.name).sample(observation["action_mask"])
        """,
    )
    one, two = (
        rows(run(game, "bot.py", against="random", games=20, record="moves", jobs=jobs).folder)
        for jobs in (1, 2)
    )
    assert one.equals(two) and not one["forfeit"].abs().sum() and one["moves"].n_unique() > 15


def test_a_partial_of_a_compiled_function_plays_compiled(write, tmp_path):
    @numba.njit
    def column(position, k):
        return k

    result = run("connect_four", partial(column, k=2), against="random", games=2, record="moves")
    assert rows(result.folder)["moves"][0].to_list()[:3:2] == [2, 2]
    assert '"shape": "njit"' in (result.folder / "manifest.json").read_text()


def test_a_file_named_like_one_of_pythons_own_does_not_reach_playout(write):
    bot = "import os\ndef move(board):\n    assert 'PYTHONSAFEPATH' not in os.environ\n"
    write("random.py", bot + "    return board.get_move_list()[0]")
    words = "run connect_four random.py --against random --games 4 --format json --no-report"
    command = [sys.executable, "-P", "-m", "playout.bench", *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)[0]["forfeits"] == 0 and "Traceback" not in done.stderr
