import subprocess
import sys
import tracemalloc

import numpy as np
import polars as pl
import pytest
from scipy import stats

from playout.reports import ReportError, summarize
from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.manifest import Breakdown, Traits
from playout.reports.wording.cautions import run_warnings


def only_row(run):
    return summarize(run.path).row(0, named=True)


def test_a_solo_matchup_has_its_counts_and_a_wilson_interval(run):
    run.add("a", [1] * 1500 + [-1] * 1000, turns=[30_000] * 2500)
    row = only_row(run)
    expected = stats.binomtest(1500, 2500).proportion_ci(method="wilson")
    assert [row[key] for key in ("games", "wins", "draws", "losses")] == [2500, 1500, 0, 1000]
    assert (row["score"], row["low"], row["high"]) == pytest.approx((0.6, *expected))
    assert row["mean_turns"] == 30_000
    assert (row["games_per_second"], row["seconds_per_move"]) == pytest.approx((1000, 2e-6))
    for key in ("opponent", "first_player_wins", "elo", "mean_points", "distinct_games"):
        assert row[key] is None


def test_the_pair_is_the_unit_of_two_player_games(run, rng):
    outcomes, points = rng.integers(-1, 2, 4000), rng.integers(20_000, 30_000, 4000, np.int16)
    outcomes[1:2000:2] = outcomes[0:2000:2]
    run.add("a", outcomes, "b", traits=Traits(points=True), points=points, chunk=700)
    row = only_row(run)
    for values, keys in (
        ((outcomes + 1) / 2, ("score", "low", "high")),
        (points, ("mean_points", "points_low", "points_high")),
    ):
        pairs = values.reshape(-1, 2).mean(axis=1)
        expected = stats.norm.interval(0.95, pairs.mean(), stats.sem(pairs, ddof=0))
        assert [row[key] for key in keys] == pytest.approx([pairs.mean(), *expected])
    assert [row["losses"], row["draws"], row["wins"]] == np.bincount(outcomes + 1).tolist()
    assert row["first_player_wins"] == sum(outcomes[::2] == 1) + sum(outcomes[1::2] == -1)
    assert row["opponent_seconds_per_move"] == pytest.approx(3e-3)
    first = (outcomes * np.tile([1, -1], 2000) + 1) / 2
    assert analyse(run.path).results[0].first_player_score.value == pytest.approx(first.mean())


def test_a_clean_sweep_has_one_bound(run):
    run.add("a", [1] * 100, "b")
    row = only_row(run)
    assert (row["low"], row["high"]) == (pytest.approx(0.025 ** (1 / 50)), 1)
    assert (row["elo"], row["elo_low"], row["elo_high"]) == (None, pytest.approx(446.4, 0.01), None)


def test_only_a_deterministic_exact_run_has_no_sampling_error(run):
    run.add(run.entry("a", deterministic=True), [1, 1, -1] * 20, exact=True)
    run.add("b", [1, 1, -1] * 20, exact=True)
    run.add(run.entry("c", deterministic=True), [1, 1, -1] * 20)
    summary = summarize(run.path)
    assert (summary["low"] == summary["high"]).to_list() == [True, False, False]
    assert summary["low"][0] == summary["score"][0] == 2 / 3


def test_an_unfinished_exact_run_allows_for_the_deals_not_played(run):
    run.add(run.entry("a", deterministic=True), [1, 1, 1, -1] * 10, planned=100, exact=True)
    run.add(run.entry("b", deterministic=True), [-1] * 100, exact=True)
    analysis = analyse(run.path)
    score = analysis.results[0].score
    assert (score.low, score.value, score.high) == pytest.approx((0.3, 0.75, 0.9))
    assert analysis.games[0].fields[0].differences == ()


def test_a_partial_run_says_so_and_an_empty_matchup_has_no_score(run):
    run.add("a", [1, -1] * 100, "b", planned=1000)
    run.add("c", [], "b", planned=1000)
    with pytest.warns(UserWarning, match="partial run, with 200 of 2,000 games"):
        summary = summarize(run.path)
    assert summary.select("games", "planned_games", "score").rows() == [
        (200, 1000, 0.5),
        (0, 1000, None),
    ]


def test_a_damaged_chunk_is_named_and_left_out(run):
    chunks = run.add("a", [1] * 1000 + [-1] * 1000 + [1] * 500)
    chunks[1].path.write_bytes(chunks[1].path.read_bytes()[:-1])
    analysis = analyse(run.path)
    assert (analysis.results[0].wins, analysis.results[0].losses) == (1500, 0)
    assert sum(chunks[1].path.name in warning for warning in run_warnings(analysis)) == 1


def test_overlapping_chunks_count_no_game_twice(run):
    kept = run.add("a", [1] * 1000)[0]
    for extra in run.add("b", [1] * 1000, chunk=500):
        extra.path.rename(kept.path.with_name(extra.path.name))
    assert analyse(run.path).results[0].games == 1000


def test_forfeits_are_counted_for_each_side(run):
    run.add("a", [-1, -1, 1, 1], "b", forfeit=[1, 3, -2, 0])
    with pytest.warns(UserWarning) as caught:
        row = only_row(run)
    assert (row["forfeits"], row["opponent_forfeits"]) == (2, 1)
    assert "a forfeited 2 of 4 games (1 by an illegal move, 1 by a time-out)" in str(
        caught[0].message
    )
    assert "b forfeited 1 of 4 games (1 by an error)" in str(caught[1].message)


def test_repeats_get_a_warning_but_chance_repeats_do_not(run):
    run.add("a", [1, -1] * 1000, "b", fingerprints=[1, 2] * 500, chunk=300)
    run.add("c", [1, -1] * 1000, "b", fingerprints=list(range(250)) * 4)
    analysis = analyse(run.path)
    assert [result.distinct_games for result in analysis.results] == [2, 250]
    (warning,) = run_warnings(analysis)
    assert "only 2 of the first 1,000 games" in warning
    assert "varies its moves" in warning


def test_breakdowns_match_a_group_by(run, rng):
    words = ["a" * (1 + number % 7) + str(number % 90) for number in range(700)]  # some twice
    traits, frames = run.words(words), []
    for name in "ab":
        index = rng.integers(0, 700, 9000, np.int32)
        outcomes = np.where(rng.random(9000) < index / 700, 1, -1)
        run.add(name, outcomes, traits=traits, word_index=index)
        frames.append(pl.DataFrame({"word": np.array(words)[index], "won": outcomes == 1}))
    analysis = analyse(run.path)
    by_length, hardest = traits.breakdowns
    counts = {"games": pl.len(), "wins": pl.col("won").sum()}

    expected = frames[0].group_by(value=pl.col("word").str.len_chars()).agg(**counts).sort("value")
    found = analysis.results[0].by_value[by_length].rows
    assert found.select(expected.columns).rows() == expected.rows()

    for games, found in (
        (frames[0], analysis.results[0].by_value[hardest]),
        (pl.concat(frames), analysis.games[0].hardest[hardest]),
    ):
        expected = games.group_by("word").agg(**counts)
        expected = expected.sort(
            pl.col("wins") / pl.col("games"), "games", descending=[False, True]
        )
        assert found.rows.select("games", "wins").rows() == expected.drop("word")[:10].rows()
        assert set(found.rows.select("value", "games", "wins").rows()) <= set(expected.rows())
        assert found.never_scored == (expected["wins"] == 0).sum()


def test_a_histogram_grows_both_ways_and_a_mean_has_its_interval(run):
    histogram, mean = (Breakdown(kind, "left", "Left", "left") for kind in ("histogram", "mean"))
    run.add(
        "a", [1] * 6, traits=Traits(breakdowns=(histogram, mean)), left=[5, 5, -3, 5, 9, 9], chunk=2
    )
    (result,) = analyse(run.path).results
    assert result.by_value[histogram].rows["value", "games"].rows() == [(-3, 1), (5, 3), (9, 2)]
    assert result.means[mean].low < result.means[mean].value == 5


@pytest.mark.parametrize(
    ("kind", "column", "reason"),
    [
        ("score", "absent", "no column"),
        ("pie", "turns", "kind"),
        ("score", "real", "whole numbers"),
    ],
)
def test_a_bad_breakdown_costs_only_itself(run, kind, column, reason):
    run.add(
        "a", [1, -1], traits=Traits(breakdowns=(Breakdown(kind, column, "T", "t"),)), real=[0.5] * 2
    )
    analysis = analyse(run.path)
    assert analysis.results[0].wins == 1
    assert reason in run_warnings(analysis)[0]


def test_a_missing_lookup_table_costs_only_its_breakdowns(run):
    run.add("a", [1, -1], traits=run.words(["x", "y"]), word_index=[0, 1])
    (run.path / "words.parquet").unlink()
    analysis = analyse(run.path)
    assert analysis.results[0].games == 2
    assert "words.parquet is missing" in run_warnings(analysis)[0]


def test_progress_rises_to_the_total(run):
    for name in "abc":
        run.add(name, [1, -1] * 1250)
    calls = []
    analyse(run.path, lambda read, total: calls.append((read, total)))
    assert calls == sorted(calls)
    assert len(calls) > 9
    assert calls[-1] == (7500, 7500)


def test_memory_does_not_grow_with_the_games(run):
    def peak():
        tracemalloc.start()
        analyse(run.path)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    outcomes = np.tile(np.int8([1, -1, 1, 1]), 500_000)
    for name in "ab":
        run.add(name, outcomes[:200_000], "x", chunk=100_000)
    peak()  # imports
    small = peak()
    for name in "cd":
        run.add(name, outcomes, "y", chunk=100_000)
    assert peak() < 1.2 * small


def test_a_folder_without_a_run_is_refused(tmp_path):
    with pytest.raises(ReportError, match=r"has no manifest\.json"):
        summarize(tmp_path)


def test_what_workers_import_stays_light():
    code = (
        "import sys, playout.reports, playout.reports.folder.chunks;"
        "print({'polars', 'scipy', 'matplotlib', 'numpy', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_threads_and_byte_pairs_count_every_game_once(run, monkeypatch):
    monkeypatch.setattr("playout.reports.analysis.run_analysis.MOST_GAMES", 100_000)
    monkeypatch.setattr(pl, "thread_pool_size", lambda: 3)
    chance = np.random.default_rng(0)
    outcomes, turns = chance.integers(-1, 2, 1_000_000), chance.integers(-5, 43, 1_000_000)
    turns[:200_000] = turns[:200_000].clip(10, 20)  # so that the threads' ranges differ
    lengths = Breakdown("histogram", "turns", "Lengths", "Moves")
    run.add("a", outcomes, "b", chunk=200_000, traits=Traits(breakdowns=(lengths,)), turns=turns)
    [result] = analyse(run.path).results
    assert [result.losses, result.draws, result.wins] == np.bincount(outcomes + 1).tolist()
    assert result.mean_turns == turns.mean() and list(result.chunks) == sorted(result.chunks)
    rows = result.by_value[lengths].rows
    assert rows["value"].to_list() == list(range(-5, 43))
    assert rows["wins"].to_list() == np.bincount(turns[outcomes == 1] + 5).tolist()
    assert rows["games"].to_list() == np.bincount(turns + 5).tolist()
