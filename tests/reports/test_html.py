import re
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import stats

from playout.reports.analysis.run_analysis import analyse
from playout.reports.charts.game_charts import game_charts
from playout.reports.folder.manifest import Breakdown, Traits
from playout.reports.output.html import render_report, write_report

LENGTHS = Traits(breakdowns=(Breakdown("histogram", "turns", "Game lengths", "moves"),))


class Page(HTMLParser):
    def __init__(self, run):
        super().__init__()
        self.tags, self.attributes, self.texts, self.chart_texts = [], [], [], []
        self.source = write_report(analyse(run.path)).read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        if data.strip():
            (self.chart_texts if self.tags[-1] == "text" else self.texts).append(data.strip())


@pytest.fixture
def two_games(run):
    traits = run.words(["ab", "jazz", "idea"])
    for name, outcomes in (("a", [1, -1, 1]), ("b", [1, -1, -1])):
        run.add(name, outcomes * 50, game="words", traits=traits, word_index=[0, 1, 2] * 50)
    run.add("c", [1, 1, 1, -1] * 50, "d", traits=LENGTHS, turns=[7, 9, 9, 9] * 50)
    return run


def test_the_report_has_its_parts_in_order_and_needs_no_other_file(two_games):
    page = Page(two_games)
    parts = ["words", "All words are known.", "Hardest words", "jazz", "Wins by word length"]
    parts += ["Score of whoever moves first", "Game lengths", "Speed", "playout run game"]
    places = [page.texts.index(part) for part in parts]
    assert places == sorted(places)
    assert page.tags.count("svg") == 2
    assert "http" not in page.source.replace("http-equiv", "")

    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', page.source)) <= set(ids)
    styles = " ".join(value for name, value in page.attributes if name == "style")
    assert "var(--series-1)" in styles
    assert "#" not in styles


def test_charts_carry_their_data(two_games):
    words, board = map(game_charts, analyse(two_games.path).games)
    by_length = words[1].data.filter(name="a")
    assert by_length.select("value", "share").rows() == [(2, 1), (4, 0.5)]
    # A hundred games tell no more of four-letter words than their two words do.
    expected = stats.binomtest(1, 2).proportion_ci(method="exact")
    assert by_length.select("low", "high").row(1) == pytest.approx(tuple(expected), abs=0.002)
    assert board[2].data.select("value", "share").rows() == [(7, 0.25), (8, 0), (9, 0.75)]


@pytest.mark.parametrize(("words", "games"), [(5, 3000), (300, 300), (3000, 100)])
def test_bands_by_length_cover_the_rate_of_such_words(run, rng, words, games):
    lengths = np.repeat(np.arange(1, 61), words)
    traits = run.words([f"{n}".zfill(length + 6) for n, length in enumerate(lengths)])
    for name in "abcdefgh":
        index = rng.integers(0, len(lengths), 60 * games, np.int32)
        outcomes = rng.choice([1, -1], len(lengths), p=[0.6, 0.4])[index]
        run.add(name, outcomes, traits=traits, word_index=index, chunk=10**6)
    bands = game_charts(analyse(run.path).games[0])[1].data
    covered = (bands["low"] <= 0.6) & (bands["high"] >= 0.6)
    assert len(covered) == 480 and 0.92 <= covered.mean() <= (1 if words < 100 else 0.98)


@pytest.mark.parametrize(
    ("lost", "caption"),
    [
        (
            25,
            "25 of the 30 that came up were lost every time. These tie with 15 others not listed.",
        ),
        (11, "These tie with 1 other not listed."),
        (10, "lost every time. Among equal scores, the most played come first."),
        (9, "The last ties with 20 others not listed."),
        (1, "came up was lost every time. The last 9 tie with 20 others not listed."),
    ],
)
def test_the_hardest_words_say_when_they_are_among_ties(run, lost, caption):
    traits = run.words([f"word{n}" for n in range(40)])
    run.add("a", [-1] * lost + [1] * (30 - lost), traits=traits, word_index=np.arange(30))
    assert caption in render_report(analyse(run.path))


def test_names_and_words_stay_text(run):
    name = '_<script>$x^$ "#0072b2" 日本&'
    traits = run.words(["<script>"])
    by_word = Breakdown("score", "word", name, name)
    traits = Traits(False, (name,), (*traits.breakdowns, by_word), traits.lookup)
    run.add(name, [1, -1], game=name, traits=traits, word_index=[0, 0])
    run.add("bell\x07", [1, -1], game=name, traits=traits, word_index=[0, 0])
    page = Page(run)
    assert "script" not in page.tags
    assert {name, "<script>", r"bell\x07"} <= set(page.texts) & set(page.chart_texts)


def test_an_unfinished_run_says_so(run):
    run.add("a", [], "b", planned=10, traits=LENGTHS)
    run.add("a", [1], game="solo", planned=10, traits=LENGTHS)
    texts = Page(run).texts
    assert "No games have been played yet." in texts
    assert "partial run: 1 of 10 games" in texts
