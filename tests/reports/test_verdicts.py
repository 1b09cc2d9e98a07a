import math

import pytest

from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.manifest import Traits
from playout.reports.statistics.intervals import Estimate, bounded_mean
from playout.reports.wording.digits import duration, number, percent
from playout.reports.wording.settling import games_to_show
from playout.reports.wording.verdicts import verdicts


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


NARROW_LEAD = [1, 1] * 275 + [-1, -1] * 225  # p = 0.025


def test_a_lead_that_is_clear_alone_may_not_be_among_others(run):
    run.add("a", NARROW_LEAD, "b")
    assert said(run) == ["a beats b by 35 Elo (4 to 66)."]
    run.add("a", [1, 1, -1, -1] * 250, "c")
    run.add("b", [1, 1, -1, -1] * 250, "c")
    assert (
        "a against b is too close to call among 3 comparisons, at +35 Elo (+4 to +66); "
        "about 1,100 more games would show a gap of this size."
    ) in said(run)


def test_clear_leads_do_not_count_against_a_narrow_one(run):
    run.add("a", NARROW_LEAD, "b")
    run.add("a", [1, 1, 1, -1] * 250, "c")
    run.add("b", [1, 1, 1, -1] * 250, "c")
    assert "a beats b by 35 Elo (4 to 66)." in said(run)


def test_a_gauntlet_allows_for_matchups_and_differences_together(run):
    run.add("a", [1, 1] * 253 + [-1, -1] * 247, "x")
    run.add("b", [1, 1] * 247 + [-1, -1] * 253, "x")
    (difference,) = analyse(run.path).games[0].fields[0].differences
    assert (difference.is_clear, difference.comparisons) == (True, 1)  # as JSON has them
    assert said(run)[-1].startswith("Against x, a and b are too close to call among 3 comparisons")


@pytest.mark.parametrize(
    ("kind", "deals", "ending"),
    [
        ("fixed", 10, " apart; --exact would settle it in 10 games each, by playing every word."),
        ("fixed", 10**9, " more games each would show a gap of this size."),
        ("fixed", None, " more games each would show a gap of this size."),
        ("lucky", 10, " more games each would show a gap of this size."),
        ("bot", 10, " size; if the bots use no chance, --exact would settle it in 10 games each, "),
    ],
)
def test_exact_is_advised_where_it_settles_a_gap_in_fewer_games(run, kind, deals, ending):
    for name, outcomes in ("a", [1] * 501 + [-1] * 499), ("b", [-1] * 500 + [1] * 500):
        player = run.bot(name) if kind == "bot" else run.entry(name, kind == "fixed")
        run.add(player, outcomes, traits=Traits(deals=deals, deal_name="word"))
    assert ending in said(run)[-1]
    assert ("--exact" in said(run)[-1]) == ("--exact" in ending)


def test_exact_plays_each_opening_from_both_seats(run):
    a, b = (run.entry(name, deterministic=True) for name in "ab")
    run.add(a, [1, 1] * 255 + [-1, -1] * 245, b, traits=Traits(deals=49, deal_name="opening"))
    assert said(run)[0].endswith("; --exact would settle it in 98 games, by playing every opening.")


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
        (
            percent(Estimate(0.01, -0.04, 0.06), " percentage points"),
            "1 percentage point (-4 to 6)",
        ),
        (number(Estimate(-1.2, -6, 4), " points a game", "+"), "-1 point a game (-6 to +4)"),
        (number(Estimate(1, 0.5, 1.5), " points a game"), "1.0 points a game (0.5 to 1.5)"),
        (number(Estimate(11, 6, 16), " points a game"), "11 points a game (6 to 16)"),
        (number(Estimate(math.inf, 1.5, math.inf), " points"), "at least 1 point"),
        (duration(9.99e-7), "1.0 µs"),
        (duration(1.234e-8), "12 ns"),
    ],
)
def test_numbers_have_the_digits_that_their_intervals_support(shown, text):
    assert str(shown) == text
