"""Chooses a few of each strategy's losses in one game, from its matchups' first rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
import polars as pl

from ...kernels.game import Array
from ...reports.folder.chunks import Forfeit
from ...reports.folder.judged_moves import judged_games, judged_indexes, judged_name, read_grades
from ...reports.folder.manifest import Matchup
from ...reports.folder.stored_games import find_chunks, scan_files

LOSSES_EACH = 3
MOST_GAMES = 120
_MOST_SCANS_EACH, _MOST_SCANS = 12, 400  # matchups
_MOST_ROWS, _MOST_CHUNKS = 100_000, 4  # of a matchup
_SLOWEST_GAME = 1.0  # seconds


@dataclass(frozen=True)
class Pick:
    matchup: Matchup
    side: int  # of the strategy for whose sake it is shown
    index: int
    outcome: int  # for that side
    is_judged: bool
    seconds: float  # to play its deal again; 0 if its moves are stored
    place: int = 0  # among that strategy's picks


@dataclass(frozen=True)
class _Scan:
    """Those of a matchup's first games that can be shown."""

    matchup: Matchup
    index: Array
    outcome: Array
    turns: Array
    forfeit: Array
    is_judged: Array
    thrower: Array  # the side that last moved into a lost position, or -1
    seconds: float

    def pick(self, side: int, row: int) -> Pick:
        index, outcome = int(self.index[row]), int(self.outcome[row]) * (1 - 2 * side)
        return Pick(self.matchup, side, index, outcome, bool(self.is_judged[row]), self.seconds)

    def losses(self, side: int) -> list[Pick]:
        """The quickest, and then the first. In order: thrown away, judged, others, forfeits."""
        rows = np.flatnonzero(self.outcome == 2 * side - 1)
        kinds = 3 * (self.forfeit[rows] != 0) + (self.thrower[rows] != side) + ~self.is_judged[rows]
        chosen: list[int] = []
        for kind in range(6):
            if len(alike := rows[kinds == kind]):
                chosen += alike[np.argmin(self.turns[alike])], *alike[:LOSSES_EACH]
        return [self.pick(side, row) for row in list(dict.fromkeys(chosen))[:LOSSES_EACH]]


def sample_losses(folder: Path, matchups: list[Matchup], has_moves: bool) -> list[Pick]:
    """Each strategy's first before any's second. One that has no loss gets another game."""
    sides = defaultdict(list)
    for matchup in matchups:
        for side, entry in enumerate(matchup.players):
            sides[entry.key].append((matchup, side))
    by_number = {matchup.number: matchup for matchup in matchups}

    @cache
    def scan(number: int) -> _Scan | None:
        return _scan(folder, by_number[number], has_moves)

    judged = {each.number for each in matchups if (folder / judged_name(each)).exists()}
    strategies = list(sides.values())[:MOST_GAMES]
    wanted = min(LOSSES_EACH, MOST_GAMES // len(strategies))
    tried = min(_MOST_SCANS_EACH, _MOST_SCANS // len(strategies))
    picks = []
    for own in strategies:
        own = [each for each in own if each[0].number in judged] or own
        spread = sorted(own[:: -(-len(own) // tried)], key=lambda each: not each[0].keeps_moves)
        scans = ((found, side) for matchup, side in spread if (found := scan(matchup.number)))
        picks += [replace(each, place=k) for k, each in enumerate(_picks(scans, wanted))]
    return sorted(picks, key=lambda pick: (pick.place, pick.outcome >= 0))


def _picks(scans: Iterator[tuple[_Scan, int]], wanted: int) -> list[Pick]:
    """Against different opponents, where it lost to several."""
    others = []

    def by_matchup() -> Iterator[list[Pick]]:
        for scan, side in scans:
            others.append(scan.pick(side, 0))
            if losses := scan.losses(side):
                yield losses

    in_turn = filter(None, chain(*zip_longest(*islice(by_matchup(), wanted))))
    return sorted(in_turn, key=lambda pick: not pick.is_judged)[:wanted] or others[:1]


def _scan(folder: Path, matchup: Matchup, has_moves: bool) -> _Scan | None:
    players = len(matchup.players)
    parts: list[pl.DataFrame] = []
    seconds = timed = 0.0
    try:
        for chunk in find_chunks(folder, matchup)[:_MOST_CHUNKS]:
            if wanted := _MOST_ROWS - sum(map(len, parts)):
                seconds, timed = seconds + chunk.notes().seconds, timed + chunk.stop - chunk.start
                columns = scan_files(chunk.path).select("game_index", "outcome", "turns", "forfeit")
                parts.append(columns.head(wanted).collect())
    except (OSError, KeyError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    is_stored = has_moves or matchup.keeps_moves
    if not parts or (seconds := 0 if is_stored else seconds / timed) > _SLOWEST_GAME:
        return None
    index, outcome, turns, forfeit = (column.to_numpy() for column in pl.concat(parts))
    # To play a time-out or a crash again would be slow, and a deal is played from both seats.
    is_safe = (abs(forfeit) <= Forfeit.ILLEGAL_MOVE) | is_stored
    if not (kept := np.repeat(is_safe.reshape(-1, players).all(axis=1), players)).any():
        return None
    rows = index[kept], outcome[kept], turns[kept], forfeit[kept]
    return _Scan(matchup, *rows, *_judged(folder, matchup, index[kept]), players * seconds)


def _judged(folder: Path, matchup: Matchup, index: Array) -> tuple[Array, Array]:
    thrower = np.full(len(index), -1)
    if games := judged_games(folder, matchup):
        throws = read_grades(folder / judged_name(matchup))[0].filter(
            pl.col("before") > -1, after=-1
        )
        last = throws.unique("game_index", keep="last")
        for side in 0, 1:
            thrower[np.isin(index, last.filter(by_strategy=not side)["game_index"])] = side
    return np.isin(index, judged_indexes(matchup, games)), thrower
