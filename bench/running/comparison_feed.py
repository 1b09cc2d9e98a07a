"""Feeds a comparison's test in index order, whatever order the chunks come in."""

from collections import Counter

import numpy as np
import polars as pl

from ...kernels.errors import InputError
from ...reports.analysis.variety import Variety
from ...reports.folder.chunks import FINGERPRINTED_GAMES, Chunk, ChunkNotes
from ...reports.folder.manifest import Matchup, Retirement
from ...reports.folder.stored_games import read_columns
from ...reports.statistics.intervals import win_rate
from ...reports.statistics.sequential_test import FIRST_LOOK, SequentialTest
from ...reports.statistics.tally import LARGEST, Numbers, count_values
from ...reports.wording.comparison import Comparison, Dealing, Question
from ...reports.wording.digits import counted
from ...reports.wording.timing import Timing, unfair_time
from ..playing.lineup import Lineup
from ..playing.task import TaskResult
from ..supervision.retirement import grounds, remedy

_WIDER: dict[type, type[pl.DataType]] = {pl.Int64: pl.Int128, pl.Float64: pl.Float64}  # for sums


class ComparisonFeed:
    """Where it stops, and all that it says, depend only on the games up to there."""

    def __init__(self, lineups: list[Lineup], question: Question, test: SequentialTest) -> None:
        self._lineups, self._question, self._test = lineups, question, test
        # For each matchup: chunks that came early, then rows that are not yet tested.
        self._early: list[dict[int, tuple[pl.DataFrame, ChunkNotes]]] = [{} for _ in lineups]
        self._reached = [0] * len(lineups)
        self._ready = [pl.DataFrame() for _ in lineups]
        self._notes = ChunkNotes()  # of the first games
        self._retired: dict[int, Retirement] = {}  # by matchup
        self._forfeits = np.zeros(2, np.int64)
        self._outcomes = [Counter[int](), Counter[int]()]  # by side
        self._times = [np.zeros((3, 2)) for _ in lineups]  # thinking, waiting, moves; by side
        self._gave_up = False
        self.same_moves = True  # so far. While it holds, chunks must have their moves

    def retire(self, number: int, retirement: Retirement) -> None:
        self._retired[number] = retirement

    def commit(self, number: int, done: TaskResult) -> None:
        chunk = Chunk(done.start, done.stop, done.path)
        self._early[number][done.start] = self._rows(chunk), chunk.notes()
        done.path.unlink()
        while self._reached[number] in self._early[number]:
            rows, notes = self._early[number].pop(self._reached[number])
            self._reached[number] += len(rows)
            self._ready[number] = pl.concat([self._ready[number], rows], how="diagonal_relaxed")
            self._notes.fingerprints += notes.fingerprints
            self._notes.deals += notes.deals
            self._times[number][:, : len(notes.moves)] += notes.thinking, notes.waiting, notes.moves
        count = min(map(len, self._ready))
        if end := self._end():
            count = min(count, end[1].games - self._games)
        if count > 0 and not self.is_finished():
            self._test_rows(self._ready[0][:count], self._ready[-1][:count])
            self._ready = [rows[count:] for rows in self._ready]

    def _rows(self, chunk: Chunk) -> pl.DataFrame:
        """With each game's `value` to the matchup's strategy."""
        columns = ["outcome", "forfeit", "moves"]
        if self._question.metric != "points":
            return read_columns(chunk, columns).with_columns(value=pl.col("outcome").cast(pl.Int32))
        rows = read_columns(chunk, [*columns, "points", "opponent_points"])
        value = rows["points"].cast(_WIDER.get(rows["points"].dtype.base_type(), pl.Int32))
        if self._question.players == 2:
            value -= rows["opponent_points"]
        return rows.with_columns(value=value)

    def _test_rows(self, one: pl.DataFrame, other: pl.DataFrame) -> None:
        """The rows of each side's matchup, which with two players is the same one."""
        players, before = self._question.players, self._test.units
        if players == 2:
            other = other.with_columns(pl.col("outcome", "forfeit", "value") * -1)
        sides = one, other
        if players == 2:  # each side's game from the first seat
            one, other = one.gather_every(2), other.gather_every(2, offset=1)
        leads = _as_numbers(one["value"] - other["value"])
        same = np.zeros(len(leads), bool)
        if self.same_moves:
            alike = (one[name] == other[name] for name in ("moves", "forfeit", "value"))
            same = np.logical_and.accumulate(np.all([each.to_numpy() for each in alike], axis=0))
        faults = np.array([side["forfeit"].to_numpy() > 0 for side in sides])
        forfeits = self._forfeits[:, None] + faults.cumsum(axis=1)[:, players - 1 :: players]

        units = before + 1 + np.arange(len(leads))
        repeats = self._variety(FINGERPRINTED_GAMES).repeats
        stops = repeats & ~same & (units * players >= FINGERPRINTED_GAMES)
        if self._question.most_forfeits is not None:
            stops |= (forfeits[0] > self._question.most_forfeits) & (units >= FIRST_LOOK)
        count = stops.argmax() + 1 if stops.any() else len(leads)
        self._test.add(leads[:count] + (2 if self._question.metric == "elo" else 0))

        used = self._test.units - before
        self._gave_up, self.same_moves = bool(stops[used - 1]), bool(same[used - 1])
        self._forfeits = forfeits[:, used - 1]
        for outcomes, side in zip(self._outcomes, sides, strict=True):
            outcomes.update(count_values(side["outcome"].to_numpy()[: used * players]))

    @property
    def _games(self) -> int:
        return self._test.units * self._question.players

    def _variety(self, games: int) -> Variety:
        is_deterministic = all(each.deterministic for each in self._lineups[0].strategies)
        notes = self._notes
        return Variety.of(notes.fingerprints[:games], notes.deals[:games], is_deterministic)

    def _end(self) -> tuple[int, Retirement] | None:
        """The retirement past which no game may be tested, with its matchup."""
        return min(self._retired.items(), key=lambda item: (item[1].games, item[0]), default=None)

    def is_finished(self) -> bool:
        if (end := self._end()) and self._games >= end[1].games:
            return True
        return self._gave_up or self._test.is_better is not None

    def unfair_time(self, matchups: list[Matchup]) -> list[str]:
        timed = zip(matchups, self._times, self._reached, strict=True)
        return unfair_time(
            [Timing._make([each, *times.tolist(), games]) for each, times, games in timed]
        )

    def progress(self) -> str:
        lower, upper = self._test.bounds
        return f"log-likelihood ratio {self._test.llr:+.2f} (stops at {lower:.2f} or {upper:+.2f})"

    def comparison(self) -> Comparison:
        self._check_both_played()
        game, variety = self._lineups[0].game, self._variety(self._games)
        others, is_wins = self._outcomes[1], self._question.metric == "wins"
        return Comparison(
            self._question,
            self._test,
            (int(self._forfeits[0]), int(self._forfeits[1])),
            variety,
            Dealing(game.deal_name, game.variety, game.exact_games()),
            self.same_moves,
            win_rate(others[1], others[0], others[-1]) if is_wins else None,
        )

    def _check_both_played(self) -> None:
        if (end := self._end()) and self._test.is_better is None and not self._gave_up:
            number, retirement = end
            name = self._lineups[number].strategies[retirement.side].name
            raise InputError(
                f"There is no verdict, since {name} was retired after {grounds(retirement)}: "
                f"{remedy(retirement)}."
            )
        question, forfeits, games = self._question, self._forfeits, self._games
        # A deal can lose a game before the side at fault has moved.
        is_broken = (2 * forfeits >= games) & [each[-1] == games for each in self._outcomes]
        if question.players == 2 and forfeits.sum() == games:  # only a game's first fault counts
            is_broken = forfeits > 0
        sides = zip((question.strategy, question.other), forfeits, is_broken, strict=True)
        if broken := [f"{name} forfeited {count:,}" for name, count, so in sides if so]:
            raise InputError(
                f"There is no verdict, since {' and '.join(broken)} of {counted(games, 'game')}, "
                "and won none by play: mend the fault."
            )


def _as_numbers(leads: pl.Series) -> Numbers:
    if leads.dtype == pl.Int32:
        return leads.to_numpy()
    numbers = leads.cast(pl.Float64).to_numpy()
    if not np.abs(numbers).max() <= LARGEST:
        raise InputError(f"A lead of over {LARGEST:g} points cannot be tested: scale them down.")
    return numbers
