import os
import sqlite3
from collections import defaultdict
from contextlib import closing
from fractions import Fraction
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from reference_boards import Grid

from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels.errors import InputError
from playout.kernels.game import Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.strategies.boards import learner
from playout.strategies.boards._database import Database, _opened, write_records
from playout.strategies.boards._records import Records
from playout.strategies.boards.learner import Learner
from playout.strategies.search.random import Random

each_board = pytest.mark.parametrize(
    "game", [TicTacToe(), ConnectFour(), ConnectFour(columns=13, rows=6)], ids=str
)


def play(game, strategy, pairs, seed=0):
    rows = Match(Lineup(game, (strategy, Random()))).play(Deals(seed, 0, pairs), keep_moves=True)
    return [
        moves[:turns].tolist()
        for moves, turns in zip(rows.moves, rows.columns["turns"], strict=True)
    ]


def grid_after(game, moves):
    board = game.board
    grid = Grid(board.columns, board.rows, board.in_a_row, board.gravity)
    for move in moves:
        grid.play(move)
    return grid


def key_after(game, moves):
    grid = grid_after(game, moves)
    mirror = int("".join(str(cell) for row in grid.cells for cell in row[::-1]), 3)
    return str(min(grid.board_id(), mirror))


def taught(game, path, pairs=60):
    """Stores random games through the kernels, and gives the records as plain Python has them."""
    records, expected = Records(game.board, 0), defaultdict(lambda: [0, 0, 0])
    for moves in play(game, Random(), pairs):
        winner = grid_after(game, moves).winner
        outcome = np.int8([[0, 1, -1][winner]])
        records.learn(np.int32([moves]), np.int16([len(moves)]), outcome)
        for turn in range(len(moves)):
            result = 1 if not winner else 0 if winner == turn % 2 + 1 else 2
            expected[key_after(game, moves[: turn + 1])][result] += 1
    database = Database(path, game)
    with database.held(), database.saving() as connection:
        write_records(connection, records.changed())
    return expected


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_untrained_it_plays_the_games_of_random():
    assert play(ConnectFour(), Learner(), 200) == play(ConnectFour(), Random(), 200)


@each_board
def test_records_and_moves_match_plain_python(game, tmp_path, monkeypatch):
    monkeypatch.setattr("playout.strategies.boards._database._ROWS_A_READ", 100)
    expected = taught(game, path := tmp_path / "bot.sqlite")
    assert {key: counts for key, *counts in sql(path, "SELECT * FROM positions")} == expected

    def value(moves):
        wins, draws, losses = expected.get(key_after(game, moves), (0, 0, 0))
        return Fraction(2 * wins + draws + 2, 2 * (wins + draws + losses + 2))

    for index, moves in enumerate(play(game, Learner(database=path), 15, seed=1)):
        for turn in range(index % 2, len(moves), 2):
            options = grid_after(game, moves[:turn]).legal()
            assert value(moves[: turn + 1]) == max(value([*moves[:turn], m]) for m in options)


def test_a_table_is_built_once_for_each_content(tmp_path, monkeypatch):
    monkeypatch.setattr(learner, "_SMALLEST_TO_CACHE", 0)
    monkeypatch.setattr("playout.kernels.jit.cache.cache_folder", lambda: tmp_path)
    game = TicTacToe()
    taught(game, first := tmp_path / "first.sqlite")
    (copy := tmp_path / "copy.sqlite").write_bytes(first.read_bytes())
    games = play(game, Learner(database=first), 50)
    assert play(game, Learner(database=copy), 50) == games
    assert len(list(tmp_path.glob("tables/*"))) == 1
    sql(copy, "UPDATE positions SET wins = losses, losses = wins")
    Learner(database=copy).policy(game)
    assert len(list(tmp_path.glob("tables/*"))) == 2


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("PRAGMA user_version = 2", "has format 2"),
        ("PRAGMA application_id = 0", "not a learner's database"),
        ("UPDATE settings SET columns = 4", "made for tic_tac_toe on 4 x 3"),
        ("UPDATE positions SET wins = -1", "impossible"),
        ("UPDATE positions SET wins = 'many'", "impossible"),
        ("INSERT INTO positions VALUES ('19683', 1, 0, 0)", "impossible"),
        ("DROP TABLE positions", "damaged"),
    ],
)
def test_an_unusable_database_is_refused(change, words, tmp_path):
    taught(TicTacToe(), path := tmp_path / "bot.sqlite", pairs=2)
    sql(path, change)
    with pytest.raises(InputError, match=words):
        Learner(database=path).policy(TicTacToe())


def test_changes_that_a_client_left_in_a_log_reach_the_file_before_it_is_copied(tmp_path):
    taught(TicTacToe(), path := tmp_path / "bot.sqlite", pairs=2)
    with closing(sqlite3.connect(path)) as client:
        client.executescript("PRAGMA journal_mode = WAL; DELETE FROM positions")
        for ending in "", "-wal":  # as a killed client would leave them
            left = (tmp_path / f"bot.sqlite{ending}").read_bytes()
            (tmp_path / f"left.sqlite{ending}").write_bytes(left)
    Learner(database=tmp_path / "left.sqlite")
    (tmp_path / "copy").write_bytes((tmp_path / "left.sqlite").read_bytes())
    assert sql(tmp_path / "copy", "SELECT count(*) FROM positions") == [(0,)]


@pytest.mark.skipif(os.name != "posix", reason="there, each of these is a plain file's name")
@pytest.mark.parametrize("name", [r"\\server\share\bot.sqlite", r"C:\50% #1?\bot é.sqlite"])
def test_sqlite_is_handed_a_windows_path_as_it_is(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    taught(TicTacToe(), Path(name), pairs=2)
    with _opened(PureWindowsPath(name), "mode=ro") as connection:
        assert connection.execute("SELECT game FROM settings").fetchall() == [("tic_tac_toe",)]
