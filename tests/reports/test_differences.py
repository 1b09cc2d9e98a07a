import numpy as np
import pytest
from scipy import stats

from playout.reports.analysis.run_analysis import analyse
from playout.reports.statistics.intervals import p_value
from playout.reports.statistics.significance import holm


def differences(run):
    games = analyse(run.path).games
    return [each for game in games for field in game.fields for each in field.differences]


def names(difference):
    return difference.ahead.matchup.strategy.name + difference.behind.matchup.strategy.name


def test_holm_steps_down_and_never_falls():
    assert holm([0.01, 0.04, 0.03, 0.005], 4) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.01, 0.3], 10) == pytest.approx([0.1, 1])


@pytest.mark.parametrize(("opponent", "unit"), [(None, 1), ("x", 2)])
def test_a_difference_uses_only_the_games_that_both_have(run, rng, opponent, unit):
    a = rng.choice([-1, 1], 6000)
    b = np.where(rng.random(6000) < 0.3, rng.choice([-1, -1, 0, 1], 6000), a)
    run.add("b", b[:5000], opponent, chunk=700, planned=6000)[2].path.unlink()
    run.add("a", a, opponent)[0].path.write_bytes(b"damaged")
    both = np.r_[1000:1400, 2100:5000]
    gaps = ((a - b)[both] / 2).reshape(-1, unit).mean(axis=1)
    expected = stats.norm.interval(0.95, gaps.mean(), stats.sem(gaps, ddof=0))
    (found,) = differences(run)
    assert (names(found), found.games, found.is_clear) == ("ab", len(both), True)
    assert (found.gap.value, found.gap.low, found.gap.high) == pytest.approx(
        (gaps.mean(), *expected)
    )


def test_only_strategies_with_the_same_game_deals_and_opponent_are_compared(run):
    run.add("a", [1, 1], "x")
    run.add("b", [1, -1], "x")
    run.add("c", [1, -1], "y")
    run.add("d", [1, -1], "x", game=run.entry("game", size=2))
    run.add("e", [1, -1], "x", exact=True)
    assert [names(each) for each in differences(run)] == ["ab"]


def test_exact_runs_differ_exactly(run):
    run.add(run.entry("a", deterministic=True), [1, 1, 1, -1], exact=True)
    run.add(run.entry("b", deterministic=True), [1, 1, -1, -1], exact=True)
    (found,) = differences(run)
    assert (found.gap.low, found.gap.high, found.is_clear) == (0.25, 0.25, True)


def test_a_large_field_compares_its_leader_but_allows_for_every_pair(run):
    for wins in range(20):
        run.add(f"s{wins}", [1] * wins + [-1] * (20 - wins))
    found = differences(run)
    assert {(each.ahead.wins, each.comparisons) for each in found} == {(19, 190)}
    assert [each.behind.wins for each in found] == list(range(18, -1, -1))
    assert found[-1].adjusted_p == pytest.approx(190 * 2 * 0.5**19)


@pytest.mark.parametrize("games", [30, 1000])
def test_equal_strategies_are_rarely_told_apart(rng, games):
    errors = 0
    for _ in range(1000):
        wins = (rng.random((4, games)) < rng.random(games)).astype(int)  # shared deals
        gaps = [wins[one] - wins[other] for one in range(4) for other in range(one)]
        tallies = [dict(enumerate(np.bincount(gap + 1).tolist(), -1)) for gap in gaps]
        errors += min(holm([p_value(tally, -1, 1) for tally in tallies], 6)) < 0.05
    assert errors <= stats.binom.ppf(0.975, 1000, 0.05)
