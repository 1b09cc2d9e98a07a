"""`playout compare`: plays until the sequential test decides."""

import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...kernels.errors import InputError
from ...kernels.spec import parse_count, parse_size
from ...reports.wording.comparison import Comparison
from ...reports.wording.user_text import printable
from ...strategies.clock import TimeControl
from ..planning.experiment import DEFAULT_MOVE_TIME, Contest, Experiment
from ..planning.pickled_bots import plain_names
from ..planning.plan import introduce, plan
from ..progress import warn
from ..store.run_folder import RunFolder
from ..threads import interruptibly
from ..workers.backlog import Backlog, missing_games
from ..workers.local import WorkerPool
from ..workers.scheduler import Scheduler, Store
from .comparison_feed import ComparisonFeed
from .head_start import processes_for
from .hypotheses import Hypotheses
from .runs import worker_pool
from .single_specs import game_spec, strategy_spec
from .warm_up import prepare


class Verdict(SimpleNamespace):
    """The JSON's keys, as attributes. It is true only if it passed."""

    __slots__ = ("_comparison",)

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(**comparison.record())
        self._comparison = comparison

    def __reduce__(self) -> tuple[Any, ...]:
        return Verdict, (self._comparison,)

    def __bool__(self) -> bool:
        return bool(self.passed)

    def __repr__(self) -> str:
        """One line, as a failed `assert` shows it."""
        return f"<{'Passed' if self else 'Not passed'}: {' '.join(str(self).splitlines()[:2])}>"

    def __str__(self) -> str:
        return "\n".join(map(printable, self._comparison.sentences()))


def has_failed(verdict: Verdict) -> bool:
    """One that has neither passed nor failed is undecided."""
    return verdict._comparison.failed


@plain_names()
def compare(
    game: str,
    strategy: Any,
    other: Any,
    *,
    no_worse_than: float | None = None,
    max_forfeits: int | None = None,
    elo0: float | None = None,
    elo1: float | None = None,
    margin: float | None = None,
    metric: str | None = None,
    alpha: float = 0.05,
    beta: float = 0.05,
    max_games: int | float | str = "10M",
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    think: str | float | None = None,
    clock: str | float | None = None,
    move_time: float = DEFAULT_MOVE_TIME,
    memory: str | None = None,
) -> Verdict:
    """Plays as `playout compare` does, with the same names. Bad input raises `ValueError`.

    A strategy is a spec, or a bot's class, function or instance. The result has the keys of the
    JSON as attributes, and is true only if it `passed`.
    """
    asked = Hypotheses(elo0, elo1, margin, no_worse_than, metric, alpha, beta, max_forfeits)
    rules, one, second = game_spec(game), strategy_spec(strategy), strategy_spec(other)
    if one.label and one.label == second.label:
        second = replace(second, label=f"{one.label} #2")
    contest = Contest(rules, (one, second), games=parse_count(max_games, "--max-games"))
    experiment = Experiment(
        (contest,),
        seed,
        move_time=move_time,
        memory=parse_size(memory),
        mirrored=True,
        time=TimeControl.of(think, clock),
    )
    with worker_pool(jobs, cluster) as pool, processes_for(experiment):
        return Verdict(_decide(experiment, asked, pool))


def _decide(experiment: Experiment, asked: Hypotheses, pool: WorkerPool) -> Comparison:
    [contest], seed = experiment.contests, experiment.seed
    planned = interruptibly(plan, experiment)
    rules = planned[0].lineup.game
    if len(planned) > 3 - rules.players:
        raise InputError("A file here holds several bots: name one, as in my_bot.py:Name.")
    labels = [spec.label or spec.text for spec in (contest.game, *contest.strategies)]
    feed = ComparisonFeed([item.lineup for item in planned], *asked.for_game(rules, labels))

    class WatchingStore(Store):
        """Moves are slow to keep, so they are kept only until the two sides' have differed."""

        @property
        def record(self) -> str:
            return "moves" if feed.same_moves else "outcomes"

    with (
        tempfile.TemporaryDirectory(prefix="playout-", ignore_cleanup_errors=True) as scratch,
        RunFolder(Path(scratch), "") as folder,
    ):
        folder.check(experiment, planned)
        introduce(planned)
        prepare(planned)
        backlog = Backlog(missing_games(folder.path, folder.enter(experiment, planned)), True)
        store = WatchingStore(seed, experiment.record, feed.commit, folder.scratch, feed.retire)
        Scheduler(store, backlog, pool).play(feed.is_finished, feed.progress)
    for line in feed.unfair_time([item.matchup for item in planned]):
        warn(line)
    return feed.comparison()
