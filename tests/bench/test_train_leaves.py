import numpy as np
import pytest

from playout.bench import run
from playout.bench.training import equity, train
from playout.kernels import InputError
from playout.strategies.scrabble._leave_table import PARTS, read_leaves


def test_self_play_learns_that_a_blank_is_worth_keeping_and_training_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(equity, "core_count", lambda: 1)
    spec = f"equity(leaves={tmp_path}/my.parquet)"
    train("scrabble", spec, games=300)
    assert "1,000 games" in train("scrabble", spec, games=700).sentences[0]
    values = dict(zip(PARTS, read_leaves(tmp_path / "my.parquet").values, strict=True))
    assert values["?"] > values["S"] + 5 and values["S"] > values["V"] and values["0v0c"] == 0
    summary = run(
        "scrabble", [spec, "highest_score"], games=1000, out=tmp_path / "run", report=False
    ).summary
    assert summary["low"][0] > 0.5
    with pytest.raises(InputError, match="english tiles"):
        train("scrabble(tiles=french)", spec, games=2)


def test_the_fit_finds_planted_values():
    chance = np.random.default_rng(0)
    truth = chance.normal(0, 5, len(PARTS))
    truth[equity.NO_LETTERS] = 0
    singles = chance.integers(0, 27, (100_000, 2))
    parts = np.column_stack([singles, equity.NO_LETTERS + chance.integers(0, 3, len(singles))])
    sums = np.zeros((len(PARTS), len(PARTS) + 1), np.int64)
    equity._add(parts, np.rint(100 * (30 + truth[parts].sum(axis=1))).astype(np.int64), sums)
    fitted = equity._fit(sums, np.zeros(len(PARTS)))
    assert np.ptp(fitted[:27] - truth[:27]) < 0.2


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("equity", "Name the table"), ("equity(leaves=notes.txt)", "not a leave table")],
)
def test_a_table_that_cannot_be_used_is_refused_and_left_alone(tmp_path, monkeypatch, spec, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=cause):
        train("scrabble", spec, games=2)
    assert (tmp_path / "notes.txt").read_text() == "mine"
