"""Ratings and differences of real runs."""

import numpy as np
import pytest
from commands import playout_json

from playout.bench import run


def test_a_run_has_the_ratings_and_differences_of_its_summary(tmp_path):
    players = ["tactical", "random", "mcts(simulations=12)"]
    result = run("tic_tac_toe", players, games=100, jobs=1, out=tmp_path, report=False)
    assert (len(result.ratings), len(result.differences)) == (3, 1)
    assert result.ratings.to_dicts() == playout_json("summary", tmp_path, "--ratings")
    assert result.differences.to_dicts() == playout_json("summary", tmp_path, "--differences")

    next(tmp_path.glob("games/**/*.parquet")).unlink()
    with pytest.warns(UserWarning, match="partial run"):
        assert result.ratings["games"].sum() < 600


def test_a_solo_run_has_no_ratings_and_its_few_words_point_to_exact(write):
    write("three.txt", "zzz\neat\ntea\n")
    players = ["frequency", "fixed(order='zbcdfgh')"]
    result = run("hangman(words=three.txt, lives=3)", players, games=10, jobs=1, report=False)
    assert result.ratings.is_empty() and "elo" in result.ratings.columns
    assert "--exact would settle it in 3 games each" in " ".join(str(result).split())


@pytest.mark.parametrize("ends", ["1.0, 1.09", "1.09, 1.0"])
def test_settings_that_play_alike_show_no_trend(tmp_path, ends):
    """With one run of luck for the first-named of all matchups, these would span 24 Elo."""
    sweep = f"mcts(simulations=12, exploration=linspace({ends}, 10))"
    result = run("tic_tac_toe", sweep, games=1000, seed=2, jobs=1, out=tmp_path, report=False)
    ratings = result.ratings
    assert len(ratings) == 10 and np.ptp(ratings["elo"].to_numpy()) < 3
    assert (ratings["elo_low"] <= 0).all() and (ratings["elo_high"] >= 0).all()
    assert "9 settings cannot be told from it" in str(result)


@pytest.mark.parametrize("report", [True, False])
def test_a_warning_is_shown_once_from_python(write, capsys, recwarn, report):
    write("first.py", "def move(board):\n    return board.get_move_list()[0]\n")
    result = run("connect_four", "first.py", games=200, jobs=1, report=report)
    assert result.summary["games"].to_list() == [200]
    assert result.differences.is_empty()
    shown = [*capsys.readouterr().err.splitlines(), *(str(each.message) for each in recwarn)]
    assert sum("distinct" in line for line in shown) == 1
