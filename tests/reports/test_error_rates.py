"""Whole analyses of simulated runs: how often their intervals miss and their sentences err."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from playout.reports.analysis import results, run_analysis
from playout.reports.folder.chunks import Chunk, ChunkNotes, Forfeit
from playout.reports.folder.manifest import Entry, Manifest, Matchup, Traits
from playout.reports.wording.verdicts import verdicts

RUNS = 400
ELO = 400 / np.log(10)
CLAIM = re.compile(r"beats|outscores|clearly ahead of (?!0 )")
ROUND_ROBIN, GAUNTLET = list(combinations(range(5), 2)), [(n, 0) for n in range(1, 5)]


@pytest.fixture
def analysed(monkeypatch):
    """Analyses {(one, other): columns} with no files."""
    stored = {}
    monkeypatch.setattr(results, "read_columns", lambda chunk, _: stored[chunk.path])
    monkeypatch.setattr(run_analysis, "read_together", lambda *_: {})
    monkeypatch.setattr(run_analysis, "sound_chunks", lambda chunks, *_: iter(chunks))
    monkeypatch.setattr(run_analysis, "read_judged", lambda *_: ())
    monkeypatch.setattr(Chunk, "notes", lambda _: ChunkNotes(1, [], [], []))

    def analyse(played):
        matchups, chunks = [], {}
        for number, (sides, columns) in enumerate(played.items()):
            games = len(columns["outcome"])
            zeros = np.zeros(games, np.int8)
            stored[sides] = pl.DataFrame({"turns": zeros, "forfeit": zeros} | columns)
            one, other = (Entry(str(n), str(n), str(n), {}) for n in sides)
            traits = Traits(points="points" in columns)
            matchups.append(
                Matchup(number, Entry("", "", "", {}), one, other, games, traits=traits)
            )
            chunks[number] = [Chunk(0, games, sides)]
        manifest = Manifest(0, "outcomes", tuple(matchups))
        return run_analysis._analyse(Path(), manifest, chunks, None).games[0]

    return analyse


@pytest.mark.parametrize(
    ("meetings", "has_points"), [(ROUND_ROBIN, False), (GAUNTLET, False), (GAUNTLET, True)]
)
def test_five_equal_bots_are_told_apart_in_at_most_one_tournament_in_twenty(
    analysed, rng, meetings, has_points
):
    errors = unadjusted = 0
    for _ in range(RUNS):
        played = {sides: {"outcome": rng.choice([-1, 1], 400)} for sides in meetings}
        for columns in played.values() if has_points else ():
            columns["points"] = rng.integers(0, 5, 400)
        game = analysed(played)
        errors += bool(CLAIM.search(" ".join(verdicts(game))))
        unadjusted += any(not each.elo.low < 0 < each.elo.high for each in game.ranked)
    assert errors / RUNS <= 0.05 and unadjusted / RUNS > 0.12


class Mirrored:
    """Settings whose choices part in one pair in ten. The others are won by one seat."""

    STRENGTHS = np.array([0, 0.03, -0.05])

    def score(self, one, other):
        return expit(self.STRENGTHS[one] - self.STRENGTHS[other])

    def play(self, rng, meetings, pairs):
        by_seat = rng.choice([-1, 0, 1], (pairs, 1)) * [1, -1]
        quirks, luck = rng.random((3, pairs, 1)) < 1 - 0.9**0.5, rng.random((3, pairs, 2))
        for one, other in meetings:
            parted = (luck[one] - luck[other]) % 1 < 0.5 + (self.score(one, other) - 0.5) / 0.1
            outcomes = np.where(quirks[one] | quirks[other], 2 * parted - 1, by_seat)
            yield {"outcome": outcomes.ravel()}


class Book:
    """Deterministic players, on twelve openings that are drawn again and again."""

    GAMES = np.random.default_rng(1).integers(-1, 2, (3, 3, 12, 2))

    def score(self, one, other):
        return (self.GAMES[one, other].mean() + 1) / 2

    def play(self, rng, meetings, pairs):
        openings = rng.integers(0, 12, pairs)
        for one, other in meetings:
            yield {"outcome": self.GAMES[one, other, openings].ravel()}


class Forfeits:
    """Player 1 crashes on one deal in twenty, in both games and against everyone."""

    def score(self, one, other):
        usual = Mirrored().score(one, other)
        return 0.95 * usual + 0.05 * {one: 0, other: 1}.get(1, usual)

    def play(self, rng, meetings, pairs):
        crashes = np.repeat(rng.random(pairs) < 0.05, 2)
        usual = Mirrored().play(rng, meetings, pairs)
        for (one, other), columns in zip(meetings, usual, strict=True):
            side = crashes * {one: 1, other: -1}.get(1, 0)
            outcomes = np.where(side, -side, columns["outcome"])
            yield {"outcome": outcomes, "forfeit": side * Forfeit.ERROR.value}


def settled_ratings(world, meetings):
    """Where the ratings tend, by Zermelo's iteration on the true scores."""
    scores, odds = np.zeros((3, 3)), np.ones(3)
    for one, other in meetings:
        scores[one, other] = world.score(one, other)
        scores[other, one] = 1 - scores[one, other]
    for _ in range(500):
        odds = scores.sum(axis=1) / ((scores + scores.T) / (odds + odds[:, None])).sum(axis=1)
    return ELO * np.log(odds)


@pytest.mark.parametrize("world", [Mirrored(), Book(), Forfeits()], ids=lambda w: type(w).__name__)
@pytest.mark.parametrize(
    ("pairs", "runs", "least", "most"),
    [(3000, 700, 0.94, 0.97), (300, 150, 0.92, 1), (15, 100, 0.92, 1)],
)
def test_scores_differences_and_ratings_cover_the_truth(
    analysed, rng, world, pairs, runs, least, most
):
    meetings = [(0, 1), (0, 2), (1, 2)]
    true_ratings = settled_ratings(world, meetings)
    covered = {"scores": [], "differences": [], "ratings": []}

    def note(kind, estimate, truth):
        covered[kind].append(estimate.low <= truth <= estimate.high)

    def true_score(result):
        return world.score(*(int(each.name) for each in result.matchup.players))

    for _ in range(runs):
        game = analysed(dict(zip(meetings, world.play(rng, meetings, pairs), strict=True)))
        for result in game.ranked:
            note("scores", result.score, true_score(result))
        for each in (each for field in game.fields for each in field.differences):
            note("differences", each.gap, true_score(each.ahead) - true_score(each.behind))
        rated = game.tournament.ratings
        truth = true_ratings - true_ratings[int(rated[game.tournament.anchor].player.name)]
        for each in (each for each in rated if not each.is_anchor):
            note("ratings", each.elo, truth[int(each.player.name)])
    shares = {kind: np.mean(hits) for kind, hits in covered.items()}
    assert all(least <= share <= most for share in shares.values()), shares
