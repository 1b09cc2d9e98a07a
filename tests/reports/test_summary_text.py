import csv
import io
import json
from itertools import combinations

import pytest

from playout.reports import ReportError
from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.manifest import Traits
from playout.reports.output.summary_text import render_summary


def render(run, format, **options):
    return render_summary(analyse(run.path), format, **options)


def test_json_is_strict_and_in_the_order_asked_for(run):
    run.add("a", [1] * 100, "b")
    run.add("c", [], planned=10, game="other")
    run.add(run.entry("d", label="v7"), [-1] * 100, "b")
    rows = json.loads(render(run, "json"), parse_constant=pytest.fail)
    assert [(row["strategy"], row["strategy_spec"], row["score"]) for row in rows] == [
        ("a", "a", 1),
        ("c", "c", None),
        ("v7", "d", 0),
    ]


def test_the_table_is_ranked_and_has_notes_times_and_verdicts(run):
    traits = Traits(notes=("A note.",))
    run.add("low", [1, -1, -1, -1] * 250, traits=traits)
    run.add("high", [1, 1, 1, -1] * 250, traits=traits)
    assert render(run, "table", width=80).splitlines()[:8] == [
        "game (1,000 games each)",
        "A note.",
        "",
        "Strategy              Win rate  Time a move",
        "high      75.0% (72.2 to 77.6)       2.0 µs",
        "low       25.0% (22.4 to 27.8)       2.0 µs",
        "",
        "high is clearly best, with a win rate of 75.0% (72.2 to 77.6).",
    ]


@pytest.mark.parametrize("width", [80, 30])
def test_a_crowded_table_cuts_no_number(run, width):
    outcomes, forfeits = [-1, -1, 1, -1] * 500, [1, 0] * 1000
    run.add("mcts(simulations=200, " * 4, outcomes, "b", planned=10**6, forfeit=forfeits)
    text = render(run, "table", width=width)
    for part in ("(23.5 to 26.5)", "(-206 to -177)", "of 1,000,000", "Forfeits", "partial run"):
        assert part in text
    assert width < 80 or max(map(len, text.splitlines())) <= 80


def test_names_cannot_steer_the_terminal(run):
    run.add("[red]a[/red]:smile:\x1b[2J", [1, -1])
    text = render(run, "table", width=100)
    assert text.count(r"[red]a[/red]:smile:\x1b[2J") == 2
    assert "\x1b" not in text
    assert "\x1b[1m" in render(run, "table", color=True)


def test_csv_names_are_not_formulas_and_numbers_stay_numbers(run):
    run.add('=SUM(1,"2")', [-1, -1, 1, -1], " @b")
    (row,) = csv.DictReader(io.StringIO(render(run, "csv")))
    assert (row["strategy"], row["opponent"]) == ('\'=SUM(1,"2")', "' @b")
    assert float(row["elo"]) == pytest.approx(-190.85, abs=0.01)


def test_markdown_names_are_not_markup(run):
    run.add("<b>|*x*_[y](z) by_length", [1, -1], planned=4)
    run.add("1. a", [1, 1])
    text = render(run, "markdown")
    assert r"| \<b\>\|\*x\*\_\[y\](z) by_length | 50% (1 to 99) |" in text
    assert "\n- 1\\. a has" in text
    assert text.startswith("> **Warning:** This is a partial run")


def test_an_unknown_format_names_the_known_ones(run):
    run.add("a", [1])
    with pytest.raises(ReportError, match="table, json, csv, markdown"):
        render(run, "xml")


def test_parameters_are_columns(run):
    run.add(run.entry("a", depth=3, limit=1e999), [1, -1], game=run.entry("game", lives=6))
    run.add("b", [1, -1])
    rows = json.loads(render(run, "json"), parse_constant=pytest.fail)
    assert [(row["game.lives"], row["strategy.depth"]) for row in rows] == [(6, 3), (None, None)]
    assert next(csv.DictReader(io.StringIO(render(run, "csv"))))["strategy.depth"] == "3"


def test_latex_names_are_not_commands(run):
    run.add(r"[a]_b&50%\input{x}", [-1, -1, 1, -1] * 500, "b")
    text = render(run, "latex")
    assert r"{[}a{]}\_b\&50\%\textbackslash{}input\{x\} vs b & 25.0\%" in text
    assert "$-$191" in text and r"\toprule" in text and r"\input" not in text


def test_two_strategies_have_ratings(run):
    run.add("a", [1, 1, 1, -1] * 500, "b")
    rows = json.loads(render(run, "json", view="ratings"))
    assert [(row["strategy"], round(row["elo"]), row["anchor"]) for row in rows] == [
        ("a", 0, "a"),
        ("b", -191, "a"),
    ]
    assert rows[1]["elo_low"] < rows[1]["elo"] < rows[1]["elo_high"]


def test_differences_cover_scores_and_points(run):
    traits = Traits(points=True)
    run.add("a", [1, -1, -1, -1] * 250, traits=traits, points=[1, 3] * 500)
    run.add("b", [1, 1, 1, -1] * 250, traits=traits, points=[5, 5] * 500)
    rows = json.loads(render(run, "json", view="differences"))
    assert [(row["strategy"], row["other"], row["metric"], row["difference"]) for row in rows] == [
        ("b", "a", "score", 0.5),
        ("b", "a", "points", 3),
    ]
    assert all(row["low"] < row["difference"] < row["high"] and row["p"] < 1e-9 for row in rows)
    assert "3.00 (2.94 to 3.06)" in render(run, "markdown", view="differences")


def test_a_view_with_nothing_to_show_says_why(run):
    run.add("a", [1, -1])
    assert json.loads(render(run, "json", view="ratings")) == []
    assert render(run, "table", view="ratings").startswith("No ratings")
    assert render(run, "table", view="differences").startswith("No paired differences")


def test_a_large_tournament_fits_80_columns(run, rng):
    for one, other in combinations(range(14), 2):
        run.add(f"mcts(simulations={one})", rng.choice([1, -1], 20), f"mcts(simulations={other})")
    text = render(run, "table", width=80, detail=True)
    assert max(map(len, text.splitlines())) <= 80
    assert text.count(" vs") >= 91 and "(anchor)" in text and "Score against" in text


def test_many_settings_of_a_game_share_one_table(run):
    for lives in range(50):
        run.add("a", [1, -1], game=run.entry("game", label=f"game(lives={lives})", lives=lives))
    text = render(run, "table", width=80)
    assert "game (50 settings, 50 matchups)" in text and len(text.splitlines()) < 70
