"""Results by opening, in two-player games. Both games of a pair have the same one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...folder.lookup import Lookup
from ...folder.manifest import Entry, Matchup
from ...statistics.tally import Integers

MOST_OPENINGS = 1 << 12  # of a list, to count each: in a longer one, few come up twice
KEPT = 3  # at each end of a list
# A pair's code is 3 x the strategy's outcome when moving first + that when moving second + 4.
_FIRST, _SECOND = np.repeat([-1, 0, 1], 3), np.tile([-1, 0, 1], 3)


class Pairs(NamedTuple):
    """How many pairs of games went each way, for a matchup's strategy."""

    won_both: int = 0
    lost_both: int = 0
    by_seat: int = 0  # the same seat won both, whoever had it
    with_draw: int = 0

    @classmethod
    def of(cls, codes: Mapping[int, int]) -> Pairs:
        """From a count of 3 x one game's outcome + the other's."""
        decided = codes.get(4, 0), codes.get(-4, 0), codes.get(2, 0) + codes.get(-2, 0)
        return cls(*decided, sum(codes.values()) - sum(decided))


class Opening(NamedTuple):
    text: str
    score: float
    games: int


@dataclass(frozen=True)
class Openings:
    """Of a game with a list of them. Each list starts with the lowest score."""

    met: int
    first_player: tuple[Opening, ...]  # at both ends
    worst: tuple[tuple[Entry, tuple[Opening, ...]], ...]  # for each strategy


def is_countable(matchup: Matchup, lookup: Lookup | None) -> bool:
    return bool(matchup.opponent and lookup and len(lookup.schema) > 1) and (
        lookup is not None and lookup.rows <= MOST_OPENINGS
    )


def count_pairs(games: pl.DataFrame, codes: Integers, lookup: Lookup) -> NDArray[np.int64]:
    """(openings, 9), by the pair's code. Rows that name no listed opening count nowhere."""
    if lookup.key not in games.columns:
        return np.zeros((lookup.rows, 9), np.int64)
    openings = games[lookup.key].to_numpy()[0::2].astype(np.int64)
    cells = (9 * openings + codes + 4)[(openings >= 0) & (openings < lookup.rows)]
    return np.bincount(cells, minlength=9 * lookup.rows).reshape(-1, 9)


class OpeningTotals:
    """Over a game's matchups: at each opening, the games and the sum of their outcomes."""

    def __init__(self) -> None:
        self._first_player: NDArray[np.int64] | int = 0
        self._players: dict[str, tuple[Entry, NDArray[np.int64]]] = {}

    def add(self, matchup: Matchup, pairs: NDArray[np.int64]) -> None:
        games, lead = 2 * pairs.sum(axis=1), pairs @ (_FIRST + _SECOND)
        self._first_player = self._first_player + np.array([games, pairs @ (_FIRST - _SECOND)])
        if matchup.key[1] != matchup.key[2]:
            for player, sign in zip(matchup.players, (1, -1), strict=True):
                _, sums = self._players.get(player.key, (player, 0))
                self._players[player.key] = player, sums + np.array([games, sign * lead])

    def finish(self, lookup: Lookup | None) -> Openings | None:
        if not lookup or isinstance(self._first_player, int):
            return None
        texts = lookup.table.select(lookup.schema.names()[1]).collect().to_series().to_list()

        def in_order(sums: NDArray[np.int64]) -> list[Opening]:
            met = np.flatnonzero(sums[0])
            games, leads = sums[:, met]
            scores = (1 + leads / games) / 2
            order = np.lexsort((-games, scores))
            return [Opening(str(texts[met[n]]), float(scores[n]), int(games[n])) for n in order]

        everyone = in_order(self._first_player)
        if len(everyone) < 2:
            return None
        ends = (*everyone[:KEPT], *everyone[KEPT:][-KEPT:])
        worst = ((player, tuple(in_order(sums)[:KEPT])) for player, sums in self._players.values())
        return Openings(len(everyone), ends, tuple(each for each in worst if each[1]))
