"""One matchup's results, added up chunk by chunk."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ..folder.chunks import Chunk
from ..folder.lookup import Lookup
from ..folder.manifest import Breakdown, Matchup
from ..folder.stored_games import read_columns
from ..statistics.elo import elo_estimate
from ..statistics.intervals import Estimate, bounded_mean, mean_of, open_mean, win_rate
from ..statistics.tally import Numbers, Tally, count_values, divided
from .breakdowns import (
    ByValue,
    Column,
    OutcomeCounts,
    UnitTotals,
    UnusableBreakdown,
    start_breakdown,
)
from .losses.blunders import Judged
from .losses.lost_words import Feature
from .losses.openings import Pairs, count_pairs, is_countable
from .variety import Variety

POINTS = Breakdown("mean", "points", "Points", "points")
_SLICE = 1 << 19  # games added at a time: even, and few enough to stay in the processor's cache
FEW_GAMES = 1 << 12  # of a matchup, for its outcomes to be kept: a read costs more than they do


@dataclass(frozen=True)
class Result:
    """Counts are for `matchup.strategy`. Estimates are None until there is a game."""

    matchup: Matchup
    chunks: tuple[Chunk, ...]  # those counted
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: Mapping[int, int]  # games by `Forfeit` code, negative for the opponent's
    score: Estimate | None
    mean_turns: float | None
    points: Estimate | None
    first_player_wins: int | None
    first_player_pairs: Tally  # by the score of whoever moved first
    seconds: float
    thinking: tuple[float, ...]  # seconds, for the strategy and its opponent
    moves: tuple[int, ...]  # that each chose in that time
    variety: Variety  # of the first games of a two-player matchup
    by_value: Mapping[Breakdown, ByValue]
    means: Mapping[Breakdown, Estimate]
    judged: tuple[Judged, ...] = ()  # the strategy's moves and the opponent's, if graded
    waiting: tuple[float, ...] = (0.0, 0.0)  # seconds for a core, under a clock
    pairs: Pairs = field(default_factory=Pairs)
    lost_features: tuple[Feature, ...] = ()  # of a solo game's "hardest" words
    held: Mapping[Chunk, Numbers] = field(default_factory=dict)  # the outcomes, if they are few

    def read(self, chunk: Chunk, column: str) -> Numbers:
        if column == "outcome" and chunk in self.held:
            return self.held[chunk]
        return read_columns(chunk, [column])[column].to_numpy()

    @cached_property
    def first_player_score(self) -> Estimate | None:
        if not (self.games and self.first_player_pairs):
            return None
        return for_all_deals(bounded_mean(self.first_player_pairs, 0, 1), self.matchup, self.games)

    @property
    def elo(self) -> Estimate | None:
        return elo_estimate(self.score) if self.score and self.matchup.opponent else None

    @property
    def own_forfeits(self) -> int:
        return sum(games for code, games in self.forfeits.items() if code > 0)

    @property
    def opponent_forfeits(self) -> int:
        return sum(games for code, games in self.forfeits.items() if code < 0)

    @property
    def games_per_second(self) -> float | None:
        return self.games / self.seconds if self.seconds > 0 else None

    @property
    def seconds_per_move(self) -> float | None:
        return self.thinking[0] / self.moves[0] if self.moves[0] else None

    @property
    def opponent_seconds_per_move(self) -> float | None:
        return self.thinking[1] / self.moves[1] if self.moves[1] else None

    @property
    def is_partial(self) -> bool:
        """Whether games are still to be played."""
        return self.games < self.matchup.games_due

    @property
    def is_short(self) -> bool:
        """Whether it has fewer games than were asked for: it is partial, or a bot was retired."""
        return self.games < self.matchup.games

    @property
    def is_self_play(self) -> bool:
        opponent = self.matchup.opponent
        return opponent is not None and opponent.key == self.matchup.strategy.key

    @property
    def repeats(self) -> bool:
        return self.variety.repeats

    @property
    def distinct_games(self) -> int | None:
        return self.variety.distinct or None


def games_per_unit(matchup: Matchup) -> int:
    """The two games of a pair share a deal, so only pairs are independent."""
    return 2 if matchup.opponent else 1


def is_deterministic(matchup: Matchup) -> bool:
    """As its strategies declare, or as it was seen to be."""
    return bool(matchup.repeatable) or all(player.deterministic for player in matchup.players)


def for_all_deals(score: Estimate, matchup: Matchup, games: int) -> Estimate:
    """A score's interval, given that an exact run does not sample its deals."""
    if not matchup.exact:
        return score
    if is_deterministic(matchup):
        score = Estimate.exactly(score.value)
    if games >= matchup.games:
        return score
    # The deals come in order, so those played say nothing of the rest, which may go either way.
    played = games / matchup.games
    low, high = score.low * played, 1 - (1 - score.high) * played
    return Estimate(score.value, low, max(high, score.value))


class Totals:
    """The running sums of one matchup, all Python integers or as wide as they can get."""

    def __init__(self, matchup: Matchup, lookup: Lookup | None, most_games: int) -> None:
        self.matchup = matchup
        self.unit = games_per_unit(matchup)
        self.chunks: list[Chunk] = []
        # Solo: the outcome. Pairs: 3 x the outcome when moving first + that when moving second.
        self.outcomes: Counter[int] = Counter()
        self.forfeits: Counter[int] = Counter()
        self.turns = 0
        self.seconds = 0.0
        self.thinking = [0.0, 0.0]
        self.waiting = [0.0, 0.0]
        self.moves = [0, 0]
        self.fingerprints: list[int] = []
        self.deals: list[int] = []
        self.breakdowns: dict[Breakdown, UnitTotals | OutcomeCounts] = {}
        self.unusable: dict[Breakdown, str] = {}
        self.held: dict[Chunk, Numbers] = {}
        self.openings = lookup if is_countable(matchup, lookup) else None
        self.by_opening = np.zeros((self.openings.rows if self.openings else 0, 9), np.int64)
        if matchup.traits.points:
            self.breakdowns[POINTS] = UnitTotals(Column("points", None), self.unit)
        for breakdown in matchup.traits.breakdowns:
            try:
                started = start_breakdown(breakdown, lookup, self.unit, most_games)
                self.breakdowns[breakdown] = started
            except UnusableBreakdown as reason:
                self.unusable[breakdown] = str(reason)

    @property
    def columns(self) -> set[str]:
        declared = {each.column.stored_as for each in self.breakdowns.values()}
        return {
            "outcome",
            "turns",
            "forfeit",
            *declared,
            *([self.openings.key] if self.openings else []),
        }

    def add(self, chunk: Chunk, games: pl.DataFrame | None = None) -> None:
        """`games` are the chunk's `columns`, if they have been read."""
        games = read_columns(chunk, self.columns) if games is None else games
        if chunk.stop <= FEW_GAMES:
            self.held[chunk] = games["outcome"].to_numpy().copy()
        for part in games.iter_slices(_SLICE) if len(games) > _SLICE else [games]:
            self._add_games(part)
        notes = chunk.notes()
        self.chunks.append(chunk)
        self.seconds += notes.seconds
        self.fingerprints += notes.fingerprints
        self.deals += notes.deals
        for side, (seconds, moves) in enumerate(zip(notes.thinking, notes.moves, strict=False)):
            self.thinking[side] += seconds
            self.moves[side] += moves
        for side, seconds in enumerate(notes.waiting):
            self.waiting[side] += seconds

    def merge(self, other: Totals) -> None:
        """Takes in the sums of other chunks of the same matchup."""
        self.chunks = sorted(self.chunks + other.chunks)
        self.outcomes.update(other.outcomes)
        self.forfeits.update(other.forfeits)
        self.held |= other.held
        self.by_opening += other.by_opening
        self.turns += other.turns
        self.seconds += other.seconds
        self.fingerprints += other.fingerprints
        self.deals += other.deals
        for side in range(2):
            self.thinking[side] += other.thinking[side]
            self.waiting[side] += other.waiting[side]
            self.moves[side] += other.moves[side]
        for breakdown, reason in other.unusable.items():
            self.unusable[breakdown] = reason
            self.breakdowns.pop(breakdown, None)
        self._for_each_breakdown(lambda breakdown, sums: sums.merge(other.breakdowns[breakdown]))

    def _add_games(self, games: pl.DataFrame) -> None:
        outcomes = games["outcome"].to_numpy()
        if self.unit == 2:
            outcomes = 3 * outcomes[0::2] + outcomes[1::2]
        self.outcomes.update(count_values(outcomes))
        if self.openings:
            self.by_opening += count_pairs(games, outcomes, self.openings)
        self.forfeits.update(count_values(games["forfeit"].to_numpy()))
        self.turns += int(games["turns"].to_numpy().sum(dtype=np.int64))
        self._for_each_breakdown(lambda _, sums: sums.add(games))

    def _for_each_breakdown(self, change: Callable[[Breakdown, Any], None]) -> None:
        for breakdown, sums in list(self.breakdowns.items()):
            try:
                change(breakdown, sums)
            except UnusableBreakdown as reason:
                self.unusable[breakdown] = str(reason)
                del self.breakdowns[breakdown]

    def finish(self, judged: tuple[Judged, ...] = (), lost: tuple[Feature, ...] = ()) -> Result:
        games = self.unit * self.outcomes.total()
        score = first_player_wins = None
        first_player_quarters = Counter[int]()
        if self.unit == 1:
            outcomes = self.outcomes
            if games:
                score = win_rate(outcomes[1], outcomes[0], outcomes[-1])
        else:
            outcomes = Counter[int]()
            quarters = Counter[int]()
            first_player_wins = 0
            for first in (-1, 0, 1):
                for second in (-1, 0, 1):
                    pairs = self.outcomes.get(3 * first + second, 0)
                    outcomes[first] += pairs
                    outcomes[second] += pairs
                    quarters[2 + first + second] += pairs
                    first_player_quarters[2 + first - second] += pairs
                    first_player_wins += pairs * ((first == 1) + (second == -1))
            if games:
                score = bounded_mean(divided(quarters, 4), 0, 1)

        by_value, means = {}, {}
        for breakdown, sums in self.breakdowns.items() if games else ():
            if isinstance(sums, UnitTotals):
                means[breakdown] = self._mean(sums, games)
            else:
                by_value[breakdown] = sums.finish()
        return Result(
            matchup=self.matchup,
            chunks=tuple(self.chunks),
            games=games,
            wins=outcomes[1],
            draws=outcomes[0],
            losses=outcomes[-1],
            forfeits={code: count for code, count in sorted(self.forfeits.items()) if code},
            score=for_all_deals(score, self.matchup, games) if score else None,
            mean_turns=self.turns / games if games else None,
            points=means.get(POINTS),
            first_player_wins=first_player_wins,
            first_player_pairs=divided(first_player_quarters, 4),
            seconds=self.seconds,
            thinking=tuple(self.thinking),
            moves=tuple(self.moves),
            waiting=tuple(self.waiting),
            variety=Variety.of(self.fingerprints, self.deals, is_deterministic(self.matchup)),
            by_value=by_value,
            means=means,
            pairs=Pairs.of(self.outcomes) if self.unit == 2 else Pairs(),
            held=self.held,
            judged=judged,
            lost_features=lost,
        )

    def _mean(self, sums: UnitTotals, games: int) -> Estimate:
        tally = divided(sums.totals.tally(), self.unit)
        if self.matchup.exact and games < self.matchup.games:
            return Estimate(mean_of(tally), -math.inf, math.inf)
        if self.matchup.exact and is_deterministic(self.matchup):
            return Estimate.exactly(mean_of(tally))
        return open_mean(tally)
