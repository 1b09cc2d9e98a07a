import duckdb
import polars as pl
import pytest
from commands import chunk_files, rows
from filelock import FileLock
from reference_boards import Grid

from playout.bench import run as run_with_report
from playout.bench.workers import backlog, scheduler
from playout.bench.workers import local as workers
from playout.kernels import InputError
from playout.reports import load


def run(*arguments, **options):
    return run_with_report(*arguments, **{"report": False, "jobs": 1} | options)


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.name != ".lock"}


@pytest.mark.parametrize(
    ("game", "strategies"),
    [("connect_four", ["random", "tactical"]), ("hangman", ["random", "candidates"])],
)
def test_rows_are_the_same_for_any_jobs_and_chunk_size(tmp_path, monkeypatch, game, strategies):
    run(game, strategies, games="3M", out=tmp_path / "one")
    monkeypatch.setattr(backlog, "MOST_GAMES", 77_778)
    monkeypatch.setattr(workers, "ThreadWorker", workers.ProcessWorker)
    monkeypatch.setattr(scheduler, "_ALONE_FOR", -1)
    run(game, strategies, games="3M", out=tmp_path / "three", jobs=3)
    assert len(chunk_files(tmp_path / "three")) > len(chunk_files(tmp_path / "one"))
    assert rows(tmp_path / "one").equals(rows(tmp_path / "three"))


def test_rows_have_the_documented_columns_and_an_odd_count_is_rounded_up(tmp_path):
    stored = rows(run("connect_four", "random", games=7, out=tmp_path).folder)
    assert stored["game_index"].to_list() == list(range(8))
    assert stored.schema == {
        "matchup": pl.Int32,
        "game_index": pl.Int64,
        "outcome": pl.Int8,
        "turns": pl.Int16,
        "forfeit": pl.Int8,
        "strategy_first": pl.Boolean,
    }


def test_everyone_meets_the_same_deals_and_a_seed_changes_them(tmp_path):
    first = rows(run("hangman", ["random", "frequency"], games=500, out=tmp_path / "a").folder)
    other = rows(run("hangman", "random", games=500, seed=1, out=tmp_path / "b").folder)
    assert first["word_index"][:500].equals(first["word_index"][500:])
    assert (first["word_index"][:500] == other["word_index"]).sum() < 3


def test_self_play_does_not_play_each_game_twice(tmp_path):
    moves = rows(run("connect_four", "random", games=200, record="moves", out=tmp_path).folder)[
        "moves"
    ]
    assert moves.n_unique() == 200


@pytest.mark.parametrize("columns", [7, 13])
def test_recorded_moves_and_boards_replay_to_the_stored_row(tmp_path, columns):
    stored = {
        level: rows(
            run(
                f"connect_four(columns={columns})",
                ["tactical", "random"],
                games=1200,
                record=level,
                out=tmp_path / level,
            ).folder
        )
        for level in ("outcomes", "boards", "moves")
    }
    assert stored["moves"].drop("moves", "board_ids").equals(stored["boards"])
    assert stored["boards"].drop("board_id").equals(stored["outcomes"])
    assert stored["moves"]["board_id"].dtype == pl.Decimal(38, 0)
    for row in stored["moves"][::7].iter_rows(named=True):
        grid = Grid(columns, 6, 4)
        assert row["board_ids"] == [grid.play(move) or grid.board_id() for move in row["moves"]]
        assert (row["board_id"], row["turns"]) == (grid.board_id(), grid.turn)
        assert row["outcome"] == [0, 1, -1][grid.winner] * (1 if row["strategy_first"] else -1)
    largest = duckdb.sql(
        f"select max(board_id) from '{tmp_path}/moves/games/**/*.parquet'"
    ).fetchall()
    assert largest == [(stored["moves"]["board_id"].max(),)]


def test_hangman_records_its_guesses_and_load_joins_the_words(tmp_path):
    games = load(run("hangman", "alphabetical", games=50, record="moves", out=tmp_path)).collect()
    for row in games.iter_rows(named=True):
        assert "".join(row["moves"]) == "abcdefghijklmnopqrstuvwxyz"[: row["turns"]]
        assert (row["outcome"] == 1) == (set(row["word"]) <= set(row["moves"]))


def test_a_second_command_plays_only_what_is_missing(tmp_path):
    run("hangman", "random", games=1000, out=tmp_path / "grown")
    before = {path: path.stat().st_mtime_ns for path in chunk_files(tmp_path / "grown")}
    grown = run("hangman(lives=10)", ["reverse", "random"], games=3000, out=tmp_path / "grown")
    run("hangman", ["random", "reverse"], games=3000, out=tmp_path / "whole")
    assert {path: path.stat().st_mtime_ns for path in before} == before
    assert rows(tmp_path / "grown").equals(rows(tmp_path / "whole"))
    assert grown.summary["strategy"].to_list() == ["reverse", "random"]


def test_a_damaged_chunk_is_named_and_played_again(tmp_path, capsys):
    whole = rows(run("hangman", "random", games=1000, out=tmp_path).folder)
    chunk = chunk_files(tmp_path)[0]
    content = bytearray(chunk.read_bytes())
    content[len(content) // 2] ^= 1
    chunk.write_bytes(content)
    assert rows(run("hangman", "random", games=1000, out=tmp_path).folder).equals(whole)
    assert chunk.name in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "another seed"),
        ({"record": "moves"}, "record level"),
        ({"exact": True, "games": None}, "without --exact"),
        ({"words": "cat\ndog\n"}, "has changed"),
        ({"strategies": "v1=reverse"}, "two different things"),
    ],
)
def test_games_that_would_not_belong_are_refused_and_the_folder_left_alone(tmp_path, change, cause):
    def play(words="cat\nowl\n", strategies="v1=random", **options):
        (tmp_path / "words.txt").write_text(words)
        game = f"hangman(words={tmp_path}/words.txt)"
        run(game, strategies, **{"games": 10, "out": tmp_path / "run"} | options)

    play()
    before = contents(tmp_path / "run")
    with pytest.raises(InputError, match=cause):
        play(**change)
    assert contents(tmp_path / "run") == before
    assert [path.read_text() for path in tmp_path.glob("run/inputs/*/words.txt")] == ["cat\nowl\n"]


def test_a_folder_in_use_or_with_other_files_is_refused(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="Another run"):
        run("hangman", "random", out=tmp_path)
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(InputError, match=r"thesis\.tex"):
        run("hangman", "random", out=tmp_path)


def test_without_out_each_run_gets_a_new_folder_and_a_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = {run("hangman", "random", games=10, report=True).folder for _ in range(2)}
    assert len(folders) == 2
    assert all((f / "report.html").is_file() and f.parent.name == "results" for f in folders)


def test_strategies_meet_in_a_round_robin_or_a_gauntlet(tmp_path):
    def pairs(name, *strategies, **options):
        summary = run("connect_four", strategies, games=2, out=tmp_path / name, **options).summary
        return summary.select("strategy", "opponent").rows()

    assert pairs("a", "random") == [("random", "random")]
    assert pairs("b", "tactical", "r=random") == [("tactical", "r")]
    assert pairs("c", "tactical", "random", against="random") == [
        ("tactical", "random"),
        ("random", "random"),
    ]
