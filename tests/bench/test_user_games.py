import pickle
import runpy
import shutil
from functools import reduce
from operator import xor
from pathlib import Path

import pytest
from commands import playout, playout_json, rows

from playout.bench.planning.bot_finder import make_strategy
from playout.bench.planning.catalog import make_game
from playout.bench.planning.plan import describe
from playout.bench.planning.restoring import restore_game
from playout.bench.playing.referee import Referee
from playout.kernels import InputError
from playout.kernels.game import WON, Deals
from playout.kernels.spec import parse_spec
from playout.strategies.bots.shape import Bot
from playout.strategies.player import Player
from playout.strategies.shapes.lifted import SHAPES

NIM = Path(__file__).resolve().parents[2] / "examples/nim.py"


@pytest.mark.parametrize("arguments", ["heaps=3", "heaps=5, stones=60"])
def test_perfect_wins_exactly_the_games_that_the_nim_sum_says(arguments):
    game = pickle.loads(pickle.dumps(make_game(parse_spec(f"{NIM}:Nim({arguments})"))))
    perfect = runpy.run_path(str(NIM))["perfect"]
    seat = Player(SHAPES[-1].policy(game, Bot(perfect, perfect, {})))
    deals = Deals(1, 0, 2000)
    winnable = [reduce(xor, heaps) != 0 for heaps in game.start(deals).view().states.tolist()]
    assert 0 < sum(winnable) < deals.count
    status = Referee(game, [seat, seat]).play(deals).columns["status"]
    assert (status == WON).tolist() == winnable


@pytest.mark.parametrize("text", [f"{NIM}(heaps=4)", "hangman(lives=3)", "tic_tac_toe"])
def test_a_game_is_restored_from_a_runs_copies(tmp_path, text):
    game = make_game(spec := parse_spec(text))
    entry = describe(game, spec)
    copies = {name: tmp_path / stored for name, stored in entry.inputs.items()}
    for name, copy in copies.items():
        copy.parent.mkdir(parents=True)
        shutil.copy(game.files()[name], copy)
    assert restore_game(entry, tmp_path) == game.with_files(copies)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("class Nim(Rules):", "class Nim(Rules)", "line 8 .SyntaxError"),
        ("from numba import njit", "", "NameError"),
        ("class Nim(Rules)", "class Nim", "has no game"),
        ("def apply", "def play", "needs an @njit method apply"),
        ("return self.heaps * self.stones", "return 0", "move_count must be"),
        ("chance.random(", "chance.roll(", "line 26: start does not compile"),
        ("range(self.heaps)", "range(self.heaps + 1)", "start failed in play .IndexError"),
    ],
)
def test_a_broken_game_gets_one_line(tmp_path, old, new, words):
    (tmp_path / "game.py").write_text(NIM.read_text().replace(old, new))
    with pytest.raises(InputError, match=words) as refused:
        game = make_game(parse_spec("game.py", tmp_path))
        seat = Player(make_strategy(game, parse_spec("random")).policy(game))
        Referee(game, [seat, seat]).play(Deals(0, 0, 2))
    assert "\n" not in str(refused.value)


def test_list_shows_a_files_game():
    listed = playout("list", NIM).stdout
    assert "Nim(heaps=3, stones=7)" in listed and "random" in listed


def test_a_plain_bot_plays_a_swept_game_and_the_run_resumes(tmp_path):
    shutil.copy(NIM, tmp_path)
    (tmp_path / "bot.py").write_text("def move(state, legal, game):\n    return legal[0]\n")
    command = "run", "nim.py:Nim(heaps=[1, 2])", "bot.py", "--out", "run", "--record", "moves"
    for count, options in (20, ["--jobs", 2, "--no-report"]), (40, ["--jobs", 1]):
        summary = playout_json(*command, *options, "--games", count, cwd=tmp_path)
        assert [(row["games"], row["forfeits"]) for row in summary] == [(count, 0)] * 2
    # It empties the first heap that has stones, so the first player wins one heap and loses two.
    assert [row["first_player_wins"] for row in summary] == [40, 0]
    assert rows(tmp_path / "run")["moves"].to_list() == [[0]] * 40 + [[0, 7]] * 40
