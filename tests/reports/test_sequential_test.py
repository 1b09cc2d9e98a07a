import itertools
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from playout.reports.statistics.elo import elo as elo_of
from playout.reports.statistics.sequential_test import (
    FIRST_LOOK,
    PAIR_VALUES,
    SequentialTest,
    llr_bounds,
    log_likelihood_ratio,
    score_for,
)


def pair_means(*elos):
    return tuple(4 * score_for(elo) for elo in elos)


def test_the_ratio_and_its_bounds_have_the_published_values(shared):
    vectors = json.loads((shared / "data/statistics/vectors.json").read_text())
    for case in vectors["llr_from_pairs"]:
        means = pair_means(case["elo0"], case["elo1"])
        llr = log_likelihood_ratio(case["pairs"], PAIR_VALUES, means, PAIR_VALUES)
        assert llr == pytest.approx(case["llr"], abs=1e-5)
    for case in vectors["llr_bounds"]:
        assert llr_bounds(case["alpha"], case["beta"]) == pytest.approx(
            (case["lower"], case["upper"]), abs=1e-5
        )


def pairs_with_openings(chance, score, count):
    """Each opening favours one seat, so a pair's two games depend on each other."""
    tilt = chance.uniform(-0.35, 0.35, count)
    wins = chance.random((2, count)) < [score + tilt, score - tilt]
    return np.where(
        chance.random((2, count)) < 0.2, 2 * (chance.random((2, count)) < score), 2 * wins
    ).sum(0)


def decide(test, draw):
    while test.is_better is None:
        test.add(draw())
    return test.is_better


@pytest.mark.parametrize(("elo", "wrong", "rate"), [(0, True, 0.05), (50, False, 0.1)])
def test_error_rates_are_alpha_and_beta_or_less(elo, wrong, rate):
    chance, runs = np.random.default_rng(elo), 1000
    verdicts = [
        decide(
            SequentialTest(pair_means(0, 50), PAIR_VALUES, llr_bounds(0.05, 0.1)),
            lambda: pairs_with_openings(chance, score_for(elo), 200),
        )
        for _ in range(runs)
    ]
    assert rate / 3 < verdicts.count(wrong) / runs <= rate + 2 * np.sqrt(rate / runs)


@pytest.mark.parametrize(("lead", "wrong"), [(0, True), (1, False)])
def test_error_rates_hold_for_skewed_differences_in_points(lead, wrong):
    chance, runs = np.random.default_rng(lead), 400
    verdicts = [
        decide(
            SequentialTest((0, 1), (-20, 20), llr_bounds(0.05, 0.05)),
            lambda: chance.choice([-18, 0, 2], 200, p=[0.05, 0.5, 0.45]) + lead,
        )
        for _ in range(runs)
    ]
    assert verdicts.count(wrong) / runs <= 0.05 + 2 * np.sqrt(0.05 / runs)


def test_the_stop_does_not_depend_on_the_batches():
    units, stops = pairs_with_openings(np.random.default_rng(0), 0.505, 60_000), set()
    for batches in 1, 7, 500:
        test = SequentialTest(pair_means(0, 5), PAIR_VALUES, llr_bounds(0.05, 0.05))
        for part in np.array_split(units, batches):
            test.add(part)
        stops.add((test.is_better, test.units, test.llr))
    assert len(stops) == 1 and test.is_better is not None and test.units > 2000


@pytest.mark.parametrize(("pair", "is_better"), [(4, True), (2, False), (0, False)])
def test_all_equal_pairs_end_sanely(pair, is_better):
    test = SequentialTest(pair_means(0, 10), PAIR_VALUES, llr_bounds(0.05, 0.05))
    assert decide(test, lambda: np.full(50, pair)) == is_better
    assert 100 <= test.units <= 110 and np.isfinite(test.llr)  # log(19) / log(1.029) = 104


def chance_of_passing(test, usual, rare, share):
    """Exact, for units of two values: each count of rare ones is followed until it stops."""
    weights, passed = {0: 1.0}, 0.0
    for units in itertools.count(1):
        before, weights = weights, Counter()
        for rares, weight in before.items():
            weights[rares] += weight * (1 - share)
            weights[rares + 1] += weight * share
        for rares in list(weights) if units >= FIRST_LOOK else ():
            counts = Counter({usual: units - 1 - rares, rare: rares})
            one = replace(test, counts=+counts, _next_look=units)
            if rares < units:
                one.add(np.array([usual]))
            if one.is_better is not None or rares == units:
                passed += weights.pop(rares) * bool(one.is_better)
        if (left := sum(weights.values())) < 0.001:
            return passed + left


@pytest.mark.parametrize("beta", [0.05, 0.3])
def test_alpha_holds_where_the_whole_loss_is_in_rare_lost_pairs(beta):
    """The worst case. Wald's bounds alone give over 5%."""
    test = SequentialTest(pair_means(-40, 0), PAIR_VALUES, llr_bounds(0.05, beta))
    assert 0.03 < chance_of_passing(test, 2, 0, 1 - 2 * score_for(-40)) <= 0.05


def rare_losses(chance, score, count):
    """Level, but for games in which it differs and then loses."""
    return 2 - 2 * chance.binomial(2, 0.5 - score, count).clip(max=1)


def forfeits(chance, score, count):
    """Equal play, in which a few games go either way. A forfeit loses any game."""
    first = 2 * (chance.random(count) < 0.55)
    second = np.where(chance.random(count) < 0.03, 2 * (chance.random(count) < 0.45), 2 - first)
    return (np.array([first, second]) * (chance.random((2, count)) < 2 * score)).sum(axis=0)


def error_rate(gaps, truth, draw, runs=300):
    chance, wrong = np.random.default_rng(0), 0
    for _ in range(runs):
        test = SequentialTest(pair_means(*gaps), PAIR_VALUES, llr_bounds(0.05, 0.05))
        wrong += decide(test, lambda: draw(chance, score_for(gaps[truth]), 250)) != truth
    return wrong / runs


MOST_ERRORS = 0.05 + 2 * np.sqrt(0.05 / 300)


def test_a_bot_that_throws_one_game_in_a_hundred_seldom_passes():
    loss = 400 * np.log10(0.49 / 0.51)
    assert 0 < error_rate((loss, 0), 0, rare_losses) <= MOST_ERRORS


@pytest.mark.parametrize("truth", [0, 1])
def test_error_rates_hold_with_forfeits(truth):
    assert 0 < error_rate((-10, 0), truth, forfeits) <= MOST_ERRORS


@pytest.mark.parametrize("truth", [0, 1])
@pytest.mark.parametrize(
    "books", [([0] + [2] * 19, [0, 4] + [2] * 18), ([1, 1, 2, 2, 3], [1, 2, 3])]
)
def test_error_rates_hold_for_a_small_book_drawn_with_replacement(books, truth):
    """Each opening always gives the same pair."""
    gaps = elo_of(np.mean(books[0]) / 4), 0
    rate = error_rate(gaps, truth, lambda chance, _, count: chance.choice(books[truth], count))
    assert 0 < rate <= MOST_ERRORS
