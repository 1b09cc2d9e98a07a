"""Points that are negative, large or fractional, as users' games give them."""

import math
import statistics
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from commands import playout

from playout.reports import load, summarize
from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.manifest import Traits
from playout.reports.statistics.intervals import Estimate, Z, mean_of, open_mean, standard_error
from playout.reports.statistics.sequential_test import OpenEndedTest, llr_bounds
from playout.reports.statistics.tally import MOST_DISTINCT, Spread
from playout.reports.wording.digits import number

POINTS = Traits(points=True)
KINDS = {
    "chips": lambda rng, n: rng.choice([-2, -1, 1, 2], n),
    "fractions": lambda rng, n: rng.normal(-0.056, 1, n),
    "far from 0": lambda rng, n: rng.normal(1e9, 1, n),
    "past 32 bits": lambda rng, n: rng.integers(-(2**40), 2**41, n),
    "at the ends of 64 bits": lambda rng, n: rng.choice([-(2**63), 2**63 - 2, 2**63 - 1], n),
    "huge": lambda rng, n: rng.normal(1e200, 1e200, n),
    "tiny": lambda rng, n: rng.normal(1e-200, 1e-200, n),
}


def exact_interval(values, unit):
    units = [sum(values[at : at + unit]) / unit for at in range(0, len(values), unit)]
    return float(statistics.mean(units)), Z * statistics.pstdev(units) / math.sqrt(len(units))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("opponent", "unit"), [(None, 1), ("x", 2)])
def test_means_and_differences_are_those_of_exact_arithmetic(run, rng, kind, opponent, unit):
    games, points = 20_000, {}
    for name, chunk in (("a", 20_000), ("b", 1500)):
        column = KINDS[kind](rng, games)
        run.add(name, [1] * games, opponent, traits=POINTS, chunk=chunk, points=column)
        points[name] = list(map(Fraction, column.tolist()))
    ((field,),) = [game.fields for game in analyse(run.path).games]
    (difference,) = field.point_differences
    ahead, behind = (
        points[each.matchup.strategy.name] for each in (difference.ahead, difference.behind)
    )
    cases = [(each.points, points[each.matchup.strategy.name]) for each in field.ranked]
    cases.append((difference.gap, [a - b for a, b in zip(ahead, behind, strict=True)]))
    for found, values in cases:
        mean, margin = exact_interval(values, unit)
        assert found.value == pytest.approx(mean, rel=1e-15, abs=1e-6 * margin)
        assert (found.high - found.low) / 2 == pytest.approx(margin, rel=1e-4, abs=0)
    assert difference.games == games


@pytest.mark.parametrize("size", [999, 50_000, 200_000])
def test_a_spread_stays_small_however_it_is_batched(rng, size):
    values = np.sort(rng.lognormal(0, 2, 200_000)) * rng.choice([-1, 3], 200_000)
    whole, halves = Spread(), (Spread(), Spread())
    whole.add(values)
    for place, start in enumerate(range(0, len(values), size)):
        halves[place % 2].add(values[start : start + size])
    halves[1].merge(halves[0])
    tally = halves[1].tally()
    assert len(tally) < MOST_DISTINCT
    assert halves[1].units == sum(tally.values()) == len(values)
    assert mean_of(tally) == pytest.approx(values.mean(), rel=1e-11)
    assert standard_error(tally) == pytest.approx(values.std() / len(values) ** 0.5, rel=1e-11)
    found, expected = open_mean(tally), open_mean(whole.tally())
    assert (found.low, found.high) == pytest.approx((expected.low, expected.high), rel=1e-9)


def test_a_folder_may_mix_whole_and_fractional_points(run, rng):
    columns = {"small": np.int16([7, -3]), "whole": [-(2**40), 5], "fraction": [-0.056, 0.1]}
    for game, points in columns.items():
        for depth in (1, 2):
            strategy = run.entry("a", label=f"a{depth}", depth=depth)
            run.add(strategy, [1, -1], game=game, traits=POINTS, points=points)
    stored = [each for points in columns.values() for each in 2 * list(points)]
    games = load(run.path).sort("matchup", "game_index").collect()
    assert games["points"].equals(pl.Series("points", stored, pl.Float64, strict=False))
    means = summarize(run.path)["mean_points"].to_list()
    assert sorted(set(means)) == pytest.approx([2.5 - 2**39, 0.022, 2])
    done = playout("report", run.path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Mean points" in (run.path / "report.html").read_text(encoding="utf-8")


def test_points_too_large_to_add_up_get_a_warning_and_no_mean(run):
    run.add("a", [1, 1], "b", traits=POINTS, points=[1.7e308, 1.7e308])
    with pytest.warns(UserWarning, match="not always within"):
        assert summarize(run.path)["mean_points"].to_list() == [None]


@pytest.mark.parametrize(
    ("estimate", "shown"),
    [
        (Estimate(-0.056, -0.0625, -0.0495), "-0.056 (-0.062 to -0.050)"),
        (Estimate(-0.056, -math.inf, math.inf), "-0.056 (no interval)"),
        (Estimate(3, -math.inf, math.inf), "3 (no interval)"),
        (Estimate.exactly(-0.0031), "-0.0031 (exact)"),
        (Estimate.exactly(16.234), "16.23 (exact)"),
    ],
)
def test_a_small_mean_keeps_its_digits(estimate, shown):
    assert str(number(estimate)) == shown


def open_test(margin, bound):
    return OpenEndedTest((0, margin), (-bound, bound), llr_bounds(0.05, 0.05))


def test_the_open_ended_test_stops_at_one_place_and_reports_true_values(rng):
    units, stops = rng.standard_t(3, 20_000) + 0.1, set()
    for size in (37, 1000, 20_000):
        test = open_test(0.1, 0.5)
        for start in range(0, len(units), size):
            test.add(units[start : start + size])
        stops.add((test.units, test.is_better, round(test.llr, 9)))
        assert mean_of(test.tally()) == pytest.approx(units[: test.units].mean())
        assert len(test.counts) < 200 < test.units < len(units)
    assert len(stops) == 1


@pytest.mark.parametrize("lead", [0, 0.3])
def test_its_error_rates_hold_when_the_bound_is_far_too_narrow(rng, lead):
    wrong, trials = 0, 100
    for _ in range(trials):
        test = open_test(0.3, 0.01)
        while test.is_better is None:
            test.add(rng.exponential(2, 200) - 2 + lead)
        wrong += test.is_better != (lead > 0)
    assert wrong <= 0.05 * trials + 2 * math.sqrt(0.05 * trials)
