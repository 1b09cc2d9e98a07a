import re
import shutil

import polars as pl
import pytest
from commands import chunk_files, playout, rows

from playout.bench import run
from playout.bench.review.replay import replay
from playout.bench.review.telling_games import store_telling_games
from playout.kernels.errors import InputError
from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.telling_games import FILE_NAME, read_telling_games
from playout.reports.output.html import render_report


@pytest.fixture(scope="module")
def boards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay") / "my <run>"
    players = "tic_tac_toe(opening=1)", "random", "tactical", "--against", "random"
    options = "--games", 200, "--seed", 5, "--record", "moves", "--jobs", 1, "--no-report"
    assert playout("run", *players, *options, "--out", folder).returncode == 0
    return folder


@pytest.mark.parametrize("index", [0, 7, 199])
def test_a_replay_shows_the_stored_moves_in_the_right_seats(boards, index, capsys):
    assert replay(boards, index, 1) is None
    shown = capsys.readouterr().out
    row = rows(boards).filter(matchup=1, game_index=index).row(0, named=True)
    assert [int(cell) for cell in re.findall(r"(?:\)|opens): cell (\d)", shown)] == row["moves"]
    assert f"Move 2, {'random' if row['strategy_first'] else 'tactical'} (O)" in shown
    result = {1: "\ntactical .* beats", 0: "A draw", -1: "\nrandom .* beats"}[row["outcome"]]
    assert re.search(result, shown)
    assert shown.endswith("This matches the stored row.\n")


def test_without_a_matchup_it_takes_the_first_and_says_so(boards, capsys):
    replay(boards, 0)
    assert "the first of the run's 2 matchups" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((200,), "from 0 to 199"), ((0, 2), "no matchup 2"), ((0, 0, "gcg"), "no format 'gcg'")],
)
def test_what_the_run_lacks_is_refused(boards, arguments, message):
    with pytest.raises(InputError, match=message):
        replay(boards, *arguments)


def test_a_changed_row_is_a_mismatch(boards, tmp_path):
    folder = shutil.copytree(boards, tmp_path / "copy")
    path = chunk_files(folder)[0]
    changed = pl.read_parquet(path.read_bytes()).with_columns(pl.col("turns") + 1)
    changed.write_parquet(path)
    done = playout("replay", folder, "--index", 0)
    assert done.returncode == 1
    assert done.stderr.startswith("Mismatch: this game differs from the stored row: turns is")
    assert "matches" not in done.stdout


def test_an_exact_run_replays_the_word_at_that_index(tmp_path, capsys):
    (tmp_path / "words.txt").write_text("abc\nbed\ncab\n")
    game = f'hangman(words="{(tmp_path / "words.txt").as_posix()}")'
    done = playout("run", game, "alphabetical", "--exact", "--no-report", "--out", tmp_path / "run")
    assert done.returncode == 0, done.stderr
    (tmp_path / "words.txt").unlink()
    assert replay(tmp_path / "run", 1) is None
    assert "alphabetical wins in 5 moves. The word was bed." in capsys.readouterr().out


def test_words_replays_to_its_stored_points(tmp_path, capsys):
    run("words", ["frequency"], games=20, jobs=1, out=tmp_path / "run")
    assert replay(tmp_path / "run", 13) is None
    assert f"Points: {rows(tmp_path / 'run')['points'][13]}." in capsys.readouterr().out


def test_telling_games_never_fail_a_run_or_a_report(boards, tmp_path):
    folder = shutil.copytree(boards, tmp_path / "copy")
    (folder / FILE_NAME).write_text("{")
    assert 'class="viewer"' not in render_report(analyse(folder))
    for path in chunk_files(folder):
        path.write_bytes(b"damaged")
    store_telling_games(folder, 1)
    assert read_telling_games(folder) == []
