"""Paired differences between strategies that met the same deals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, pairwise
from typing import Literal

from ..folder.manifest import Entry
from ..statistics.intervals import ALPHA, Estimate, bounded_mean, mean_of, open_mean, p_value
from ..statistics.significance import holm, open_p_value
from ..statistics.tally import Numbers, Spread, divided, widened
from .results import Result, games_per_unit, is_deterministic

MOST_FOR_ALL_PAIRS = 12  # a larger field compares its leader with each of the others
Measure = Literal["outcome", "points"]  # the column that is compared


@dataclass(frozen=True)
class Difference:
    """`ahead`'s score or points less `behind`'s, on the games that both have. Never negative."""

    ahead: Result
    behind: Result
    games: int
    estimate: Callable[[], Estimate]  # makes `gap`, of which a large tournament shows few
    p: float  # for this comparison alone
    adjusted_p: float  # by Holm's method, within its field
    comparisons: int  # that the adjustment allows for
    is_identical: bool  # every deal gave both the same result

    @cached_property
    def gap(self) -> Estimate:
        """Its interval is for this comparison alone."""
        gap = self.estimate()
        return -gap if gap.value < 0 else gap

    @property
    def is_clear(self) -> bool:
        return self.adjusted_p < ALPHA


def comparable(results: Sequence[Result]) -> list[Result]:
    """Those with games, but for unfinished exact runs, whose first deals are no fair sample."""
    return [each for each in results if each.games and not (each.matchup.exact and each.is_short)]


def by_points(results: Sequence[Result]) -> list[Result]:
    """Those that have points, the most first."""
    means = [(each.points.value, each) for each in results if each.points]
    return [each for _, each in sorted(means, key=lambda pair: -pair[0])]


def paired_differences(
    ranked: Sequence[Result], on_read: Callable[[int], None], measure: Measure = "outcome"
) -> tuple[Difference, ...]:
    """Compares results that met the same deals, given best first. `on_read` gets games read."""
    field = comparable(ranked)
    if len(field) < 2:
        return ()
    tallies: list[tuple[Result, Result, Spread]] = []
    if len(field) <= MOST_FOR_ALL_PAIRS:
        tallies += _tally_gaps(field, list(combinations(range(len(field)), 2)), on_read, measure)
    else:
        for start in range(1, len(field), MOST_FOR_ALL_PAIRS):
            batch = [field[0], *field[start : start + MOST_FOR_ALL_PAIRS]]
            tallies += _tally_gaps(
                batch, [(0, other) for other in range(1, len(batch))], on_read, measure
            )

    # The leader was picked by these same games, so every pair that could have been counts.
    comparisons = math.comb(len(field), 2)
    unit = games_per_unit(field[0].matchup)
    tests = [_test(one, other, counts, unit, measure) for one, other, counts in tallies]
    adjusted = holm([p for _, p in tests], comparisons)
    differences = []
    for (one, other, counts), (gap, p), adjusted_p in zip(tallies, tests, adjusted, strict=True):
        if mean_of(counts.tally()) < 0:
            one, other = other, one
        games, same = unit * counts.units, set(counts.tally()) == {0}
        differences.append(Difference(one, other, games, gap, p, adjusted_p, comparisons, same))
    return tuple(differences)


def _test(
    one: Result, other: Result, counts: Spread, unit: int, measure: Measure
) -> tuple[Callable[[], Estimate], float]:
    tally = divided(counts.tally(), 2 * unit if measure == "outcome" else unit)
    if one.matchup.exact and is_deterministic(one.matchup) and is_deterministic(other.matchup):
        gap = mean_of(tally)
        return partial(Estimate.exactly, gap), 0.0 if gap else 1.0
    if measure == "points":
        return partial(open_mean, tally), open_p_value(tally)
    return partial(bounded_mean, tally, -1, 1), p_value(tally, -1, 1)


def _tally_gaps(
    results: Sequence[Result],
    pairs: Sequence[tuple[int, int]],
    on_read: Callable[[int], None],
    measure: Measure,
) -> list[tuple[Result, Result, Spread]]:
    """Walks the results side by side, and tallies each pair's gap on each unit."""
    readers = [_UnitReader(result, on_read, measure) for result in results]
    chunks = [chunk for result in results for chunk in result.chunks]
    edges = sorted({edge for chunk in chunks for edge in (chunk.start, chunk.stop)})
    gaps = {pair: Spread() for pair in pairs}
    for start, stop in pairwise(edges):
        outcomes = [reader.read(start, stop) for reader in readers]
        for (one, other), counts in gaps.items():
            ours, theirs = outcomes[one], outcomes[other]
            if ours is not None and theirs is not None:
                counts.add(ours - theirs)
    return [
        (results[one], results[other], counts)
        for (one, other), counts in gaps.items()
        if counts.units
    ]


class _UnitReader:
    """A matchup's outcomes or points, summed over each unit, holding one chunk at a time."""

    def __init__(self, result: Result, on_read: Callable[[int], None], measure: Measure) -> None:
        self._result, self._measure = result, measure
        self._unit = games_per_unit(result.matchup)
        self._chunks = list(reversed(result.chunks))
        self._held: Numbers | None = None
        self._on_read = on_read

    def read(self, start: int, stop: int) -> Numbers | None:
        """None in a gap. Ranges must come in order, and never cross the edge of a chunk."""
        while self._chunks and self._chunks[-1].stop <= start:
            self._chunks.pop()
            self._held = None
        if not self._chunks or self._chunks[-1].start > start:
            return None
        chunk = self._chunks[-1]
        if self._held is None:
            values = self._result.read(chunk, self._measure)
            if self._measure == "points":  # their sums and gaps may outgrow the stored type
                values = widened(values)
            self._held = values if self._unit == 1 else values[0::2] + values[1::2]
            self._on_read(len(values))
        return self._held[(start - chunk.start) // self._unit : (stop - chunk.start) // self._unit]


@dataclass(frozen=True)
class Field:
    """Strategies that met the same deals and the same opponent, if any."""

    opponent: Entry | None
    ranked: tuple[Result, ...]  # best first; those with no games last
    differences: tuple[Difference, ...]
    point_differences: tuple[Difference, ...] = ()  # in games with points


def is_round_robin(fields: Sequence[Field]) -> bool:
    """Whether the strategies meet each other, and not just a set of opponents."""
    opponents = {field.opponent.key for field in fields if field.opponent}
    return len(fields) > 1 and any(
        result.matchup.strategy.key in opponents and not result.is_self_play
        for field in fields
        for result in field.ranked
    )
