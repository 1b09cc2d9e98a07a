"""`playout compare`: plays until the sequential test decides."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.spec import Spec
from ...reports.folder.chunks import FINGERPRINTED_GAMES, Chunk
from ...reports.folder.manifest import Retirement
from ...reports.folder.stored_games import read_columns
from ...reports.statistics.sequential_test import PAIR_VALUES, SequentialTest, llr_bounds, score_for
from ...reports.wording.comparison import Comparison, Question
from ..planning.experiment import DEFAULT_MOVE_TIME, Contest, Experiment
from ..planning.plan import Planned, introduce, plan
from ..playing.task import TaskResult
from ..store.run_folder import RunFolder
from ..supervision.retirement import grounds, remedy
from ..threads import interruptibly
from ..workers.backlog import Backlog, missing_games
from ..workers.local import WorkerPool
from ..workers.processes import idle_processes
from ..workers.scheduler import Scheduler, Store
from .warm_up import prepare

MOST_ELO = 2000
_DEFAULT_MARGINS = {"wins": 0.01, "points": 0.1}


@dataclass(frozen=True)
class Hypotheses:
    """The options of `compare`. None is the default for the kind of game."""

    elo0: float | None = None
    elo1: float | None = None
    margin: float | None = None
    metric: str | None = None
    alpha: float = 0.05
    beta: float = 0.05


@idle_processes.sharing()
def compare(
    game: Spec,
    one: Spec,
    other: Spec,
    asked: Hypotheses,
    most_games: int,
    seed: int,
    pool: WorkerPool,
    move_time: float = DEFAULT_MOVE_TIME,
    memory: int | None = None,
) -> Comparison:
    if swept := [spec for spec in (game, one, other) if spec.sweeps]:
        raise InputError(f"{swept[0].text} is a sweep: give one value, or use `playout run`.")
    experiment = Experiment(
        (Contest(game, (one, other), games=most_games),),
        seed,
        move_time=move_time,
        memory=memory,
        mirrored=True,
    )
    planned = interruptibly(plan, experiment)
    if len(planned) > 3 - planned[0].lineup.game.players:
        raise InputError("A file here holds several bots: name one, as in my_bot.py:Name.")
    metric, gaps, test = _test_for(planned[0], asked)
    labels = [spec.label or spec.text for spec in (game, one, other)]
    question = Question(labels[0], labels[1], labels[2], metric, gaps)
    with (
        tempfile.TemporaryDirectory(prefix="playout-", ignore_cleanup_errors=True) as scratch,
        RunFolder(Path(scratch), "") as folder,
    ):
        folder.check(experiment, planned)
        introduce(planned)
        prepare(planned)
        backlog = Backlog(missing_games(folder.path, folder.enter(experiment, planned)), True)
        feed = _TestFeed(planned, question, test)
        store = Store(seed, experiment.record, feed.commit, folder.scratch, feed.retire)
        Scheduler(store, backlog, pool).play(feed.is_finished, feed.progress)
    return feed.comparison()


def _test_for(first: Planned, asked: Hypotheses) -> tuple[str, tuple[float, float], SequentialTest]:
    game = first.lineup.game
    if not (0 < asked.alpha < 0.5 and 0 < asked.beta < 0.5):
        raise InputError("--alpha and --beta are error rates: give each between 0 and 0.5.")
    bounds = llr_bounds(asked.alpha, asked.beta)
    if game.players == 2:
        if asked.margin is not None or asked.metric is not None:
            raise InputError(
                f"{game.name} has two players: use --elo0 and --elo1, not --margin or --metric."
            )
        elo0, elo1 = asked.elo0 or 0.0, 10.0 if asked.elo1 is None else asked.elo1
        if not -MOST_ELO <= elo0 < elo1 <= MOST_ELO:
            raise InputError(
                f"--elo1 ({elo1:g}) must be above --elo0 ({elo0:g}), both within {MOST_ELO} of 0."
            )
        means = 4 * score_for(elo0), 4 * score_for(elo1)
        return "elo", (elo0, elo1), SequentialTest(means, PAIR_VALUES, bounds)
    if asked.elo0 is not None or asked.elo1 is not None:
        raise InputError(f"{game.name} is a solo game: use --margin, not --elo0 or --elo1.")
    metric = asked.metric or "wins"
    if metric == "points" and not game.has_points:
        raise InputError(f"{game.name} has no points: use --metric wins.")
    margin = _DEFAULT_MARGINS[metric] if asked.margin is None else asked.margin
    most, step = (game.most_points(), 1) if metric == "points" else (1, 2)  # a win is 2 over a loss
    if not 0 < margin < most:
        example = "0.01 is one percentage point" if metric == "wins" else "it is in points a game"
        raise InputError(f"--margin must be between 0 and {most}: {example}.")
    return (
        metric,
        (0, margin),
        SequentialTest((0, step * margin), (-step * most, step * most), bounds),
    )


class _TestFeed:
    """Feeds the test in index order, whatever order the chunks come in."""

    def __init__(self, planned: list[Planned], question: Question, test: SequentialTest) -> None:
        self._question, self._test = question, test
        self._column = "points" if question.metric == "points" else "outcome"
        self._deterministic = all(s.deterministic for s in planned[0].lineup.strategies)
        # For each matchup: chunks that came early, then rows (value, forfeit) not yet tested.
        self._early: list[dict[int, tuple[Array, list[int]]]] = [{} for _ in planned]
        self._reached = [0] * len(planned)
        self._ready = [np.empty((0, 2), np.int32) for _ in planned]
        self._fingerprints: list[int] = []
        self._forfeits = np.zeros(2, np.int64)
        self._gave_up = False
        self._lineups = [item.lineup for item in planned]
        self._retired: dict[int, Retirement] = {}  # by matchup

    def retire(self, number: int, retirement: Retirement) -> None:
        self._retired[number] = retirement

    def _end(self) -> tuple[int, Retirement] | None:
        """The retirement past which no game may be tested, with its matchup."""
        return min(self._retired.items(), key=lambda item: (item[1].games, item[0]), default=None)

    def commit(self, number: int, done: TaskResult) -> None:
        chunk = Chunk(done.start, done.stop, done.path)
        frame = read_columns(chunk, [self._column, "forfeit"]).select(self._column, "forfeit")
        self._early[number][done.start] = frame.to_numpy(), chunk.notes().fingerprints
        done.path.unlink()
        while self._reached[number] in self._early[number]:
            rows, fingerprints = self._early[number].pop(self._reached[number])
            self._reached[number] += len(rows)
            self._ready[number] = np.concatenate([self._ready[number], rows])
            self._fingerprints += fingerprints
        # Repeats are looked for after the first games, and before any later ones count.
        self._test_rows(max(FINGERPRINTED_GAMES - self._games(), 0))
        self._gave_up = self._games() >= FINGERPRINTED_GAMES and self._repeats() is not None
        self._test_rows(len(self._ready[number]))

    def _test_rows(self, most: int) -> None:
        if self.is_finished():
            return
        if end := self._end():
            most = min(most, end[1].games - self._games())
        count = min(most, *map(len, self._ready))
        one, other = self._ready[0][:count], self._ready[-1][:count]
        self._ready = [rows[count:] for rows in self._ready]
        before, paired = self._games(), self._question.metric == "elo"
        self._test.add(one[0::2, 0] + one[1::2, 0] + 2 if paired else one[:, 0] - other[:, 0])
        used = self._games() - before
        self._forfeits += (
            np.sum(one[:used, 1] > 0),
            np.sum(other[:used, 1] * (-1 if paired else 1) > 0),
        )

    def _games(self) -> int:
        return Comparison(self._question, self._test, (0, 0), None).games

    def _repeats(self) -> tuple[int, int] | None:
        sample = self._fingerprints[: self._games()]
        distinct = len(set(sample))
        times = 2 if self._deterministic or distinct <= 4 else 10
        return (distinct, len(sample)) if 0 < distinct * times <= len(sample) else None

    def is_finished(self) -> bool:
        if (end := self._end()) and self._games() >= end[1].games:
            return True
        return self._gave_up or self._test.is_better is not None

    def progress(self) -> str:
        lower, upper = self._test.bounds
        return f"log-likelihood ratio {self._test.llr:+.2f} (stops at {lower:.2f} or {upper:+.2f})"

    def comparison(self) -> Comparison:
        if (end := self._end()) and self._test.is_better is None and not self._gave_up:
            number, retirement = end
            name = self._lineups[number].strategies[retirement.side].name
            raise InputError(
                f"There is no verdict, since {name} was retired after {grounds(retirement)}: "
                f"{remedy(retirement)}."
            )
        forfeits = int(self._forfeits[0]), int(self._forfeits[1])
        return Comparison(self._question, self._test, forfeits, self._repeats())
