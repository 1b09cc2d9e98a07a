"""Adds up the breakdowns that a game declares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..folder.lookup import Lookup
from ..folder.manifest import Breakdown
from ..statistics.tally import LARGEST, Integers, Numbers, Spread, count_cells, widened

KINDS = ("score", "hardest", "histogram", "mean")
HARDEST_KEPT = 10
MOST_VALUES = 1 << 16  # of a column of the games, or kept for a "score" or a "histogram"
_BLOCK = 1 << 18  # values ranked at a time, to keep temporary arrays small


class UnusableBreakdown(Exception):
    """The message says what is wrong with the breakdown's column."""


@dataclass(frozen=True)
class ByValue:
    """Results at each value of a column: in order of value, or the hardest first."""

    # value, games, wins, draws, losses; and `deals`, if `Column` has them
    columns: Mapping[str, Integers | pl.Series]
    values_met: int  # `rows` may keep fewer
    never_scored: int  # values at which every game was lost
    tied: int = 0  # of the hardest: values left out of `rows` that score the same as its last
    is_by_value: bool = False  # `rows` are to be sorted so

    @cached_property
    def rows(self) -> pl.DataFrame:
        """Made on demand: a large tournament shows few of its matchups' breakdowns."""
        rows = pl.DataFrame(dict(self.columns))
        return rows.sort("value") if self.is_by_value else rows


class Column:
    """A column of the games or of their lookup table, as numbers."""

    def __init__(self, name: str, lookup: Lookup | None) -> None:
        self.name = name
        self.lookup = lookup if lookup and name in lookup.schema else None
        self.stored_as = self.lookup.key if self.lookup else name

    def numbers(self, games: pl.DataFrame) -> Numbers:
        if not self.lookup:
            if games.schema.get(self.name) != pl.Float64:
                return self._stored(games)
            fractions = games[self.name].to_numpy()
            if not -LARGEST <= fractions.min() <= fractions.max() <= LARGEST:
                raise UnusableBreakdown(f"`{self.name}` is not always within {LARGEST:g} of 0")
            return fractions
        if not self.lookup.schema[self.name].is_integer():
            raise UnusableBreakdown(f"`{self.name}` does not hold whole numbers")
        return self.lookup.numbers(self.name).take(self._stored(games))

    def codes(self, games: pl.DataFrame) -> Integers:
        """Equal for games with equal values. `values` turns them back."""
        groups = self.lookup.grouping(self.name).group_of_row if self.lookup else None
        return self._stored(games) if groups is None else groups.take(self._stored(games))

    def values(self, codes: Integers) -> Integers | pl.Series:
        return self.lookup.values(self.name, codes) if self.lookup else codes

    def deals(self, codes: Integers) -> Integers | None:
        """How many rows of the lookup table have each value, if values are groups of them."""
        grouping = self.lookup.grouping(self.name) if self.lookup else None
        if grouping is None or grouping.group_of_row is None:
            return None
        return count_cells(grouping.group_of_row, grouping.size)[codes]

    def _stored(self, games: pl.DataFrame) -> Integers:
        if self.stored_as not in games.columns:
            raise UnusableBreakdown(f"there is no column `{self.stored_as}`")
        column = games[self.stored_as]
        if column.dtype == pl.Boolean:
            column = column.cast(pl.Int8)
        if not column.dtype.is_integer() or column.has_nulls():
            raise UnusableBreakdown(f"`{self.stored_as}` does not hold whole numbers")
        stored = column.to_numpy()
        if self.lookup and not 0 <= stored.min() <= stored.max() < self.lookup.rows:
            raise UnusableBreakdown(f"`{self.stored_as}` points outside the lookup table")
        return stored


class UnitTotals:
    """The tally of a column's total over each unit: a game, or a pair of games."""

    def __init__(self, column: Column, unit: int) -> None:
        self.column = column
        self.unit = unit
        self.totals = Spread()

    def add(self, games: pl.DataFrame) -> None:
        values = self.column.numbers(games)
        if self.unit == 2:
            values = widened(values[0::2]) + widened(values[1::2])
        self.totals.add(values)

    def merge(self, other: UnitTotals) -> None:
        self.totals.merge(other.totals)


class OutcomeCounts:
    """Losses, draws and wins at each value of a column, for at most `most_games` games."""

    def __init__(self, breakdown: Breakdown, column: Column, most_games: int) -> None:
        self.breakdown = breakdown
        self.column = column
        size = column.lookup.grouping(column.name).size if column.lookup else 0
        # 32 bits halve the memory for millions of words, where no count can outgrow them.
        self._counts = np.zeros((size, 3), np.uint32 if most_games < 1 << 32 else np.uint64)
        self._first = 0  # the code of row 0

    def add(self, games: pl.DataFrame) -> None:
        codes = self.column.codes(games)
        self._make_room(int(codes.min()), int(codes.max()) + 1)
        counts = self._counts.reshape(-1)
        # In the narrowest type, where a negative step wraps round and comes right.
        cells = codes.astype(np.min_scalar_type(len(counts)))
        cells *= 3
        cells += games["outcome"].to_numpy().astype(cells.dtype)
        cells += (1 - 3 * self._first) % (1 << 8 * cells.itemsize)
        if len(counts) <= 2 * len(cells):
            counts += count_cells(cells, len(counts)).astype(counts.dtype)
        else:
            np.add.at(counts, cells, counts.dtype.type(1))

    def merge(self, other: OutcomeCounts) -> None:
        if size := len(other._counts):
            self._make_room(other._first, other._first + size)
            self._counts[other._first - self._first :][:size] += other._counts

    def finish(self) -> ByValue:
        is_hardest = self.breakdown.kind == "hardest"
        kept: Integers = np.empty(0, np.intp)
        met = never_scored = 0
        for start in range(0, len(self._counts), _BLOCK):
            losses, draws, wins = self._counts[start : start + _BLOCK].T
            scored = (draws | wins) != 0
            played = np.flatnonzero(scored | (losses != 0))
            met += len(played)
            never_scored += len(played) - int(np.count_nonzero(scored))
            kept = np.concatenate((kept, start + played))
            if is_hardest or len(kept) > MOST_VALUES:
                kept = self._hardest(kept) if is_hardest else self._commonest(kept)
        losses, draws, wins = self._counts[kept].astype(np.int64).T
        counts = {"games": losses + draws + wins, "wins": wins, "draws": draws, "losses": losses}
        rows = {"value": self.column.values(kept + self._first), **counts}
        if is_hardest:
            return ByValue(rows, met, never_scored, self._left_out_ties(kept))
        if self.breakdown.kind == "score" and (deals := self.column.deals(kept)) is not None:
            rows["deals"] = deals
        return ByValue(rows, met, never_scored, is_by_value=True)

    def lost_shares(self, most: int) -> tuple[Integers, NDArray[np.float64]]:
        """The codes of at most so many values that came up, evenly spaced, and each one's."""
        met = np.flatnonzero(self._counts.any(axis=1))
        met = met[:: -(-len(met) // most) or 1]
        counts = self._counts[met].astype(np.float64)
        return met + self._first, counts[:, 0] / counts.sum(axis=1)

    def _left_out_ties(self, kept: Integers) -> int:
        if len(kept) < HARDEST_KEPT:
            return 0
        listed = _scores(self._counts[kept])
        blocks = (self._counts[at : at + _BLOCK] for at in range(0, len(self._counts), _BLOCK))
        level = sum(np.count_nonzero(_scores(block) == listed[-1]) for block in blocks)
        return int(level - np.count_nonzero(listed == listed[-1]))

    def _hardest(self, rows: Integers) -> Integers:
        """The lowest scores; among equals the most played, which are the surest."""
        counts = self._counts[rows]
        games = counts.sum(axis=1, dtype=np.int64)
        return rows[np.lexsort((-games, _scores(counts)))[:HARDEST_KEPT]]

    def _commonest(self, rows: Integers) -> Integers:
        games = self._counts[rows].sum(axis=1, dtype=np.int64)
        return rows[np.argsort(-games, kind="stable")[:MOST_VALUES]]

    def _make_room(self, start: int, stop: int) -> None:
        if not len(self._counts):
            self._first = start
        before = max(0, self._first - start)
        after = max(0, stop - self._first - len(self._counts))
        if before or after:
            if len(self._counts) + before + after > MOST_VALUES:
                raise UnusableBreakdown(f"`{self.column.name}` spans over {MOST_VALUES:,} values")
            held = self._counts
            self._counts = np.zeros((before + len(held) + after, 3), held.dtype)
            self._counts[before : before + len(held)] = held
            self._first -= before


def _scores(counts: Integers) -> NDArray[np.float64]:
    """Not a number where there is no game."""
    losses, draws, wins = counts.astype(np.float64).T
    with np.errstate(invalid="ignore"):
        return np.asarray((wins + draws / 2) / (losses + draws + wins))


def start_breakdown(
    breakdown: Breakdown, lookup: Lookup | None, unit: int, most_games: int
) -> UnitTotals | OutcomeCounts:
    if breakdown.kind not in KINDS:
        raise UnusableBreakdown(f"its kind is not one of {', '.join(KINDS)}")
    column = Column(breakdown.column, lookup)
    if breakdown.kind == "mean":
        return UnitTotals(column, unit)
    return OutcomeCounts(breakdown, column, most_games)
