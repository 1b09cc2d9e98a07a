import csv
import io
import json

import pytest

from playout.reports import ReportError
from playout.reports.analysis import analyse
from playout.reports.manifest import Traits
from playout.reports.summary_text import render_summary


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
        "high has the highest win rate, 75.0% (72.2 to 77.6).",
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
