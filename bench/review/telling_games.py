"""Picks a few telling games from a run, plays them again and draws them for the report."""

import contextlib
import io
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import numpy as np
import polars as pl

from ...kernels.game import Array
from ...reports.folder.manifest import Matchup, read_manifest
from ...reports.folder.short_labels import with_short_labels
from ...reports.folder.stored_games import find_chunks, scan_files
from ...reports.folder.telling_games import TellingGame, write_telling_games
from ..planning.restoring import restore_lineup
from .past_games import Wanted, past_games
from .replay import Replayed

_MOST_SETTINGS = 12  # of games; the report draws no more
_MOST_MATCHUPS = 500  # that are scanned, over all of those
_MOST_ROWS, _MOST_ROWS_EACH, _MOST_CHUNKS_EACH = 4_000_000, 100_000, 4
_SLOWEST_GAME = 1.0  # seconds
_PLAYING_SECONDS = 2.0  # in all, going by the stored speeds
_LAST_START = 6.0  # seconds; for bots that are slow to load, which those speeds leave out


@dataclass(frozen=True)
class _Scan:
    """A matchup's first games."""

    matchup: Matchup
    index: Array
    outcome: Array
    turns: Array
    is_clean: Array  # no forfeit in the game, or in its pair
    seconds: float  # to play one deal


@dataclass(frozen=True)
class _Pick:
    title: str
    scan: _Scan
    row: int

    @property
    def index(self) -> int:
        return int(self.scan.index[self.row])


def store_telling_games(folder: Path, jobs: int) -> None:
    """Never fails: a game that cannot be read, played again or drawn is left out."""
    with contextlib.suppress(Exception):
        write_telling_games(folder, list(_telling_games(folder, jobs)))


def _telling_games(folder: Path, jobs: int) -> Iterator[TellingGame]:
    manifest, began = with_short_labels(read_manifest(folder)), monotonic()
    by_game: dict[tuple[str, bool], list[Matchup]] = defaultdict(list)
    for matchup in manifest.matchups:
        by_game[matchup.game.key, matchup.exact].append(matchup)
    settings = list(by_game.values())[:_MOST_SETTINGS]
    most_matchups = _MOST_MATCHUPS // len(settings)
    rows = _MOST_ROWS // sum(len(each[:most_matchups]) for each in settings)
    rows = min(rows - rows % 1000, _MOST_ROWS_EACH)
    seconds_left = _PLAYING_SECONDS
    for matchups in settings:
        if monotonic() - began > _LAST_START:
            return
        scans = [scan for m in matchups[:most_matchups] if (scan := _scan(folder, m, rows))]
        picks = []
        for pick in _picks(scans):
            if pick.scan.seconds <= seconds_left:
                seconds_left -= pick.scan.seconds
                picks.append(pick)
        with contextlib.suppress(Exception):
            yield from _drawn(folder, manifest.seed, picks, jobs)


def _scan(folder: Path, matchup: Matchup, most_rows: int) -> _Scan | None:
    players = 2 if matchup.opponent else 1
    parts: list[pl.DataFrame] = []
    seconds = timed = 0.0
    try:
        for chunk in find_chunks(folder, matchup)[:_MOST_CHUNKS_EACH]:
            if wanted := most_rows - sum(map(len, parts)):
                seconds, timed = seconds + chunk.notes().seconds, timed + chunk.stop - chunk.start
                columns = scan_files(chunk.path).select("game_index", "outcome", "turns", "forfeit")
                parts.append(columns.head(wanted).collect())
    except (OSError, KeyError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    seconds *= not matchup.keeps_moves  # such games are read, not played
    if not parts or seconds / timed > _SLOWEST_GAME:
        return None
    index, outcome, turns, forfeit = (column.to_numpy() for column in pl.concat(parts))
    is_clean = np.repeat(~forfeit.reshape(-1, players).any(axis=1), players)
    return _Scan(matchup, index, outcome, turns, is_clean, players * seconds / timed)


def _picks(scans: list[_Scan]) -> list[_Pick]:
    """The best scorer's quickest loss and quickest win, and the longest game of all."""
    sides = defaultdict(list)  # by strategy: (scan, the outcome that is a win for it)
    totals, games, labels = Counter[str](), Counter[str](), {}
    for scan in scans:
        for entry, sign in (scan.matchup.strategy, 1), (scan.matchup.opponent, -1):
            if entry:
                sides[entry.key].append((scan, sign))
                totals[entry.key] += sign * int(scan.outcome.sum(dtype=np.int64))
                games[entry.key] += len(scan.outcome)
                labels[entry.key] = entry.label
    if not sides:
        return []
    leader = max(sides, key=lambda key: totals[key] / games[key])
    picks = [
        _extreme(
            f"A quick {noun} for {labels[leader]}",
            [(scan, scan.outcome == sign * result) for scan, sign in sides[leader]],
            direction=1,
        )
        for noun, result in (("loss", -1), ("win", 1))
    ]
    picks.append(_extreme("A long game", [(scan, scan.is_clean) for scan in scans], direction=-1))
    different: dict[tuple[int, int], _Pick] = {}
    for pick in filter(None, picks):
        different.setdefault((pick.scan.matchup.number, pick.index), pick)
    return list(different.values())


def _extreme(title: str, among: list[tuple[_Scan, Array]], direction: int) -> _Pick | None:
    """The first of the shortest games, or with a direction of -1 the longest."""
    picks = [
        _Pick(title, scan, int(rows[np.argmin(direction * scan.turns[rows])]))
        for scan, chosen in among
        if len(rows := np.flatnonzero(chosen & scan.is_clean))
    ]
    return min(picks, key=lambda pick: direction * int(pick.scan.turns[pick.row]), default=None)


def _drawn(folder: Path, seed: int, picks: list[_Pick], jobs: int) -> list[TellingGame]:
    matchups = {pick.scan.matchup.number: pick.scan.matchup for pick in picks}
    wanted = [
        Wanted(
            matchup,
            restore_lineup(folder, matchup),
            sorted(pick.index for pick in picks if pick.scan.matchup is matchup),
        )
        for matchup in matchups.values()
    ]
    is_slow = sum(pick.scan.seconds for pick in picks) > _SLOWEST_GAME
    with contextlib.redirect_stderr(io.StringIO()):  # the run has shown its bots' faults
        past = past_games(folder, seed, wanted, jobs if is_slow else 1)
    drawn = []
    for pick in picks:
        place = list(matchups).index(pick.scan.matchup.number)
        for row in past[place].sound().filter(game_index=pick.index).iter_rows(named=True):
            game = Replayed(seed, pick.scan.matchup, wanted[place].lineup, row)
            game.finish()
            caption = f"{game.result()} {game.screen.ending(game.single)}".strip()
            picture = game.screen.picture(game.single, caption)
            drawn.append(TellingGame(pick.scan.matchup.number, pick.index, pick.title, picture))
    return drawn
