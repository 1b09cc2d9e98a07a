import math
from functools import cache
from itertools import combinations, pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit, log_expit, ndtr

from playout.reports.analysis import ratings
from playout.reports.analysis.run_analysis import analyse
from playout.reports.analysis.tournament import tournament
from playout.reports.folder.chunks import Chunk
from playout.reports.folder.manifest import Entry, Matchup
from playout.reports.output.html import render_report
from playout.reports.statistics.elo import elo_estimate
from playout.reports.statistics.intervals import Estimate, bounded_mean
from playout.reports.wording.tournaments import cross_table, tournament_sentences
from playout.reports.wording.verdicts import verdicts

ELO = 400 / math.log(10)


def record(wins, losses, draws=0):
    return [1] * wins + [0] * draws + [-1] * losses


def held(run, **options):
    analysis = analyse(run.path)
    return tournament(analysis.results, analysis.games[0].claims, **options)


def elos(run, **options):
    return {each.player.label: each.elo for each in held(run, **options).ratings}


def score_of(outcomes):
    return score_of_quarters(*np.bincount(outcomes[::2] + outcomes[1::2] + 2).tolist())


@cache
def score_of_quarters(*counts):
    return bounded_mean({quarters / 4: count for quarters, count in enumerate(counts)}, 0, 1)


def ends(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.fixture
def in_memory():
    """Rates {(one, other): outcomes} with no files, so that thousands of tournaments are quick."""

    def rate(games):
        results = []
        for sides, outcomes in games.items():
            one, other = (Entry(str(n), str(n), str(n), {}) for n in sides)
            losses, draws, wins = np.bincount(outcomes + 1, minlength=3).tolist()
            counts = {"games": len(outcomes), "wins": wins, "draws": draws, "losses": losses}
            results.append(
                SimpleNamespace(
                    matchup=Matchup(0, one, one, other, len(outcomes)),
                    chunks=(Chunk(0, len(outcomes), sides),),
                    read=lambda *_, held=outcomes: held.astype(np.int8),
                    score=score_of(outcomes),
                    is_self_play=False,
                    repeats=False,
                    distinct_games=None,
                    **counts,
                )
            )
        return {int(each.player.name): each for each in ratings.fit_ratings(results).ratings}

    return rate


def play(rng, truth, games, deals, draws=0.0):
    """A round robin whose expected scores follow `truth` exactly, with luck that deals share."""
    seats = np.tile([1, -1], games // 2)
    opening = np.repeat(rng.normal(size=games // 2), 2) * seats
    suits = np.repeat(rng.normal(size=(len(truth), games // 2)), 2, axis=1)
    played = {}
    for one, other in combinations(range(len(truth)), 2):
        shared = opening if deals == "favour a seat" else (suits[one] - suits[other]) / 2**0.5
        luck = ndtr(0.9**0.5 * shared + 0.1**0.5 * rng.normal(size=games))
        score = expit((truth[one] - truth[other]) / ELO)
        band = draws * min(score, 1 - score)
        played[one, other] = (luck < score - band).astype(int) - (luck > score + band)
    return played


@pytest.mark.parametrize("deals", ["favour a seat", "suit a strategy"])
@pytest.mark.parametrize(
    ("truth", "games", "draws", "least", "most"),
    [
        ((0, 60, -100, 200), 4000, 0.3, 0.94, 0.97),
        ((0, 60, -100, 200), 30, 0, 0.92, 1),
        ((0, 400, 800), 30, 0.3, 0.92, 1),
        ((0, 5, 10), 30, 0.95, 0.92, 1),
        ((0, 1200, 2400), 200, 0, 0.92, 1),
        ((0, 1200, 1200), 3000, 0, 0.92, 1),
    ],
)
def test_intervals_cover_the_truth(in_memory, rng, deals, truth, games, draws, least, most):
    covered = []
    for _ in range(1000 if most < 1 else 200):
        rated = in_memory(play(rng, truth, games, deals, draws))
        (anchor,) = (n for n, each in rated.items() if each.is_anchor)
        for n in set(rated) - {anchor}:
            elo = rated[n].elo
            assert elo.low < elo.high and elo.low <= elo.value <= elo.high
            covered.append(elo.low <= truth[n] - truth[anchor] <= elo.high)
    assert least <= np.mean(covered) <= most


def test_ratings_are_the_most_likely_ones(run):
    records = {(0, 1): (70, 30), (0, 2): (380, 20), (1, 2): (30, 10), (2, 3): (25, 75)}
    for (one, other), counts in records.items():
        run.add(str(one), record(*counts), str(other))

    def cost(r):
        return -sum(
            wins * log_expit(r[one] - r[other]) + losses * log_expit(r[other] - r[one])
            for (one, other), (wins, losses) in records.items()
        )

    best = minimize(cost, np.zeros(4)).x
    expected = {str(n): ELO * (best[n] - best[2]) for n in range(4)}  # 2 has the most opponents
    assert {name: elo.value for name, elo in elos(run).items()} == pytest.approx(expected, abs=0.01)


def test_two_strategies_get_the_elo_of_their_matchup(run, rng):
    run.add("a", rng.choice([1, 0, -1], 40_000, p=[0.5, 0.2, 0.3]), "b")
    assert held(run) is None
    direct, rated = -analyse(run.path).results[0].elo, elos(run, fewest_players=2)["b"]
    assert (rated.value, rated.low, rated.high) == pytest.approx(
        (direct.value, direct.low, direct.high), abs=0.1
    )


PAIRS = st.lists(st.sampled_from([0, 0, 1, 2, 5, 40, 500]), min_size=5, max_size=5).filter(sum)


def from_pairs(counts):
    """Games with so many pairs that score 0, 1/4, 1/2, 3/4 and 1."""
    return np.repeat([[-1, -1], [0, -1], [1, -1], [1, 0], [1, 1]], counts, axis=0).ravel()


@settings(max_examples=150)
@given(PAIRS, PAIRS, PAIRS)
def test_a_rating_that_rests_on_one_matchup_has_its_interval(in_memory, first, second, third):
    games = {(1, 0): from_pairs(first), (0, 2): from_pairs(second), (0, 3): from_pairs(third)}
    rated = in_memory(games | {(2, 3): from_pairs(second)})
    assert rated[0].is_anchor
    assert ends(rated[1].elo) == pytest.approx(ends(elo_estimate(score_of(games[1, 0]))))
    gauntlet = in_memory(games)
    assert ends(-gauntlet[2].elo) == pytest.approx(ends(elo_estimate(score_of(games[0, 2]))))


@pytest.mark.parametrize("slip", ["draws", "losses", "losses in other pairs"])
@pytest.mark.parametrize(
    ("games", "others"), [(20, [0]), *product([60, 200, 1000], [[0], [0, 1], [0, 1, 2]])]
)
def test_a_worse_result_never_raises_a_bound(in_memory, games, slip, others):
    level = np.resize([1, 1, -1, -1, 1, -1, 0, 0, -1, 1], games)
    played = dict.fromkeys(combinations(others, 2), level) | {(0, 8): level, (0, 7): level}
    played |= {(9, other): np.ones(games, int) for other in others}
    order = np.arange(games).reshape(-1, 2).T.ravel() if "other" in slip else np.arange(games)
    elos = [in_memory(played)[9].elo]
    for game in order[: min(games // 4, 100)]:
        played[9, 0][game] = 0 if slip == "draws" else -1
        elos.append(in_memory(played)[9].elo)
    for better, worse in pairwise(elos):
        assert worse.low <= better.low + 1e-9 and worse.high <= better.high


@settings(max_examples=300)
@given(PAIRS)
def test_no_bound_passes_that_of_winning_every_game(in_memory, counts):
    level, worse = from_pairs([20, 0, 20, 0, 20]), from_pairs(counts)
    played = {(0, 1): level, (0, 2): level, (9, 1): np.ones(len(worse), int)}
    best = in_memory(played | {(9, 0): played[9, 1]})[9].elo
    assert in_memory(played | {(9, 0): worse})[9].elo.low <= best.low + 1e-9


def add_exact(run, one, other, outcomes, **options):
    one, other = (run.entry("bot", True, str(depth), depth=depth) for depth in (one, other))
    run.add(one, outcomes, other, exact=True, **options)


def test_exact_matchups_give_exact_ratings(run):
    add_exact(run, 1, 2, record(50, 50))
    add_exact(run, 1, 3, record(48, 52))
    add_exact(run, 2, 3, record(48, 52))
    gap = 400 * math.log10(52 / 48)
    assert {name: ends(elo) for name, elo in elos(run).items()} == {
        "3": pytest.approx((gap,) * 3),
        "1": (0, 0, 0),
        "2": pytest.approx((0, 0, 0), abs=1e-9),
    }
    analysis = analyse(run.path)
    assert not held(run).fits_badly
    assert verdicts(analysis.games[0])[-1].endswith(
        "+13.90 Elo (exact). It is clearly ahead of both others."
    )
    assert render_report(analysis).count(">(the anchor)<") == 1


@pytest.mark.parametrize(("third", "circle"), [((48, 52), 4), ((90, 10), 0)])
def test_exact_matchups_show_circles_and_misfits(run, third, circle):
    add_exact(run, 1, 2, record(52, 48))
    add_exact(run, 2, 3, record(52, 48))
    add_exact(run, 1, 3, record(*third))
    assert (len(held(run).circle), held(run).fits_badly) == (circle, True)


def test_only_the_sampled_links_of_a_chain_add_error(run):
    for other in (2, 3, 4):
        add_exact(run, 1, other, record(600, 400))
    add_exact(run, 5, 1, record(1000, 0))
    run.add("lucky", record(600, 400), run.entry("bot", True, "2", depth=2), exact=True)
    rated, own = elos(run), analyse(run.path).results[-1].elo
    assert rated["2"].is_exact
    assert ends(rated["lucky"]) == pytest.approx(np.add(ends(own), rated["2"].value), abs=1.5)
    assert rated["5"] == Estimate(math.inf, pytest.approx(400 * math.log10(1999)), math.inf)


def test_an_unfinished_exact_matchup_is_no_sample_to_rate(run):
    add_exact(run, 1, 2, record(60, 40))
    add_exact(run, 1, 3, record(60, 40))
    add_exact(run, 1, 4, record(10, 10), planned=100)
    assert tournament_sentences(held(run))[-1] == "The games so far give no rating for 4."


def test_chunks_windows_and_gaps_do_not_change_the_ratings(run, rng, monkeypatch):
    for (one, other), outcomes in play(rng, (0, 50, 90), 600, "suit a strategy").items():
        chunks = run.add(str(one), outcomes, str(other), chunk=46 + 70 * (one + other))
    chunks[1].path.unlink()
    whole = elos(run)
    monkeypatch.setattr(ratings, "_WIDEST_WINDOW", 17)
    monkeypatch.setattr(ratings, "_MOST_HELD", 1)
    for name, elo in elos(run).items():
        assert (elo.low, elo.high) == pytest.approx((whole[name].low, whole[name].high))


def test_winning_or_losing_everything_gives_a_bound(run):
    for one, other in combinations(["best", "a", "b", "worst"], 2):
        run.add(one, record(50, 50) if one + other == "ab" else record(100, 0), other)
    rated = elos(run)
    assert list(rated) == ["best", "a", "b", "worst"]
    assert (rated["best"].value, rated["best"].low) == (math.inf, pytest.approx(446, abs=1))
    assert (rated["worst"].value, rated["worst"].high) == (-math.inf, pytest.approx(-446, abs=1))
    assert "only a bound for best, worst" in tournament_sentences(held(run))[-1]


def test_all_draws_still_have_a_width(run):
    for one, other in combinations("abc", 2):
        run.add(one, [0] * 100, other)
    assert 10 < elos(run)["b"].high < 100


def test_repeats_add_no_certainty(run):
    for one, other in combinations("abc", 2):
        run.add(one, [1, -1] * 5000, other, chunk=10_000, fingerprints=[1, 2] * 500)
    assert elos(run)["b"].high > 400
    assert "Games repeat in 3 matchups" in tournament_sentences(held(run))[-1]


def test_a_partial_run_names_those_it_cannot_rate(run):
    run.add("a", record(60, 40), "b")
    run.add("a", record(60, 40), "c")
    run.add("c", [], "d", planned=100)
    run.add("d", record(60, 40), "e")
    assert set(elos(run)) == {"a", "b", "c"}
    assert tournament_sentences(held(run))[-1] == "The games so far give no rating for d, e."


@pytest.mark.parametrize(
    ("a_against_c", "warning"),
    [
        ((300, 700), "not transitive: a beats b, b beats c, and c beats a."),
        ((510, 490), "one rating scale fits these results badly"),
        ((844, 156), None),
    ],
)
def test_results_that_no_scale_fits_get_a_warning(run, a_against_c, warning):
    run.add("a", record(700, 300), "b")
    run.add("b", record(700, 300), "c")
    run.add("a", record(*a_against_c), "c")
    warnings = [each for each in tournament_sentences(held(run)) if each.startswith("Warning")]
    assert [warning in each for each in warnings] == ([True] if warning else [])


def test_the_cross_table_has_each_score_from_both_sides(run):
    run.add("b", record(30, 70), "a")
    run.add("b", record(9998, 2), "c", chunk=10_000)
    assert [list(map(str, row)) for row in cross_table(held(run)).rows] == [
        ["1. a", "-", "70%", "-"],
        ["2. b", "30%", "-", ">99.9%"],
        ["3. c", "-", "<0.1%", "-"],
    ]
