import math

import pytest

from playout.reports.analysis.run_analysis import analyse
from playout.reports.statistics.intervals import Estimate, bounded_mean
from playout.reports.wording.digits import duration, number, percent
from playout.reports.wording.verdicts import games_to_show, verdicts


def said(run):
    return verdicts(analyse(run.path).games[0])


def test_the_winner_is_named_first_whichever_seat_it_has(run):
    # 1,000 pairs score 0.25 on average with a standard deviation of 0.25.
    run.add("weak", [-1, -1, 1, -1] * 500, "strong")
    assert said(run) == ["strong beats weak by 191 Elo (177 to 206)."]


def test_a_clean_sweep_gives_a_bound(run):
    run.add("a", [-1] * 100, "b")
    assert said(run) == ["b beats a by at least 446 Elo, winning all 100 games."]


def test_a_short_clean_sweep_is_not_called(run):
    run.add("a", [-1] * 10, "b")
    assert said(run)[0].startswith("b won all 10 games against a, too few to call it; about ")


def test_a_close_result_says_how_many_more_games_it_needs(run):
    # The gap is 0.01 and a pair's deviation 0.5, so 2 x (2.8 x 50)² games show it.
    run.add("a", [1, 1] * 255 + [-1, -1] * 245, "b")
    (sentence,) = said(run)
    assert "too close to call" in sentence
    assert "about 38,000 more games" in sentence


def test_that_many_more_games_show_the_gap_four_times_in_five(rng):
    games = 1000 + games_to_show(0.02, bounded_mean({1: 520, 0: 480}, 0, 1), 1000)
    runs = rng.binomial(games, 0.52, 2000).tolist()
    shown = sum(bounded_mean({1: wins, 0: games - wins}, 0, 1).low > 0.5 for wins in runs)
    assert shown / 2000 == pytest.approx(0.8, abs=0.03)


def test_self_play_has_no_winner(run):
    run.add("a", [1, 1, 1, -1] * 500, "a")
    assert said(run) == ["When a plays itself, the first player scores 75.0% (73.5 to 76.5)."]


def test_repeats_give_no_verdict(run):
    run.add("a", [1] * 1000, "b", fingerprints=[1, 2] * 500)
    run.add("c", [-1] * 1000, "b")
    assert [sentence.split(" ")[:2] for sentence in said(run)] == [
        ["No", "verdict"],
        ["b", "beats"],
    ]


def test_solo_strategies_are_compared_down_the_ranking(run):
    run.add("low", [1, -1, -1, -1] * 250)
    run.add("high", [1, 1, 1, -1] * 250)
    run.add("twin", [1, -1, -1, -1] * 250)
    assert said(run) == [
        "high has the highest win rate, 75.0% (72.2 to 77.6).",
        "high beats low by 50 percentage points (47 to 53).",
        "low and twin had the same result on every deal, over 1,000 games.",
    ]


def test_a_large_field_warns_that_its_leader_was_lucky(run):
    for wins in range(14):
        run.add(f"s{wins}", [1] * wins + [-1] * (20 - wins))
    assert said(run)[-1].startswith("s13 is clearly ahead of 2 of the 13 others, allowing for")


@pytest.mark.parametrize(
    ("shown", "text"),
    [
        (percent(Estimate(0.470812, 0.469834, 0.47179)), "47.08% (46.98 to 47.18)"),
        (percent(Estimate(0.6, 0.4232, 0.7541)), "60% (42 to 75)"),
        (percent(Estimate.exactly(0.999999)), "99.9999% (exact)"),
        (number(Estimate(212.3, 198.1, 226.4), " Elo"), "212 Elo (198 to 226)"),
        (number(Estimate(-0.01, -2.74, 2.72), sign="+"), "0.0 (-2.7 to +2.7)"),
        (number(Estimate(-math.inf, -math.inf, -446.9)), "at most -446"),
        (duration(9.99e-7), "1.0 µs"),
        (duration(1.234e-8), "12 ns"),
    ],
)
def test_numbers_have_the_digits_that_their_intervals_support(shown, text):
    assert str(shown) == text
