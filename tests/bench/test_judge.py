from functools import cache

import numpy as np
import polars as pl
import pytest
from commands import playout_json, refusal, rows
from reference_boards import Grid

from playout.bench import run
from playout.reports import load
from playout.reports.analysis.losses.blunders import blunder_rate


def grid_after(moves):
    grid = Grid(3, 3, 3, gravity=False)
    for move in moves:
        grid.play(move)
    return grid


@cache
def value(xs, os):
    """Plain minimax, for the side to move."""
    grid = Grid(3, 3, 3, gravity=False)
    for player, cells in enumerate((xs, os), 1):
        for cell in cells:
            grid.cells[cell // 3][cell % 3] = player
    mover = 1 if len(xs) == len(os) else 2
    after = lambda m: (xs | {m}, os) if mover == 1 else (xs, os | {m})  # noqa: E731
    return max(
        (1 if grid.would_win(m, mover) else -value(*after(m)) for m in grid.legal()), default=0
    )


def value_after(moves):
    return -1 if grid_after(moves).winner else value(frozenset(moves[::2]), frozenset(moves[1::2]))


def test_blunders_are_those_that_plain_minimax_finds(tmp_path):
    game = "tic_tac_toe(opening=1)"
    result = run(game, ["tactical", "random"], games=500, judge=60, record="moves", out=tmp_path)
    blunders = {True: [], False: []}
    for index, moves in rows(tmp_path)[:60].select("game_index", "moves").rows():
        for turn in range(1, len(moves)):
            thrown = -value_after(moves[: turn + 1]) < value_after(moves[:turn])
            blunders[turn % 2 == index % 2].append(thrown)
    row = result.summary.row(0, named=True)
    assert (row["judged_moves"], row["blunder_rate"]) == (
        len(blunders[True]),
        np.mean(blunders[True]),
    )
    assert row["opponent_blunder_rate"] == np.mean(blunders[False]) > row["blunder_rate"] > 0
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Blunders by move number" in report and "How the judged games were lost" in report


@pytest.mark.parametrize(("game", "games"), [("tic_tac_toe", 200), ("connect_four", 4)])
def test_perfect_never_blunders_also_when_judged_afterwards(tmp_path, game, games):
    command = "run", game, "perfect", "random", "--games", games, "--out", tmp_path, "--no-report"
    assert playout_json(*command)[0]["blunder_rate"] is None
    [row] = playout_json(*command, "--judge")
    assert row["blunder_rate"] == 0 < row["opponent_blunder_rate"]


def test_a_game_without_a_solver_is_refused(tmp_path):
    assert "no solver" in refusal("run", "hangman", "random", "--judge", cwd=tmp_path)


@pytest.mark.parametrize(("pairs", "mean"), [(15, 0.2), (50, 0.005), (50, 0.2), (500, 0.1)])
def test_the_interval_covers_a_rate_that_varies_from_pair_to_pair(pairs, mean):
    chance, covered = np.random.default_rng(0), []
    for _ in range(600):
        moves = chance.integers(7, 30, pairs)
        blunders = chance.binomial(moves, chance.beta(10 * mean, 10 * (1 - mean), pairs))
        rate = blunder_rate(pl.Series(blunders), pl.Series(moves))
        covered.append(rate.low <= mean <= rate.high)
    assert np.mean(covered) >= 0.92


@pytest.mark.parametrize("is_noticed", [True, False])
def test_only_the_games_that_were_stored_are_judged(tmp_path, is_noticed, capsys, monkeypatch):
    """This bot's chance has no seed, so it never plays the same again."""
    if not is_noticed:
        monkeypatch.setattr("playout.bench.playing.lineup.Lineup.is_repeatable", True)
    bot, out = tmp_path / "bot.py", tmp_path / "run"
    bot.write_text(
        "import secrets\ndef choose_action(state):\n"
        "    return secrets.choice([c for c in range(9) if state['board'][c] == '-'])"
    )
    options = {"games": 60, "judge": True, "jobs": 1, "report": False}
    run("tic_tac_toe", str(bot), against="random", out=out, **options)
    judged = pl.read_parquet(out / "judged/0000.parquet").group_by("game_index").len()
    both = judged.join(load(out).collect(), on="game_index")
    assert both["len"].to_list() == both["turns"].to_list()
    assert (len(both) == 60) == is_noticed != ("not judged" in capsys.readouterr().err)


def test_an_exact_run_is_judged_all_over_its_openings(tmp_path):
    options = {"exact": True, "judge": 90, "record": "moves", "jobs": 1, "report": False}
    done = run("tic_tac_toe(opening=3)", "tactical", against="random", out=tmp_path, **options)
    judged = pl.read_parquet(tmp_path / "judged/0000.parquet")["game_index"].unique()
    games = load(tmp_path).collect().filter(pl.col("game_index").is_in(judged.implode()))
    firsts = games["moves"].list.first().value_counts()["count"]
    assert len(games) == 90 and len(firsts) >= 7 and firsts.max() <= 30
    assert f"random lost {(games['outcome'] == 1).sum()} of 90 judged games" in str(done)
