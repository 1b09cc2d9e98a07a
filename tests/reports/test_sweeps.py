import csv
import shlex
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from playout.reports.analysis.run_analysis import analyse
from playout.reports.charts.game_charts import game_charts
from playout.reports.charts.sweep_charts import sweep_charts
from playout.reports.charts.sweep_drawing import suits_log_axis
from playout.reports.errors import ReportError
from playout.reports.folder.manifest import Breakdown, Entry, Traits
from playout.reports.output.figures import write_figures
from playout.reports.output.html import render_report
from playout.reports.wording.verdicts import sweep_verdicts, verdicts


def entry(name, **parameters):
    spec = f"{name}({', '.join(f'{key}={value}' for key, value in parameters.items())})"
    return Entry(name, spec, spec, parameters)


def wins(count, games=400):
    return [1] * count + [-1] * (games - count)


def test_the_best_setting_is_named_with_its_rivals_and_a_command(run):
    # On the same deals, 20 more wins are clear though the intervals overlap, and 2 are not.
    for depth, count in ((1, 280), (2, 298), (3, 300)):
        run.add(entry("bot", depth=depth, style="calm"), wins(count))
    best, rivals, warning, command = verdicts(analyse(run.path).games[0])
    assert "best win rate is at depth=3: 75%" in best
    assert rivals.startswith("1 setting cannot be told from it")
    assert rivals.endswith(": depth=2.")
    assert "biased upward" in warning
    specs = ["bot(depth=3, style=calm)", "bot(depth=2, style=calm)"]
    assert shlex.split(command) == [
        "playout",
        "run",
        "game",
        *specs,
        "--games",
        "400",
        "--seed",
        "1",
    ]


def test_a_sweep_is_judged_among_its_own_settings_in_a_large_field(run):
    run.add("champion", wins(400))
    for depth in range(13):
        run.add(entry("bot", depth=depth), wins(25 * depth))
    (sweep,) = analyse(run.path).games[0].sweeps
    assert (sweep.best.player.parameters, sweep.best.rivals) == ({"depth": 12}, ())


def test_an_exact_sweep_needs_no_confirming(run):
    for depth in (1, 2):
        run.add(replace(entry("bot", depth=depth), deterministic=True), wins(depth), exact=True)
    (sentence,) = verdicts(analyse(run.path).games[0])
    assert sentence.endswith("depth=2: 0.50% (exact). It is clearly ahead of the other.")


def test_a_grid_with_holes_and_text_values_is_plotted(run):
    settings = [(1, "a/<script>.pt"), (10, "a/<script>.pt"), (100, "a/b.pt"), (1, None)]
    for count, (low, model) in enumerate(settings, 1):
        run.add(entry("bot", low=low, model=model), wins(40 * count))
    analysis = analyse(run.path)
    along, _, heat, against_time = sweep_charts(analysis.games[0].sweeps[0])
    assert sorted(heat.data.select("parameter.low", "win_rate").rows()) == [
        (1, 0.1),
        (1, 0.4),
        (10, 0.2),
        (100, 0.3),
    ]
    expected = stats.binomtest(40, 400).proportion_ci(method="wilson")
    assert along.data.select("low", "high").row(0) == pytest.approx(tuple(expected))
    assert against_time.data["seconds_per_move"].to_list() == pytest.approx([2e-6] * 4)
    page = render_report(analysis)
    assert "<script" not in page
    assert "low (log scale)" in page


@pytest.mark.parametrize(
    ("values", "suits"),
    [([10, 30, 100], True), ([1, 2, 4, 8], True), (range(1, 100), False), ([0, 10, 100], False)],
)
def test_a_log_axis_is_for_values_that_grow_by_ratio(values, suits):
    assert suits_log_axis(values) is suits


def test_a_game_sweep_is_one_section_with_no_best_setting(run):
    for lives in range(1, 15):
        run.add("a", wins(20 * lives), game=entry("game", lives=lives))
        run.add("b", wins(lives), game=entry("game", lives=lives))
    analysis = analyse(run.path)
    said = sweep_verdicts(analysis)
    assert said[1].startswith("a comes first at 14 of them, and is clearly ahead at 14")
    assert "at lives=1 to 70% (65 to 74) at lives=14" in said[2]
    page = render_report(analysis)
    assert page.count('<section id="game-') == page.count("<svg") == 1
    assert "best" not in page


def test_settings_that_other_strategies_played_are_no_sweep(run):
    run.add("a", wins(1), game=entry("game", lives=1))
    run.add("b", wins(2), game=entry("game", lives=2))
    assert sweep_verdicts(analyse(run.path)) == []


def test_an_opponent_is_swept_but_never_best(run):
    for depth in (1, 2, 3):
        run.add("a", wins(400 - 100 * depth), entry("bot", depth=depth))
    (game,) = analyse(run.path).games
    (chart,) = sweep_charts(game.sweeps[0])
    assert chart.data["score"].to_list() == [0.75, 0.5, 0.25]
    assert "best" not in " ".join(verdicts(game))


def test_in_a_round_robin_strength_is_the_rating(run, rng):
    odds = {1: 1, 2: 3, 3: 3.01}
    for one, other in combinations(odds, 2):
        outcomes = np.where(rng.random(2000) < odds[one] / (odds[one] + odds[other]), 1, -1)
        run.add(entry("bot", depth=one), outcomes, entry("bot", depth=other))
    analysis = analyse(run.path)
    (sweep,) = analysis.games[0].sweeps
    ratings = sweep_charts(sweep)[0].data["rating"].to_list()
    assert ratings == pytest.approx([0, 191, 191], abs=25)
    assert {each.parameters["depth"] for each in (sweep.best.player, *sweep.best.rivals)} == {2, 3}
    page = render_report(analysis)
    assert (
        page.index(">Rating in Elo<")
        < page.index("Cross table")
        < page.index("<summary>All matchups")
    )


def test_bounds_and_unplayed_settings_are_drawn(run):
    for one, other in combinations((1, 2, 3), 2):
        run.add(entry("bot", depth=one), wins(0), entry("bot", depth=other))
    run.add(entry("bot", depth=1), [], entry("bot", depth=4), planned=400)
    for lives in (1, 2):
        run.add("a", [], game=entry("solo", lives=lives), planned=10)
    analysis = analyse(run.path)
    best = analysis.games[0].sweeps[0].best
    assert (best.player.parameters, best.rivals) == ({"depth": 3}, ())
    assert "arrow marks a bound" in render_report(analysis)


@pytest.mark.parametrize("games", [20, 2000])
def test_points_are_compared_deal_by_deal(run, rng, games):
    base, extra = rng.integers(0, 500, games), rng.integers(1, 8, games)
    run.add("winner", wins(games, games), traits=Traits(points=True), points=base)
    run.add("scorer", wins(0, games), traits=Traits(points=True), points=base + extra)
    (game,) = analyse(run.path).games
    (difference,) = game.fields[0].point_differences
    expected = stats.ttest_rel(base + extra, base).confidence_interval()
    assert (difference.gap.low, difference.gap.high) == pytest.approx(tuple(expected), rel=0.05)
    assert verdicts(game)[-1].startswith("In points, scorer beats winner by ")
    assert game_charts(game)[1].data["name"].to_list() == ["scorer", "winner"]


def test_a_histogram_has_zeros_where_no_game_fell(run):
    traits = Traits(breakdowns=(Breakdown("histogram", "turns", "Lengths", "moves"),))
    run.add("a", wins(2, 4), traits=traits, turns=[3, 3, 3, 6])
    chart = game_charts(analyse(run.path).games[0])[-1]
    assert chart.data.select("value", "share").rows() == [(3, 0.75), (4, 0), (5, 0), (6, 0.25)]


def test_figures_have_safe_distinct_names_and_their_data(run, tmp_path):
    run.add("=cmd()", wins(100), game="../Game")
    run.add("b", wins(200), game="game?")
    paths = write_figures(analyse(run.path), tmp_path / "new" / "figures")
    assert [path.name for path in paths] == ["game--win-rate.svg", "game--win-rate--2.svg"]
    assert "=cmd()" in ElementTree.parse(paths[0]).getroot().itertext()
    (row,) = csv.DictReader(paths[0].with_suffix(".csv").read_text(encoding="utf-8").splitlines())
    assert (row["name"], row["value"]) == ("'=cmd()", "0.25")
    with pytest.raises(ReportError, match="give --figures another path"):
        write_figures(analyse(run.path), paths[0])
