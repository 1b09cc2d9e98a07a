"""A task: one chunk's worth of play. This is all that a worker does."""

import threading
import uuid
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from time import perf_counter
from typing import Any, BinaryIO

import numpy as np
import xxhash

from ...kernels.game import Deals, Game
from ...reports.folder.chunks import FINGERPRINTED_GAMES, ChunkNotes, chunk_name
from ..supervision.faults import Incidents
from ..supervision.guard import Guard
from .chunk_files import OutcomeFile, RecordFile
from .lineup import Lineup
from .match import Match
from .players import close_idle_players, end_strays
from .referee import Played

_BATCHES_A_TASK = 4  # at the least, so that a task ends near its time
_FASTEST_GROWTH = 64
_MOST_LANES_WITH_BOTS = 65536  # a bot's arrays may be far larger than a built-in's
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Task:
    """Play games `start` to `stop - 1`, or as many from `start` on as fit in `seconds`.

    A strike ends it with that pair of games, so a matchup can be retired between any two chunks.
    """

    matchup: int
    lineup: Lineup
    seed: int
    exact: bool
    record: str
    start: int
    stop: int
    seconds: float
    games_per_second: float | None  # if known
    stored_as: int | None = None  # the matchup's number, where `matchup` names only a part of it

    @property
    def number(self) -> int:
        return self.matchup if self.stored_as is None else self.stored_as


@dataclass(frozen=True)
class TaskResult:
    """A chunk that waits for the run's owner to move it into place."""

    start: int
    stop: int
    seconds: float
    name: str
    path: Path
    incidents: Incidents
    is_spoilt: bool = False  # its process is not to be used again


def perform(
    guard: Guard | None, task: Task, scratch: Path, stop: threading.Event | None = None
) -> TaskResult:
    guard = guard or Guard()
    end_strays(guard)
    match = Match(replace(task.lineup, game=_first_met(task.lineup.game)), stop, guard)
    path = scratch / uuid.uuid4().hex
    with path.open("wb") as file:
        reached, seconds = _play(task, match, file, guard.incidents)
    match.release()
    name = chunk_name(task.start, reached, path.read_bytes())
    return TaskResult(task.start, reached, seconds, name, path, guard.incidents, guard.is_spoilt())


def forget_matches() -> None:
    """Drops what tasks have kept for later ones."""
    close_idle_players()
    _first_met.cache_clear()


@lru_cache(maxsize=2)
def _first_met(game: Game[Any]) -> Game[Any]:
    """An equal game from an earlier task, which has its word list and tables loaded."""
    return game


def _play(task: Task, match: Match, file: BinaryIO, incidents: Incidents) -> tuple[int, float]:
    game, notes = match.game, ChunkNotes()
    sink: OutcomeFile | RecordFile
    has_ids = game.has_board_ids and task.record != "outcomes"
    if not (has_ids or task.record == "moves" or task.lineup.keeps_moves):
        sink = OutcomeFile(file, match, task.number, task.start)
    else:
        import polars  # noqa: F401  (before the clock starts)

        sink = RecordFile(
            file, match, task.number, task.start, task.record, task.lineup.keeps_moves
        )
    deal = task.start // game.players
    last = min(task.stop, task.start + sink.most_games) // game.players
    fingerprinted = FINGERPRINTED_GAMES // 2 if game.players == 2 else 0
    is_digested = task.exact and task.lineup.has_bots
    lanes = min(game.lanes, _MOST_LANES_WITH_BOTS) if task.lineup.has_bots else game.lanes
    share = task.seconds / _BATCHES_A_TASK
    size = (task.games_per_second or 0) * share / game.players
    began = now = perf_counter()
    while deal < last and not incidents.strikes and (now == began or now - began < task.seconds):
        sampled = deal < fingerprinted
        count = max(int(size), 1)
        count = min(
            count + -(deal + count) % (match.block or 1),
            lanes,
            (min(last, fingerprinted) if sampled else last) - deal,
        )
        deals = Deals(task.seed ^ task.lineup.salt, deal, count, task.exact)
        rows = match.play(deals, sampled or is_digested or sink.keeps_moves)
        if is_digested:
            notes.digest = ((notes.digest or 0) + _digest(rows, deal * game.players)) % 2**64
        if sampled:
            notes.fingerprints += _fingerprints(rows)
            dealt = game.dealt(deals).repeat(2, axis=0)[: len(rows)]
            notes.deals += [xxhash.xxh32_intdigest(each.tobytes()) for each in dealt]
        sink.add(rows)
        deal += len(rows) // game.players
        before, now = now, perf_counter()
        size = count * min(share / max(now - before, 1e-9), _FASTEST_GROWTH)

    def finished_notes() -> str:
        notes.seconds = perf_counter() - began
        notes.thinking = [max(player.seconds, 0.0) for player in match.players]
        notes.waiting = [player.waited for player in match.players]
        notes.moves = [player.moves for player in match.players]
        notes.strikes = [list(map(int, strike)) for strike in incidents.strikes]
        return notes.to_json()

    sink.close(finished_notes)
    return deal * game.players, notes.seconds


def _fingerprints(rows: Played) -> list[int]:
    assert rows.moves is not None
    games = enumerate(zip(rows.moves, rows.columns["turns"].tolist(), strict=True))
    return [xxhash.xxh32_intdigest(moves[:turns].tobytes(), i % 2) for i, (moves, turns) in games]


def _digest(rows: Played, first: int) -> int:
    """The same for the same games, however they are cut into batches."""
    assert rows.moves is not None
    hashes = np.arange(first, first + len(rows), dtype=np.uint64) << np.uint64(4)
    hashes += rows.columns["status"].astype(np.uint64)
    for turn, moves in enumerate(rows.moves.T):
        mixed = (hashes * _ODD + moves.astype(np.uint64)) * _ODD
        hashes = np.where(turn < rows.columns["turns"], mixed ^ mixed >> np.uint64(29), hashes)
    return int(hashes.sum())
