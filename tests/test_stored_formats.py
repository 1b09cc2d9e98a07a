"""What earlier releases stored still opens, and can be carried on. See formats/README.md."""

import json
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from playout.bench.cli import playout
from playout.reports import load, summarize
from playout.reports.folder.manifest import read_manifest
from playout.reports.folder.telling_games import read_telling_games

SAMPLES = Path(__file__).parent / "formats"
HANGMAN = "'hangman(words=fruit.txt, lives=4)'"


@pytest.fixture
def expected(tmp_path, monkeypatch):
    """Moves into a copy of the samples, and gives their stored values."""
    monkeypatch.chdir(shutil.copytree(SAMPLES / "1", tmp_path / "1"))
    return json.loads(Path("expected.json").read_text())


@pytest.fixture
def expected_2(tmp_path, monkeypatch):
    """The same, for format 2."""
    monkeypatch.chdir(shutil.copytree(SAMPLES / "2", tmp_path / "2"))
    return json.loads(Path("expected.json").read_text())


def command(line):
    """In this process, so that Numba and each kernel load once for all the tests."""
    done = CliRunner().invoke(playout, shlex.split(line), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def play(line):
    command(f"run {line} --jobs 1 --no-report")


def assert_holds(folder, games):
    """The folder has these games, and perhaps later ones."""
    stored = load(folder).collect().sort("matchup", "game_index").select(list(games))
    wanted = pl.DataFrame(games).select("matchup", "game_index")
    stored = stored.join(wanted, on=wanted.columns, how="semi", maintain_order="left")
    assert stored.to_dict(as_series=False) == games


def chunks(folder):
    return {path: path.read_bytes() for path in Path(folder).glob("games/**/*.parquet")}


@pytest.mark.parametrize("folder", ["run", "moves"])
def test_a_run_folder_gives_its_summary_and_games(expected, folder):
    summary = json.loads(command(f"summary {folder} --format json"))
    for row, stored in zip(summary, expected[folder]["summary"], strict=True):
        assert {key: row.get(key) for key in stored} == pytest.approx(stored)
    assert_holds(folder, expected[folder]["games"])


def test_a_run_folder_gives_its_report(expected):
    command("report run")
    page = Path("run/report.html").read_text(encoding="utf-8")
    for text in "middle.py", "301 Elo", "Blunder rate", "Hardest words", "The word was peach":
        assert text in page


def test_format_1_of_the_telling_games_shows_each_as_one_frame(expected):
    win, _, word, _ = read_telling_games(Path("run"))
    assert (win.title, win.moves) == ("A quick win for tactical", ())
    [board] = win.film.frame(0)
    assert "".join(cell.text or "." for cell in board.cells) == "OO....XXX"
    assert (board.columns, board.cells[6].style) == (3, "first last")
    assert word.film.frame(0)[0].cells[0].text == "j a z z"


def test_format_2_of_the_telling_games_gives_every_frame(expected):
    shutil.copy(SAMPLES / "telling_games_2.json", "run/telling_games.json")
    word, board = read_telling_games(Path("run"))
    assert [move.said for move in word.moves] == list("iblth")
    assert word.film.frame(len(word.moves))[-1].cells[0].text == "0 of 4"
    [grid] = board.film.frame(board.thrown)
    assert "".join(cell.text or "." for cell in grid.cells) == "O...O.✓XX"
    command("report run")
    page = Path("run/report.html").read_text(encoding="utf-8")
    assert word.result in page and board.verdict in page


@pytest.mark.parametrize("folder", ["run", "moves"])
def test_each_matchup_replays_from_the_folders_own_copies(expected, folder):
    Path("fruit.txt").unlink()
    Path("middle.py").unlink()
    for row in expected[folder]["summary"]:
        shown = command(f"replay {folder} --index 7 --matchup {row['matchup']}")
        assert "matches the stored row" in shown


def test_a_run_is_extended_and_keeps_its_chunks(expected):
    before = chunks("run")
    play(f"{HANGMAN} random candidates --games 50 --seed 3 --out run")
    play("tic_tac_toe middle.py tactical --against random --games 30 --seed 3 --judge --out run")
    assert before.items() < chunks("run").items()
    assert sorted(summarize("run")["games"]) == [30, 30, 50, 50]
    assert_holds("run", expected["run"]["games"])


def test_a_format_1_bot_has_a_roster_row(expected):
    [row] = json.loads(command("summary run --roster --format json"))
    assert (row["entry"], row["status"], row["score"]) == ("middle.py", "played", 0.3)


def test_a_bot_keeps_its_old_reading_until_its_matchup_is_extended(expected):
    def shapes(games):
        play(f"tic_tac_toe middle.py --against random --games {games} --seed 3 --out run")
        return read_manifest(Path("run")).matchups[0].strategy.shape

    assert shapes(20) is None
    assert shapes(22) is not None


def test_a_class_gives_its_tables_games_and_report(expected_2):
    for arguments, rows in expected_2["summaries"].items():
        summary = json.loads(command(f"summary {arguments} --format json"))
        for row, stored in zip(summary, rows, strict=True):
            assert {key: row.get(key) for key in stored} == pytest.approx(stored)
    assert_holds("run", expected_2["games"])
    command("report run")
    page = Path("run/report.html").read_text(encoding="utf-8")
    for text in "ann takes the middle", "ZeroDivisionError", "never played", 'id="entry-flo"':
        assert text in page


@pytest.mark.parametrize("folder", ["run", "run/replaced/1"])
def test_a_class_and_its_replaced_games_replay_from_their_copies(expected_2, folder):
    shutil.rmtree("class")
    rows = expected_2["summaries"][folder]
    number = next(row["matchup"] for row in rows if "bo.py" in row["strategy"])
    assert "matches the stored row" in command(f"replay {folder} --index 7 --matchup {number}")


def test_a_class_is_extended_and_its_retired_bot_stays_retired(expected_2):
    before = chunks("run")
    play("tic_tac_toe class --against random --games 30 --seed 3 --keep-going --out run")
    assert before.items() < chunks("run").items()
    roster = json.loads(command("summary run --roster --format json"))
    stored = expected_2["summaries"]["run --roster"]
    assert {row["entry"]: (row["status"], row["games"]) for row in roster} == {
        row["entry"]: (row["status"], 30 if row["status"] == "played" else row["games"])
        for row in stored
    }


def test_a_run_is_extended_by_other_paths(expected):
    options = "--games 50 --seed 3 --out run"
    play(f"{HANGMAN.replace('fruit', '../1/fruit')} random candidates {options}")
    play(f"tic_tac_toe ../1/middle.py tactical --against random {options}")
    assert summarize("run")["games"].to_list() == [50] * 4
    assert_holds("run", {key: expected["run"]["games"][key] for key in ("matchup", "game_index")})


def test_lost_chunks_are_played_again_move_for_move(expected):
    for path in chunks("moves"):
        path.unlink()
    play("tic_tac_toe tactical random --games 10 --record moves --seed 3 --out moves")
    play(f"{HANGMAN} random --games 10 --record moves --seed 3 --out moves")
    assert_holds("moves", expected["moves"]["games"])


def test_a_learner_plays_and_trains_on(expected):
    def query(sql):
        with closing(sqlite3.connect("learner.sqlite")) as database:
            return database.execute(sql).fetchall()

    learner = "tic_tac_toe 'learner(database=learner.sqlite)' --against random"
    play(f"{learner} --games 200 --out played")
    assert list(summarize("played").select("wins", "draws", "losses").row(0)) == expected["learner"]

    counts = "SELECT board_id, wins + draws + losses FROM positions"
    before = dict(query(counts))
    assert len(before) == 705
    command(f"train {learner} --games 20")
    after = dict(query(counts))
    assert all(after[board] >= games for board, games in before.items()) and after != before
    assert query("SELECT games FROM trainings ORDER BY training") == [(200,), (20,)]


def test_a_leave_table_plays_and_trains_on(expected):
    equity = "scrabble 'equity(leaves=leaves.parquet)'"
    play(f"{equity} --against highest_score --games 2 --out played")
    points = load("played").collect().sort("game_index").select("points", "opponent_points")
    assert list(map(list, points.rows())) == expected["leaves"]
    assert "from 120 games" in command(f"train {equity} --games 20")


def test_a_table_is_dealt_on_and_undone(expected):
    def trays():
        paths = Path("table/trays").glob("*/tray.txt")
        return {path.parent.name: path.read_text(encoding="utf-8") for path in paths}

    before = trays()
    command("deal table --player Bo --play lane")
    assert trays() == expected["trays"]
    command("deal table --undo")
    assert before.items() < trays().items()


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="its code was pickled by Python 3.11")
def test_a_notebooks_pickled_bots_replay_and_are_extended(expected):
    for matchup in 0, 1:
        assert "matches the stored row" in command(f"replay notebook --index 7 --matchup {matchup}")
    before, notebook = chunks("notebook"), Path("notebook.py").read_text()
    subprocess.run([sys.executable, "-c", notebook, "30", "greedy"], check=True)
    assert summarize("notebook").select("games", "forfeits").rows() == [(30, 0), (10, 0)]
    assert before.items() < chunks("notebook").items()


@pytest.fixture
def more(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "2_more", tmp_path / "2_more"))
    return json.loads(Path("expected.json").read_text())


@pytest.mark.skipif(sys.platform == "win32", reason="its engine is a shell script")
@pytest.mark.parametrize("folder", ["timed", "race", "tuned"])
def test_engines_own_games_and_tunings_open_replay_and_go_on(more, folder):
    stored, before = more[folder], chunks(folder)
    rows = json.loads(command(f"summary {folder} --format json"))
    for row, wanted in zip(rows, stored["summary"], strict=True):
        assert {key: row[key] for key in wanted} == pytest.approx(wanted)
    assert_holds(folder, stored["games"])
    command(f"report {folder}")
    assert "matches the stored row" in command(f"replay {folder} --index 3")
    again = f"{stored['command']} --seed 3 --jobs 1 --no-report --out {folder} --format json"
    if stored["answer"]:
        answer = json.loads(command(again))
        assert (answer["best"], answer["games"]) == (stored["answer"]["best"], 400)
    command(f"{again} --games {800 if stored['answer'] else 12}")
    assert before.items() < chunks(folder).items()


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="its code was pickled by Python 3.11")
def test_a_pickled_bot_keeps_the_value_that_its_cell_gave_a_module(more):
    before = chunks("cell")
    subprocess.run([sys.executable, "-c", Path("cell.py").read_text(), "20"], check=True)
    assert before.items() < chunks("cell").items()
    Path("goal.py").unlink()
    assert "matches the stored row" in command("replay cell --index 2")
    firsts = load("cell").filter("strategy_first").collect()["moves"].list.first()
    assert firsts.to_list() == [2] * 10
