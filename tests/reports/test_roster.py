"""The roster, short labels and retirements, from folders that are made up."""

import csv
import io
import json
import re
from html import unescape
from itertools import combinations

import pytest

from playout.reports import summarize
from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.bot_records import FirstFault, output_path, write_faults
from playout.reports.folder.manifest import Entrant, Retirement
from playout.reports.output.figures import write_figures
from playout.reports.output.html import render_report
from playout.reports.output.summary_text import render_summary
from playout.reports.wording.cautions import run_warnings
from playout.reports.wording.digits import time_a_move

KEYS = "entry strategy status rank score games forfeits seconds_per_move problem"
WIN, EVEN, LOSS = [1, 1], [1, -1], [-1, -1]


def render(run, format, view="roster"):
    return render_summary(analyse(run.path), format, view=view, width=80)


def roster(run, *keys):
    return [tuple(row[key] for key in keys) for row in json.loads(render(run, "json"))]


def enrol(run, *names, others=()):
    bots = [run.bot(f"class/{name}/bot.py:move") for name in names]
    entrants = [Entrant(n, f"class/{n}", (bot.name,)) for n, bot in zip(names, bots, strict=True)]
    run.amend(roster=(*entrants, *others))
    return bots


@pytest.fixture
def lab(run):
    others = Entrant("di.py", "class/di.py", (), ("It broke\nat line 1.",))
    ann, bo, cy = enrol(run, "ann", "bo", "cy", others=(others, Entrant("ed", "class/ed")))
    run.add(ann, [1, -1, -1, -1] * 25, bo)
    late = {"planned": 100, "retirement": Retirement(1, 3, 3, 4)}
    run.add(ann, WIN * 2, cy, forfeit=[-3, -3, -3, 0], **late)
    run.add(bo, EVEN * 50, cy, forfeit=[0, 2] + [0] * 98)
    return run


def test_everyone_has_a_row_and_each_opponent_weighs_the_same(lab):
    assert roster(lab, "entry", "status", "rank", "score", "games", "forfeits") == [
        ("ann", "played", 1, 0.625, 104, 0),
        ("bo", "played", 1, 0.625, 200, 1),
        ("cy", "retired", 3, 0.25, 104, 3),
        ("di.py", "failed", None, None, 0, 0),
        ("ed", "no bot", None, None, 0, 0),
    ]
    assert [problem for (problem,) in roster(lab, "problem")][:4] == [
        None,
        "It forfeited 1 of 200 games (1 by an error).",
        "It was retired from 1 of 2 matchups after 3 time-outs, and 96 games were never played.",
        "It broke at line 1.",
    ]
    both_sides = (100 * 2e-6 + 100 * 6e-3) / 300
    assert roster(lab, "seconds_per_move")[1] == pytest.approx((both_sides,))


def test_every_format_has_every_entry(lab):
    assert list(json.loads(render(lab, "json"))[0]) == KEYS.split()
    assert next(csv.reader(io.StringIO(render(lab, "csv")))) == KEYS.split()
    for format in "table", "csv", "markdown", "latex":
        text = render(lab, format)
        assert all(part in text for part in ("ann", "di.py", "no bot", "It broke at line 1."))
    assert max(map(len, render(lab, "table").splitlines())) <= 80


def test_people_see_the_ranking_first_and_short_labels_and_programs_the_stored_ones(lab, tmp_path):
    for format in "table", "markdown":
        text = render(lab, format, "matchups")
        assert text.lstrip("# ").startswith("Ranking") and "ann" in text
        assert format == "table" or "ann vs bo" in text
        assert "class/" not in text
    for view in "matchups", "ratings", "differences", "roster":
        assert "class/bo/bot.py:move" in render(lab, "json", view)
    with pytest.warns(UserWarning, match="^game: (bo|cy) "):
        assert summarize(lab.path)["strategy"][0] == "class/ann/bot.py:move"
    chart = write_figures(analyse(lab.path), tmp_path / "figures")[0]
    assert "class/ann" in chart.with_suffix(".csv").read_text()
    assert ">ann<" in chart.read_text()


def test_a_label_has_only_what_tells_it_apart(run):
    labels = {
        "c/ann/bot.py:move": "ann",
        "c/bo/bot.py:move": "bo/bot",
        "c/bo/old.py:move": "bo/old",
        "c/cy/bot.py:A": "cy:A",
        "c/cy/bot.py:B.best": "cy:B.best",
        "c/di.py:move": "di",
        "c/random.py:move": "random.py",
        "one/mine.py:move": "one",
        "two/mine.py:move": "two",
        "lone.py:move": "lone",
    }
    homes = "ann", "bo", "cy", "di.py", "random.py"
    run.amend(
        roster=tuple(
            Entrant(
                home, f"c/{home}", tuple(name for name in labels if name.startswith(f"c/{home}"))
            )
            for home in homes
        )
    )
    extra = run.bot("deep.py:P", "(depth=2)"), run.bot("x.py:move", label="x.py, mended")
    for bot in (*map(run.bot, labels), *extra):
        run.add(bot, EVEN, "random")
    shown = [result.matchup.strategy.label for result in analyse(run.path).results]
    assert shown == [*labels.values(), "deep(depth=2)", "x.py, mended"]
    assert [entry for (entry,) in roster(run, "entry")].count("cy") == 2


def test_a_yardstick_and_extra_matchups_change_no_rank(run):
    ann, bo, cy = enrol(run, "ann", "bo", "cy")
    for bot, outcomes in (ann, EVEN), (bo, WIN), (cy, LOSS):
        run.add(bot, outcomes, run.bot("tutor.py:move"))
    run.add(ann, WIN * 9, "random")
    run.add(run.bot("late.py:move"), WIN, "random")
    assert roster(run, "entry", "rank", "score") == [
        ("bo", 1, 1),
        ("ann", 2, 0.5),
        ("cy", 3, 0),
        ("late.py", None, 1),
        ("tutor.py", None, 0.5),
    ]


def test_settings_of_a_game_weigh_the_same_and_other_games_are_ranked_apart(run):
    ann, bo, cy = enrol(run, "ann", "bo", "cy")
    easy, hard = (run.entry("solo", label=f"solo({n})", lives=n) for n in (9, 3))
    for bot, game, outcomes in (ann, easy, WIN * 9), (ann, hard, LOSS), (bo, easy, WIN):
        run.add(bot, outcomes, game=game)
    run.add(bo, EVEN, game=hard)
    run.add("random", WIN, cy)
    assert roster(run, "entry", "rank", "score") == [("bo", 1, 0.75), ("ann", 2, 0.5), ("cy", 1, 0)]
    assert "Ranking in game" in render(run, "table")


def test_a_run_with_no_bots_lists_its_strategies_and_an_old_one_its_failures(run):
    run.add("a", WIN, "b")
    assert roster(run, "strategy", "rank") == [("a", 1), ("b", 2)]
    run.amend(unloaded={"class/x.py:move": "It broke."})
    assert roster(run, "entry", "status", "problem") == [("class/x.py", "failed", "It broke.")]


def test_a_retired_matchup_is_no_partial_run_and_has_no_exact_score(run):
    bot = run.bot("slow.py:guess", deterministic=True)
    run.add(bot, [1] * 10, planned=100, exact=True, retirement=Retirement(0, 3, 3, 10))
    analysis = analyse(run.path)
    said = " ".join([*run_warnings(analysis), render(run, "table", "matchups")])
    assert "slow was retired" in said and "90 games were never played" in said
    assert "partial" not in said + render_report(analysis) and "(exact)" not in said
    assert analysis.results[0].score.low == pytest.approx(0.1)


@pytest.mark.parametrize(("faulty", "more"), [(4, []), (13, ["3 more players forfeited games."])])
def test_forfeits_are_told_once_for_each_player(run, faulty, more):
    for one, other in combinations(range(14), 2):
        run.add(f"p{one}", LOSS, f"p{other}", forfeit=[int(one < faulty), 0])
    told = [line for line in run_warnings(analyse(run.path)) if "forfeited" in line]
    assert len(told[:10]) == min(faulty, 10) and told[10:] == more
    assert "p0 forfeited 13 of 26 games" in told[0]


def test_a_time_too_short_to_measure_is_under_the_floor():
    assert list(map(time_a_move, (4e-11, 2e-9, None))) == ["under 1 ns", "2.0 ns", "-"]


def test_an_entrys_part_has_its_own_records_as_text(run):
    name, tag = "<i>Zoé", "<script>alert(1)</script>"
    bot = run.bot(f"class/{name}/bot.py:move", shape="rows of X and O", cautions=(f"Mind {tag}",))
    [other] = enrol(run, "zoe", others=[Entrant(name, f"class/{name}", (bot.name,))])
    run.add(other, WIN, bot, forfeit=[0, -2])
    write_faults(run.path, bot.name, [FirstFault(2, 0, 1, f"Traceback\nKeyError: {tag}")])
    output_path(run.path, bot.name).write_text(f"{tag}\x1b[2J\n" * 500 + "the end")
    page = render_report(analyse(run.path))
    assert "<script" not in page and "<i>" not in page and "the end" not in page
    assert page.index('id="roster"') < page.index('class="warnings"')
    parts = dict(re.findall(r'class="entry" id="(.*?)">(.*?)</section>', page, re.DOTALL))
    assert set(parts) == set(re.findall('href="#(entry.*?)"', page)) == {"entry-i-zoe", "entry-zoe"}
    text = unescape(re.sub("<.*?>", "", parts["entry-i-zoe"]))
    for part in "Rank 2 of 2", "rows of X and O", f"Mind {tag}", f"Traceback\nKeyError: {tag}":
        assert part in text
    assert rf"{tag}\x1b[2J" in text and "--matchup 0 --index 1" in text
    assert "KeyError" not in parts["entry-zoe"]
