import json
import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import stats

from playout.reports.statistics import intervals
from playout.reports.statistics.elo import elo, elo_estimate

QUARTERS = (0, 0.25, 0.5, 0.75, 1)
LARGE, SMALL = (0.94, 0.97), (0.92, 1)


def coverage(rng, values, chances, units, interval, runs=6000):
    truth = np.dot(values, chances)
    covered = 0
    for counts, times in Counter(
        map(tuple, rng.multinomial(units, chances, runs).tolist())
    ).items():
        estimate = interval(dict(zip(values, counts, strict=True)))
        covered += times * (estimate.low <= truth <= estimate.high)
    return covered / runs


@pytest.mark.parametrize(
    ("wins", "losses", "method"),
    [(10, 10, "wilson"), (700, 45, "wilson"), (9, 500, "exact"), (30, 0, "exact"), (0, 1, "exact")],
)
def test_win_rates_match_scipy(wins, losses, method):
    expected = stats.binomtest(wins, wins + losses).proportion_ci(method=method)
    estimate = intervals.win_rate(wins, 0, losses)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected), abs=1e-10)


@pytest.mark.parametrize(
    ("games", "chance", "wanted"),
    [(10_000, 0.5, LARGE), (10**6, 0.03, LARGE), (10**6, 0.999, LARGE)]
    + [(games, 0.999, SMALL) for games in (30, 175, 1000, 5000, 10_000, 20_000)],
)
def test_win_rate_coverage(rng, games, chance, wanted):
    def interval(tally):
        return intervals.win_rate(tally[1], 0, tally[0])

    assert wanted[0] <= coverage(rng, (0, 1), (1 - chance, chance), games, interval) <= wanted[1]


def test_thirty_games_cover_every_win_rate():
    estimates = [intervals.win_rate(wins, 0, 30 - wins) for wins in range(31)]
    chances = np.linspace(0.001, 0.999, 999)
    covered = sum(
        stats.binom.pmf(wins, 30, chances) * ((each.low <= chances) & (chances <= each.high))
        for wins, each in enumerate(estimates)
    )
    assert covered.min() >= 0.92


@pytest.mark.parametrize(
    ("pairs", "chances", "wanted"),
    [
        (5000, (0.1, 0.2, 0.35, 0.25, 0.1), LARGE),
        (5000, (0.02, 0.01, 0.9, 0.02, 0.05), LARGE),  # the opening mostly decides
        (500_000, (0, 0, 0.002, 0, 0.998), LARGE),
        (15, (0.1, 0.2, 0.35, 0.25, 0.1), SMALL),
        (15, (0.25, 0, 0.5, 0, 0.25), SMALL),
        (15, (0, 0, 0.85, 0, 0.15), SMALL),
        (15, (0.1, 0, 0, 0, 0.9), SMALL),
        (100, (0.25, 0, 0.5, 0, 0.25), SMALL),
        (500, (0, 0.002, 0.992, 0, 0.006), SMALL),
        *[(pairs, (0, 0, 0.002, 0, 0.998), SMALL) for pairs in (15, 1000, 5000, 15_000, 20_000)],
    ],
)
def test_paired_score_coverage(rng, pairs, chances, wanted):
    def interval(tally):
        return intervals.bounded_mean(tally, 0, 1)

    assert wanted[0] <= coverage(rng, QUARTERS, chances, pairs, interval, 4000) <= wanted[1]


@pytest.mark.parametrize(
    ("units", "chances", "wanted"),
    [
        (10_000, (0.1, 0.75, 0.15), LARGE),
        (10**6, (0.0005, 0.9985, 0.001), LARGE),
        (30, (0.2, 0.5, 0.3), SMALL),
        (30, (0, 0.9, 0.1), SMALL),
        (3000, (0.0001, 0.9989, 0.001), SMALL),
        (30_000, (0, 0.999, 0.001), SMALL),
    ],
)
def test_difference_coverage(rng, units, chances, wanted):
    def interval(tally):
        return intervals.bounded_mean(tally, -1, 1)

    assert wanted[0] <= coverage(rng, (-1, 0, 1), chances, units, interval) <= wanted[1]


@pytest.mark.parametrize(
    ("games", "values", "chances", "wanted"),
    [
        (5000, range(21), stats.binom.pmf(range(21), 20, 0.7), LARGE),
        (20_000, (0, 10, 40), (0.9, 0.08, 0.02), LARGE),
        (30, range(21), stats.binom.pmf(range(21), 20, 0.7), SMALL),
        (30, range(60), stats.geom.pmf(range(1, 61), 0.25), SMALL),
        (30, (0, 10, 12), (0.9, 0.05, 0.05), SMALL),
        (30, (0, 13, 16, 19), (0.003, 0.25, 0.497, 0.25), SMALL),
    ],
)
def test_mean_points_coverage(rng, games, values, chances, wanted):
    def interval(tally):
        return intervals.open_mean({value: count for value, count in tally.items() if count})

    chances, runs = np.divide(chances, sum(chances)), 4000 if wanted is LARGE else 1500
    assert wanted[0] <= coverage(rng, list(values), chances, games, interval, runs) <= wanted[1]


def test_equal_points_give_no_interval_and_not_a_narrow_one():
    assert intervals.open_mean({4: 500}) == intervals.Estimate(4, -math.inf, math.inf)


def test_equal_pairs_keep_a_width():
    estimate = intervals.bounded_mean({0.5: 50}, 0, 1)
    unseen = 1 - 0.025 ** (1 / 50)  # the share of other pairs that 50 could have missed
    assert (estimate.low, estimate.high) == pytest.approx((0.5 - unseen / 2, 0.5 + unseen / 2))


@pytest.mark.parametrize(("better", "worse"), [(6, 0), (12, 3), (2, 9), (4, 4), (0, 0)])
def test_few_disagreements_give_the_exact_mcnemar_test(better, worse):
    expected = stats.binomtest(better, better + worse).pvalue if better + worse else 1
    assert intervals.p_value({1: better, 0: 900, -1: worse}, -1, 1) == pytest.approx(expected)


def test_p_values_agree_with_intervals(rng):
    for units in (20, 60, 400) * 100:
        counts = rng.multinomial(units, (0.1, 0.1, 0.45, 0.15, 0.2)).tolist()
        tally = dict(zip((-1, -0.5, 0, 0.5, 1), counts, strict=True))
        estimate = intervals.bounded_mean(tally, -1, 1)
        assert (intervals.p_value(tally, -1, 1) < 0.05) == (estimate.low > 0 or estimate.high < 0)


@cache
def vectors(shared):
    return json.loads((shared / "data/statistics/vectors.json").read_text())


def test_the_large_sample_formula_matches_fishtest(shared):
    cases = [
        ({1: case["wins"], 0.5: case["draws"], 0: case["losses"]}, case)
        for case in vectors(shared)["elo_from_games"]
    ] + [
        (dict(zip(QUARTERS, case["pairs"], strict=True)), case)
        for case in vectors(shared)["elo_from_pairs"]
    ]
    assert len(cases) == 10
    for tally, case in cases:
        score = intervals.normal_mean(tally)
        rating = elo_estimate(score)
        superiority = stats.norm.cdf((score.value - 0.5) / intervals.standard_error(tally))
        assert (rating.value, rating.low, rating.high, superiority) == pytest.approx(
            (case["elo"], case["elo_low"], case["elo_high"], case["los"]), abs=1e-5
        )
        if sum(tally.values()) >= 200:
            assert intervals.bounded_mean(tally, 0, 1) == score


def test_elo_of_lopsided_scores():
    assert elo(0.9995) == pytest.approx(1320, abs=0.5)
    assert (elo(0), elo(0.5), elo(1)) == (-math.inf, 0, math.inf)
