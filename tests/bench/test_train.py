import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commands import playout, playout_json, refusal, start, wait_until

from playout.bench.training import learner as trainer
from playout.bench.training import train
from playout.kernels.errors import InputError
from playout.reports.output.learning_curve import Evaluation

BOT = 'learner(database="bot.sqlite")'


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sql(statement, path="bot.sqlite"):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        return connection.execute(statement).fetchall()


def games_in_the_records():
    """Each game of tic-tac-toe passes one position with a lone X."""
    ids = ", ".join(f"'{3**cell}'" for cell in range(9))
    return sql(f"SELECT sum(wins + draws + losses) FROM positions WHERE board_id IN ({ids})")[0][0]


def curve():
    rows = sql("SELECT * FROM evaluations WHERE opponent = 'random' ORDER BY rowid")
    return [Evaluation(row[1], row[2], 0, row[3:]).score for row in rows]


@pytest.mark.parametrize("against", [None, "random", "tactical"])
def test_it_improves_and_does_not_learn_from_its_evaluations(against):
    train("tic_tac_toe", BOT, games=9_999, against=against)
    assert curve()[0].value == pytest.approx(0.5, abs=0.02)  # over four standard errors
    assert curve()[-1].low > 0.75
    assert games_in_the_records() == 10_000


def test_a_run_agrees_with_the_curve_and_leaves_the_file_alone():
    train("tic_tac_toe", BOT, games=2_000, against="random")
    before = Path("bot.sqlite").read_bytes()
    [result] = playout_json("run", "tic_tac_toe", BOT, "random", "--games", "100k", "--no-report")
    assert result["score"] == pytest.approx(curve()[-1].value, abs=0.015)
    assert Path("bot.sqlite").read_bytes() == before


def test_training_again_adds_fresh_games_and_the_report_shows_both():
    train("connect_four", BOT, games=2, against="random")
    [(first,)] = sql("SELECT count(*) FROM positions")
    trained = train("connect_four", BOT, games=2, against="random")
    assert sql("SELECT count(*) FROM positions")[0][0] > first
    assert sql("SELECT training, games FROM trainings") == [(1, 2), (2, 2)]
    page = trained.report.read_text(encoding="utf-8")
    assert "from 4 games" in page and "<svg" in page


def test_the_records_depend_on_the_seed_and_not_on_when_they_were_saved(monkeypatch):
    def records(name, seed):
        train("tic_tac_toe", f'learner(database="{name}")', games=600, seed=seed)
        return sql("SELECT * FROM positions", name)

    whole, other = records("a", 1), records("b", 2)
    monkeypatch.setattr(trainer, "_CHUNK_GAMES", 100)
    assert records("c", 1) == whole != other


def test_a_second_training_is_refused_and_a_kill_leaves_a_whole_file():
    process = start("train", "tic_tac_toe", BOT, "--games", "1e11")
    try:
        wait_until(lambda: Path("bot.sqlite").exists() and sql("SELECT * FROM trainings"))
        with pytest.raises(InputError, match="Another training"):
            train("tic_tac_toe", BOT, games=2)
    finally:
        process.kill()
        process.communicate()
    assert sql("PRAGMA integrity_check") == [("ok",)]
    [(saved,)] = sql("SELECT games FROM trainings")
    train("tic_tac_toe", BOT, games=10)
    assert games_in_the_records() == saved + 10


def test_a_full_disk_gets_one_line_and_loses_nothing_saved(monkeypatch):
    train("tic_tac_toe", BOT, games=2)
    before, write = Path("bot.sqlite").read_bytes(), trainer.write_records

    def write_with_no_room(connection, rows):
        connection.execute("PRAGMA max_page_count = 1")
        write(connection, rows)

    monkeypatch.setattr(trainer, "write_records", write_with_no_room)
    with pytest.raises(InputError, match="disk is full"):
        train("tic_tac_toe", BOT, games=2_000)
    assert Path("bot.sqlite").read_bytes() == before
    assert not list(Path().glob(".*.saving"))


def test_a_file_name_stays_text():
    trained = train("tic_tac_toe", 'learner(database="<b>?#%41 é.sqlite")', games=2)
    assert Path("<b>?#%41 é.sqlite").exists()
    assert "<b>" not in trained.report.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("game", "strategy", "against", "words"),
    [
        ("tic_tac_toe", "learner", None, "needs a file"),
        ("tic_tac_toe", "tactical", None, "does not learn: train learner"),
        ("hangman", "frequency", None, "no hangman strategy"),
        ("tic_tac_toe", 'learner(database="notes.txt")', None, "not a learner's database"),
        ("tic_tac_toe", 'learner(database="no/bot.sqlite")', None, "no folder"),
        ("tic_tac_toe", 'learner(database=".")', None, "not a plain file"),
        ("tic_tac_toe", BOT, 'learner(database="absent.sqlite")', "no file"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(game, strategy, against, words):
    Path("notes.txt").write_text("These are my notes. " * 20)
    with pytest.raises(InputError, match=words):
        train(game, strategy, games=2, against=against)
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]
    assert Path("notes.txt").read_text() == "These are my notes. " * 20


def test_another_boards_database_is_refused():
    train("tic_tac_toe", BOT, games=2)
    assert "made for tic_tac_toe" in refusal("train", "connect_four", BOT, "--games", 2)
    assert "made for tic_tac_toe" in refusal("run", "connect_four", BOT, "random")


def test_a_bot_that_hangs_times_out_in_training_as_in_a_run(tmp_path):
    (tmp_path / "bot.py").write_text("import time\ndef move(board):\n    return time.sleep(1000)\n")
    options = "--games", 100, "--against", "bot.py", "--move-time", 0.1
    done = playout("train", "connect_four", "learner(database=a.sqlite)", *options, cwd=tmp_path)
    assert done.returncode == 2 and "by running out of time" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("Error: bot.py:move cannot go on")


def test_the_learner_trains_against_a_plain_bot(tmp_path):
    (tmp_path / "bot.py").write_text(
        "def choose_action(state):\n    return state['board'].index('-')"
    )
    options = "--games", 400, "--against", "bot.py"
    done = playout("train", "tic_tac_toe", "learner(database=a.sqlite)", *options, cwd=tmp_path)
    assert float(re.search(r"Against bot.py it scores ([\d.]+)%", done.stdout)[1]) > 95
