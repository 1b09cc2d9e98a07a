"""Why games were lost: by judged moves, by forfeit, by opening and by the words."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from playout.reports.analysis.run_analysis import analyse
from playout.reports.folder.judged_moves import GAMES_KEY, SCHEMA, judged_name
from playout.reports.folder.manifest import Traits
from playout.reports.output.html import render_report
from playout.reports.output.summary_text import render_summary
from playout.reports.wording.losses import loss_sentences


def judge(run, games, opening=0):
    """Each game is the value for the strategy at the start, and after each move."""
    rows = []
    for index, values in enumerate(games):
        for turn in range(len(values) - 1):
            own = (index + turn) % 2 == 0
            before, after = (value if own else -value for value in values[turn : turn + 2])
            rows.append((index, opening + turn + 1, own, before, after))
    names = ["game_index", "move_number", "by_strategy", "before", "after"]
    moves = pl.DataFrame(rows, schema={name: SCHEMA[name] for name in names}, orient="row")
    path = run.path / judged_name(run.matchups[-1])
    path.parent.mkdir(exist_ok=True)
    pl.concat([pl.DataFrame(schema=SCHEMA), moves], how="diagonal").write_parquet(
        path, metadata={GAMES_KEY: str(len(games))}
    )


@pytest.mark.parametrize(("opening", "dealer"), [(0, "seat"), (2, "opening")])
def test_each_judged_loss_is_dealt_thrown_or_forfeited(run, opening, dealer):
    run.add("a", [-1, -1, -1, 1, -1, -1], "b", forfeit=[0, 0, 1, 0, 0, 0], chunk=2)
    games = [
        [0, -1, 0, 0, 0, -1, -1],  # a's first blunder is given back, and its third move loses
        [-1, -1, -1, -1],
        [0, -1, -1],  # a forfeit, whatever came before
        [0, 1, 1],
    ]
    judge(run, games, opening)
    analysis = analyse(run.path)
    assert loss_sentences(analysis.games[0], 9) == [
        f"a lost 3 of 4 judged games: it threw away 1 (at move {opening + 5}), "
        f"was dealt 1 by the {dealer} and forfeited 1.",
        f"b lost 1 of 4 judged games: it threw it away (at move {opening + 1}).",
    ]
    assert "a lost 3 of 4 judged games" in render_summary(analysis, "table")
    assert f"By the {dealer}" in render_report(analysis)


def test_forfeits_are_told_without_a_judge(run):
    run.add("a", [1, 1, 1, -1], "b", forfeit=[-2, -1, 0, 0])
    assert loss_sentences(analyse(run.path).games[0], 9) == [
        "b lost 3 games, 2 of them by forfeit."
    ]


def test_results_by_opening_count_both_seats_and_both_sides(run):
    table = pl.DataFrame({"opening_index": [0, 1, 2], "opening": ["11", "44", "<b>"]})
    table.write_parquet(run.path / "openings.parquet")
    traits = replace(Traits(), lookup="openings.parquet", deal_name="opening")
    # The first player wins "11", a wins "44", and a loses "<b>" when first and draws when second.
    outcomes, index = [1, -1, 1, 1, -1, 0] * 5, [0, 0, 1, 1, 2, 2] * 5
    run.add("a", outcomes, "b", traits=traits, opening_index=index, chunk=4)
    analysis = analyse(run.path)
    openings = analysis.games[0].openings
    assert openings.first_player == (("<b>", 0.25, 10), ("44", 0.5, 10), ("11", 1, 10))
    worst = {player.label: its[0] for player, its in openings.worst}
    assert worst == {"a": ("<b>", 0.25, 10), "b": ("44", 0, 10)}
    assert analysis.results[0].pairs == (5, 0, 5, 5)
    assert "&lt;b&gt;" in render_report(analysis)


@pytest.fixture
def words(rng):
    letters = list("abcdefghij") * 4 + ["z"]
    return sorted({"".join(rng.choice(letters, rng.integers(4, 10))) for _ in range(4000)})


def features(run, words, rng, chances):
    """For a strategy with each of these chances of losing each word."""
    traits, index = run.words(words), np.arange(len(words))
    for name, chance in enumerate(chances):
        outcomes = np.where(rng.random(len(words)) < chance, -1, 1)
        run.add(f"s{name}", outcomes, traits=traits, word_index=index, chunk=10**6)
    return [result.lost_features for result in analyse(run.path).results]


def test_a_planted_length_and_letter_are_found(run, words, rng):
    is_short, has_z = np.array([(len(word) <= 5, "z" in word) for word in words]).T
    ((length, letter),) = features(run, words, rng, [0.05 + 0.25 * is_short + 0.4 * has_z])
    assert (length.kind, length.text, length.words) == ("shorter", "5", is_short.sum())
    assert (letter.kind, letter.text, letter.words) == ("letter", "z", has_z.sum())
    assert letter.lost == pytest.approx(0.45 + 0.25 * is_short[has_z].mean(), abs=0.06)
    (sentence,) = loss_sentences(analyse(run.path).games[0], 1)
    assert "of up to 5 letters" in sentence and 'with "z"' in sentence


def test_a_letter_is_found_for_a_strategy_that_loses_most_words(run, words, rng):
    has_z = np.array(["z" in word for word in words])
    ((letter,),) = features(run, words, rng, [0.7 + 0.3 * has_z])
    assert (letter.kind, letter.text, letter.lost) == ("letter", "z", 1)


def test_chance_gives_no_features_and_length_gives_no_spellings(run, words, rng):
    is_long = np.array([len(word) > 7 for word in words])
    found = features(run, words, rng, [0.01, 0.05, 0.3] * 6 + [0.6 * is_long])
    assert not any(found[:-1])
    assert [(each.kind, each.text) for each in found[-1]] == [("longer", "8")]
