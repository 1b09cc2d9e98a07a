"""The games that are still to play, and which stretch of them a free worker takes next."""

import bisect
import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from ...reports.folder.chunks import MOST_GAMES, Chunk, list_chunks
from ...reports.folder.manifest import Matchup
from ..playing.lineup import Lineup
from ..supervision.retirement import Standing

_SHORTEST_TASK = 0.05  # seconds; a shorter one is not worth sharing out
_FADE = 0.85  # at each task: a machine's load changes, and so does a player with a memory
_MANY_TIMED = 8  # matchups


@dataclass
class Pending:
    """One matchup's unplayed games."""

    number: int
    lineup: Lineup
    exact: bool
    gaps: list[tuple[int, int]]  # (start, stop), in order, that no worker has taken
    standing: Standing | None = None  # if a bot can be retired from it
    tasks: int = 0  # that workers have now
    played: int = 0  # by this command
    seconds: float = 0.0
    stored_as: int | None = None  # as in `Task`
    lately: tuple[float, float] = 0.0, 0.0  # seconds and games, with earlier tasks' fading
    left: int = field(init=False)  # not yet stored, whether taken or not

    def __post_init__(self) -> None:
        self.left = self.untaken

    @property
    def untaken(self) -> int:
        return sum(stop - start for start, stop in self.gaps)

    @property
    def games_per_second(self) -> float | None:
        return self.played / self.seconds if self.seconds else None

    @property
    def cost(self) -> float | None:
        """Seconds a game, of late."""
        seconds, games = self.lately
        return seconds / games if games else None


def gaps_between(chunks: Iterable[Chunk], games: int) -> list[tuple[int, int]]:
    gaps, reached = [], 0
    for start, stop in [*((chunk.start, chunk.stop) for chunk in chunks), (games, games)]:
        if reached < min(start, games):
            gaps.append((reached, min(start, games)))
        reached = max(reached, stop)
    return gaps


class Backlog:
    """Hands out the matchup with the most work left first, so that all workers end together.

    Matchups of unknown speed come before all others. With `in_order`, for a test that may stop at
    any game, the lowest unplayed index comes first.
    """

    def __init__(self, matchups: Iterable[Pending], in_order: bool = False) -> None:
        self._in_order = in_order
        self.matchups: dict[int, Pending] = {}
        self.games = self.left = 0
        self._queue: list[tuple[float, int, int]] = []  # (rank, stamp, number)
        self._stamps: dict[int, int] = {}  # each matchup's one entry that counts
        self._clock = 0
        for pending in matchups:
            self.add(pending)

    def add(self, pending: Pending) -> None:
        if pending.left:
            self.matchups[pending.number] = pending
            self.games, self.left = self.games + pending.left, self.left + pending.left
            self._enqueue(pending)

    def take(self, workers: int, seconds: float) -> tuple[Pending, int, int] | None:
        """A matchup and a stretch of it, for a task of about this many seconds."""
        while self._queue:
            _, stamp, number = heapq.heappop(self._queue)
            if self._stamps.get(number) == stamp:
                break
        else:
            return None
        del self._stamps[number]
        pending = self.matchups[number]
        size: float = pending.untaken / max(workers - len(self._stamps), 1)
        if rate := pending.games_per_second:
            size = min(max(size, rate * _SHORTEST_TASK), rate * seconds)
        elif self._in_order:
            size = 1
        players = pending.lineup.game.players
        size = math.ceil(min(size, MOST_GAMES) / players) * players
        start, stop = pending.gaps.pop(0)
        if start + size < stop:
            pending.gaps.insert(0, (start + size, stop))
            stop = start + size
        pending.tasks += 1
        self._enqueue(pending)
        return pending, start, stop

    def record(self, number: int, start: int, reached: int, stop: int, seconds: float) -> None:
        """A task that took `start` to `stop` played up to `reached`. The rest comes back."""
        pending = self.matchups[number]
        pending.tasks -= 1
        pending.played += reached - start
        pending.left -= reached - start
        self.left -= reached - start
        pending.seconds += seconds
        spent, games = pending.lately
        pending.lately = _FADE * spent + seconds, _FADE * games + reached - start
        if reached < stop:
            place = bisect.bisect(pending.gaps, (reached, stop))
            if pending.gaps[place:] and pending.gaps[place][0] == stop:
                stop = pending.gaps.pop(place)[1]
            pending.gaps.insert(place, (reached, stop))
        self._enqueue(pending)

    def drop(self, number: int) -> None:
        """Nothing more of this matchup is to be played."""
        pending = self.matchups[number]
        self.games -= pending.left
        self.left -= pending.left
        pending.left, pending.gaps = 0, []
        self._stamps.pop(number, None)

    def seconds_left(self) -> list[float] | None:
        """Of play, for each unfinished matchup. None until there is ground for a guess.

        One that has not been timed is taken to be like the others of its game, once many have.
        """
        matchups = list(self.matchups.values())
        costs = defaultdict(list)  # by game: seconds a game
        for each in matchups:
            if cost := each.cost:
                costs[each.lineup.game.name].append(cost)
        usual = {name: fmean(each) for name, each in costs.items() if len(each) >= _MANY_TIMED}
        seconds = []
        for each in (each for each in matchups if each.left):
            if not (cost := each.cost or usual.get(each.lineup.game.name)):
                return None
            seconds.append(each.left * cost)
        return seconds

    def _enqueue(self, pending: Pending) -> None:
        if pending.tasks and pending.standing and pending.standing.is_in_doubt:
            self._stamps.pop(pending.number, None)  # one worker is enough to settle that
        elif pending.gaps:
            rate = pending.games_per_second
            self._clock += 1
            self._stamps[pending.number] = self._clock
            work = pending.untaken / rate if rate else math.inf
            rank = pending.gaps[0][0] if self._in_order else -work
            heapq.heappush(self._queue, (rank, self._clock, pending.number))


def missing_games(folder: Path, matchups: Iterable[tuple[Matchup, Lineup]]) -> Iterator[Pending]:
    for each, lineup in matchups:
        chunks, standing = list_chunks(folder, each), None
        gaps = gaps_between(chunks, each.games_due)
        if gaps and lineup.has_bots and not each.retirement:
            standing = Standing()
            for chunk in chunks:
                standing.add(chunk.start, chunk.stop, chunk.notes().strikes)
        yield Pending(each.number, lineup, each.exact, gaps, standing)
