import re
from html.parser import HTMLParser

import pytest
from scipy import stats

from playout.reports.analysis.run_analysis import analyse
from playout.reports.charts.game_charts import game_charts
from playout.reports.folder.manifest import Breakdown, Traits
from playout.reports.output.html import write_report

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
    parts = ["words", "All words are known.", "Wins by word length", "Hardest words", "jazz"]
    parts += ["First-player advantage", "Game lengths", "Speed", "playout run game"]
    places = [page.texts.index(part) for part in parts]
    assert places == sorted(places)
    assert page.tags.count("svg") == 5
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
    expected = stats.binomtest(50, 100).proportion_ci(method="wilson")
    assert by_length.select("low", "high").row(1) == pytest.approx(tuple(expected))
    assert board[2].data.select("value", "share").rows() == [(7, 0.25), (8, 0), (9, 0.75)]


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
