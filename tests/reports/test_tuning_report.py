"""The summary, the report and the games of a tuning's folder."""

import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import polars as pl
import pytest

from playout.reports import load
from playout.reports.analysis.run_analysis import analyse
from playout.reports.charts.svg import standalone_svg
from playout.reports.charts.tuning_charts import MOST_CHOICES, tuning_charts
from playout.reports.folder.tuning import FILE_NAME, Answer, Profile, Stretch, Tuning
from playout.reports.output.figures import write_figures
from playout.reports.output.html import render_report
from playout.reports.output.summary_text import FORMATS, render_summary
from playout.reports.wording.cautions import run_warnings
from playout.reports.wording.tuning import tuning_record, tuning_text

MARKUP = "<b>$x$ \\ y</b>"
BEST = {"weight": 100.0, "style": MARKUP}
START = {"weight": 1.0, "style": "plain"}
WEIGHT = Profile(
    "weight", "log real", [0.1, 1.0, 100.0], [-90, -50, 0], [-99, -60, 0], [-80, -40, 0], True, True
)
STYLE = Profile(
    "style", "choice", ['"plain"', repr(MARKUP)], [-3, 0], [-9, 0], [3, 0], False, False
)
ANSWER = Answer(
    *("bot.py:move(weight=100.0)", BEST, "bot.py:move(weight=1.0)", START),
    *(400, 200, 191.0, 140.0, 250.0, "answer 1"),
    path=[(0, START), (100, START | {"weight": 20.0}), (200, BEST)],
    profiles=[STYLE, WEIGHT],
)


def tuned(run, against=None, **changes):
    """A search of 200 games a matchup, with one forfeit a side, and then an answer of 200."""

    def setting(values):
        return replace(run.bot("bot.py:move", f"(weight={values['weight']})"), parameters=values)

    def game(part):
        return replace(run.entry("game", label=f"game, {part}"), part=part)

    def add(part, sides, outcomes, **columns):
        for one, other in [(each, against) for each in sides] if against else [sides]:
            run.add(one, outcomes, other, game=game(part), **columns)

    pair = [
        replace(setting(START), label=f"{each} setting", part=each, parameters={})
        for each in ("one", "another")
    ]
    add("search 1", pair, [-1, 1] * 100, forfeit=[1, -1] + [0] * 198)
    add("answer 1", [setting(BEST), setting(START)], [1, 1, 1, -1] * 50)
    sides = [(0, {"weight": 2.0}), (1, {"weight": 3.0})][: 1 if against else 2]
    stretches = [Stretch(0, 0, 50, sides), Stretch(0, 50, 200, sides[::-1])]
    choices = [setting(START), setting(START | {"style": MARKUP})]
    tuning = Tuning({}, "game", "bot.py:move(...)", against, "elo", choices, 0, [400], stretches)
    tuning = replace(tuning, **{"answer": ANSWER} | changes)
    (run.path / FILE_NAME).write_text(tuning.to_json(), encoding="utf-8")
    return analyse(run.path)


def texts(chart):
    return [unescape(each) for each in re.findall(r">([^<]+)</text>", standalone_svg(chart))]


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "html"])
def test_people_get_the_gain_the_parameters_the_spec_and_only_the_answers_games(run, form):
    analysis = tuned(run)
    text = unescape(render_report(analysis)) if form == "html" else render_summary(analysis, form)
    places = [text.index(each) for each in ("gains 191", "Searched", ANSWER.best, "best vs start")]
    assert places == sorted(places)
    assert not re.search("another setting|Ranking|Rating|settings of", text)


def test_against_an_opponent_the_answer_has_a_row_for_each(run):
    text = render_summary(tuned(run, against="rival"), "markdown")
    assert re.findall(r"\| (\w+ vs \w+) ", text) == ["best vs rival", "start vs rival"]


def test_programs_get_every_matchup_under_its_stored_label(run):
    analysis = tuned(run)
    rows = json.loads(render_summary(analysis, "json"))
    assert [(row["part"], row["stage"], row["strategy"], row["games"]) for row in rows] == [
        ("search", 1, "one setting", 200),
        ("answer", 1, ANSWER.best, 200),
    ]
    ratings = json.loads(render_summary(analysis, "json", view="ratings"))
    assert [row["strategy"] for row in ratings] == [ANSWER.best, ANSWER.start]


def test_each_loaded_game_has_its_part_and_the_settings_that_played_it(run):
    tuned(run)
    names = "part", "strategy.weight", "strategy.style", "opponent.weight"
    assert load(run.path).group_by(names, maintain_order=True).len().collect().rows() == [
        ("search", 2.0, "plain", 3.0, 50),
        ("search", 3.0, MARKUP, 2.0, 150),
        ("answer", 100.0, MARKUP, 1.0, 200),
    ]


def test_the_forfeits_of_a_search_are_one_warning(run):
    (warning,) = run_warnings(tuned(run))
    assert warning.startswith("In the search, the tuned strategy forfeited 2 of 200 games")


@pytest.mark.parametrize("kept", ["games", "an empty manifest", "no manifest"])
def test_an_unfinished_tuning_says_so(run, kept):
    tuned(run, answer=None, budgets=[1000])
    if kept != "games":
        run.matchups.clear()
        run.amend()
    if kept == "no manifest":
        (run.path / "manifest.json").unlink()
    analysis, games = analyse(run.path), 400 * (kept == "games")
    shown = {form: render_summary(analysis, form) for form in FORMATS}
    assert all("no answer yet" in shown[form] for form in ("table", "markdown", "latex"))
    assert sum(row["games"] for row in json.loads(shown["json"])) == games
    assert f"has played {games} of 1,000 games" in run_warnings(analysis)[0]
    assert "no answer yet" in render_report(analysis)
    assert write_figures(analysis, run.path / "figures") == []
    if kept != "no manifest":
        assert len(load(run.path).collect()) == games


def test_charts_mark_the_start_the_best_an_edge_and_what_does_not_matter(run):
    analysis = tuned(run)
    weight, weights_path, style, styles_path = tuning_charts(analysis.tuning)
    assert {"best: 100.0, at the edge", "start: 1.0", "weight (log scale)"} <= set(texts(weight))
    assert "weight (log scale)" in texts(weights_path)
    assert "edge of its range" in weight.caption and "no effect" in style.caption
    assert {f"{MARKUP} (best)", "plain (start)"} <= set(texts(style))
    assert {MARKUP, "plain"} <= set(texts(styles_path))
    assert "<b>" not in render_report(analysis)


def test_a_thousand_choices_make_a_small_chart_and_a_whole_csv(run):
    strength = -np.arange(1000) / 2000
    lines = (each.tolist() for each in (strength, strength - 0.01, strength + 0.01))
    profile = Profile("n", "choice", list(map(str, range(1000))), *lines, True, False)
    path = [(games, {"n": 999 - games}) for games in range(1000)]
    answer = replace(
        ANSWER, parameters={"n": 0}, start_parameters={"n": 999}, path=path, profiles=[profile]
    )
    analysis = tuned(run, answer=answer, unit="wins")
    among, its_path = map(texts, tuning_charts(analysis.tuning))
    assert {"0 (best)", "999 (start)"} <= set(among)
    assert len(among) < 3 * MOST_CHOICES and len(its_path) < 3 * MOST_CHOICES

    figures = write_figures(analysis, run.path / "figures")
    assert [each.name for each in figures] == ["tuning--strength-by-n.svg", "tuning--path-of-n.svg"]
    data = pl.read_csv(figures[0].with_suffix(".csv").read_bytes())
    assert data["strength"].to_list() == pytest.approx(100 * strength)


def test_a_start_that_beats_the_winner_is_the_spec_to_paste(run):
    lost = replace(ANSWER, gain=-50.0, gain_low=-80.0, gain_high=-20.0)
    tuning = tuned(run, answer=lost).tuning
    record = tuning_record(tuning)
    assert (record["best"], record["parameters"], record["gain"]) == (ANSWER.start, START, 0)
    assert f"keep {ANSWER.start}, which leads the winner by 50" in record["sentence"]
    assert tuning_text(tuning).endswith(f"'{ANSWER.start}'")


def test_a_search_says_what_it_could_not_see(run):
    unseen = replace(WEIGHT, matters=False, at_edge=False, is_partial=True)
    text = tuning_text(tuned(run, answer=replace(ANSWER, profiles=[STYLE, unseen])).tuning)
    assert "tried only weight from 0.1 to 100.0" in text
    assert "too few games to show what the gain comes from" in text and "no effect" not in text
