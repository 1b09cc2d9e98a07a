from decimal import Decimal

import polars as pl
import pytest

from playout.reports import ReportError, load
from playout.reports.folder.manifest import read_manifest
from playout.reports.folder.matchup_table import write_matchup_table


def test_games_with_different_columns_load_as_one_table(run):
    index = pl.Series([2, 0], dtype=pl.Int32)
    traits = run.words(["ab", "cde", "fghi"])
    run.add(
        "a", [1, -1], game=run.entry("words", lives=6), traits=traits, word_index=index, chunk=1
    )
    boards = pl.Series([Decimal(10**30), Decimal(1)], dtype=pl.Decimal(38, 0))
    run.add(run.entry("b", depth=3), [0, 1], "c", board_id=boards, moves=[[1, 2], [3]])
    games = load(str(run.path)).collect()
    columns = ["strategy", "opponent", "game.lives", "strategy.depth", "word", "board_id", "moves"]
    assert games.select(columns).rows() == [
        ("a", None, 6, None, "fghi", None, None),
        ("a", None, 6, None, "ab", None, None),
        ("b", "c", None, 3, None, 10**30, [1, 2]),
        ("b", "c", None, 3, None, 1, [3]),
    ]
    assert games.schema["outcome"] == pl.Int8


def test_a_run_with_no_games_loads_empty(run):
    run.add("a", [], planned=10)
    assert load(run.path).select("strategy", "outcome").collect().shape == (0, 2)


def test_a_damaged_chunk_is_not_loaded(run):
    chunk = run.add("a", [1] * 4, chunk=2)[0]
    chunk.path.write_bytes(b"")
    with pytest.warns(UserWarning, match=chunk.path.name):
        assert load(run.path).collect()["game_index"].to_list() == [2, 3]


def test_parameters_of_mixed_types_lose_nothing(run):
    run.add(run.entry("a", n=1, rate=1, mixed=True, flag=True, big=2**70, none=None), [1])
    run.add(run.entry("b", n=None, rate=0.5, mixed="x", flag=False, big=[1, "é"]), [1])
    write_matchup_table(run.path, read_manifest(run.path))
    table = pl.read_parquet((run.path / "matchups.parquet").read_bytes())
    assert table.drop("matchup", "game", "opponent").to_dict(as_series=False) == {
        "strategy": ["a", "b"],
        "strategy.n": [1, None],
        "strategy.rate": [1.0, 0.5],
        "strategy.mixed": ["true", "x"],
        "strategy.flag": [True, False],
        "strategy.big": [str(2**70), '[1, "é"]'],
        "strategy.none": [None, None],
    }


def test_a_failed_write_is_one_line_and_leaves_nothing(run):
    run.add("a", [1])
    (run.path / "matchups.parquet").mkdir()
    with pytest.raises(ReportError, match=r"Cannot write .*matchups\.parquet"):
        write_matchup_table(run.path, read_manifest(run.path))
    assert not list(run.path.glob("*.tmp"))
