"""The report and the terminal lead with the answer, and claim no more than the games show."""

import subprocess
import sys
from itertools import combinations

import numpy as np

from playout.reports.analysis.run_analysis import analyse
from playout.reports.analysis.standings import standings_of
from playout.reports.folder.manifest import Breakdown, Retirement, Traits
from playout.reports.output.html import render_report
from playout.reports.output.summary_text import render_summary
from playout.reports.wording.answers import answer, order_line

LENGTHS = Traits(breakdowns=(Breakdown("histogram", "turns", "Game lengths", "Moves"),))


def winning(share, games=1000, shift=0):
    return np.roll(np.where(np.arange(games) < share * games, 1, -1), shift)


def only_game(run):
    (game,) = analyse(run.path).games
    return game


def test_a_ranking_names_the_neighbours_that_cannot_be_told_apart(run):
    for name, share, shift in (("a", 0.9, 0), ("b", 0.6, 0), ("c", 0.59, 400), ("d", 0.2, 0)):
        run.add(name, winning(share, shift=shift))
    game = only_game(run)
    assert answer(game) == [
        "a is clearly best, with a win rate of 90.0% (88.0 to 91.7).",
        "a beats b by 30.0 percentage points (27.2 to 32.8).",
        "Neighbours that cannot be told apart: b and c. "
        "Each of the others is clearly ahead of the next.",
    ]
    (standings,) = standings_of(game)
    assert order_line(standings, 80) == "a > b ~ c > d"
    assert order_line(standings, 10) == "a > b, and 2 more"


def test_a_retired_bot_is_not_the_leaders_rival(run):
    run.add("a", winning(0.4), "x")
    run.add(run.bot("slow.py:move"), [-1, -1], "x", planned=1000, retirement=Retirement(0, 3, 2, 2))
    assert answer(only_game(run))[0].endswith("clearly leads all that were not retired.")


def test_a_narrow_leader_is_not_called_best(run):
    run.add("a", winning(0.6), "x")
    run.add("b", winning(0.59, shift=400), "x")
    first = answer(only_game(run))[0]
    assert first.startswith("Against x, a has the highest score")
    assert first.endswith("but cannot be told from b.")


def test_one_strategy_against_many_has_one_sentence(run):
    for opponent, share in zip("wxyz", (0.9, 0.8, 0.5, 0.1), strict=True):
        run.add("a", winning(share), opponent)
    assert answer(only_game(run)) == [
        "a clearly beats w, x; it loses to z; it cannot be told from y."
    ]


def test_a_leader_that_loses_to_the_next_is_not_said_to_be_ahead_of_it(run):
    for one, other, share in (("a", "b", 0.4), ("a", "c", 0.99), ("b", "c", 0.55)):
        run.add(one, winning(share, 4000), other)
    game = only_game(run)
    assert "In their own games, a clearly beats c; it loses to b." in answer(game)
    assert order_line(standings_of(game)[0], 80) == "a, b > c"


def test_many_games_have_a_few_lines_each_and_the_detail_has_their_tables(run):
    for game in "pqrs":
        for name, share in zip("abcde", (0.9, 0.7, 0.5, 0.3, 0.1), strict=True):
            run.add(name, winning(share), game=game)
    analysis = analyse(run.path)
    brief = render_summary(analysis, "table", width=80)
    assert len(brief.splitlines()) <= 18 and brief.count("a > b > c > d > e") == 4
    assert brief.endswith("--detail\n")
    detail = render_summary(analysis, "table", width=80, detail=True)
    assert detail.count("d beats e by") == 4 and "--detail" not in detail


def test_a_large_tournament_is_short_in_the_terminal_and_whole_in_the_page(run, rng):
    for one, other in combinations(range(22), 2):
        run.add(f"bot{one}", rng.choice([1, -1], 20), f"bot{other}", fingerprints=range(20))
    analysis = analyse(run.path)
    text = render_summary(analysis, "table", width=80)
    assert len(text.splitlines()) < 30 and "... and 10 more" in text
    page = render_report(analysis)
    assert "The other 7" in page and "the first 200 of 231 rows" in page
    assert render_summary(analysis, "markdown").count(" vs bot") >= 231


def test_one_matchup_has_numbers_in_place_of_charts_and_needs_no_matplotlib(run):
    run.add("a", winning(0.7), "b", traits=LENGTHS)
    script = (
        "import sys, pathlib; from playout.reports.output import html;"
        "from playout.reports.analysis.run_analysis import analyse;"
        "html.write_report(analyse(pathlib.Path(sys.argv[1])));"
        "sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, run.path], check=True)
    page = (run.path / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 1 and "<dt>Score of whoever moves first</dt>" in page
