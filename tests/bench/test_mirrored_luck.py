"""Between settings of one strategy, each seat has the same luck in both games of a pair."""

import json

import pytest
from bot_files import run
from commands import chunk_files, playout, rows

PLAIN = """
import random
def move(board, unused=0):
    return random.choice(board.get_move_list())
"""
KAGGLE = """
import numpy as np
def agent(obs, config, unused=0):
    return int(np.random.choice([c for c in range(config.columns) if not obs.board[c]]))
"""


def same_pairs(folder):
    moves = rows(folder)["moves"].to_list()
    return sum(first == second for first, second in zip(moves[::2], moves[1::2], strict=True))


@pytest.mark.parametrize(
    "spec",
    [
        "mcts(simulations=5, exploration=[1.0, 1.0000001])",
        "plain.py:move(unused=[1, 2])",
        "kaggle.py:agent(unused=[1, 2])",
    ],
)
def test_settings_that_choose_alike_play_each_pair_alike(write, spec):
    write("plain.py", PLAIN)
    write("kaggle.py", KAGGLE)
    folder = run("connect_four", spec, games=60, record="moves").folder
    assert same_pairs(folder) == 30 == rows(folder)["board_id"].n_unique()
    assert "matches the stored row" in playout("replay", folder, "--index", 7).stdout


@pytest.mark.parametrize("players", [["random"], ["mcts(simulations=5)"], ["plain.py", "twin.py"]])
def test_self_play_and_other_strategies_are_not_mirrored(write, players):
    write("plain.py", PLAIN)
    write("twin.py", PLAIN)
    assert same_pairs(run("connect_four", players, games=60, record="moves").folder) == 0


def test_a_folder_keeps_the_luck_that_it_began_with(write):
    def play(games):
        spec = "mcts(simulations=5, exploration=[1.0, 1.0000001])"
        return run("connect_four", spec, games=games, record="moves", out="out").folder

    path = play(2) / "manifest.json"
    manifest = json.loads(path.read_text())
    del manifest["matchups"][0]["mirrored"]  # as in format 1
    path.write_text(json.dumps(manifest))
    for chunk in chunk_files(path.parent):
        chunk.unlink()
    assert same_pairs(play(60)) == 0
