"""`run --dry-run`: what an experiment would play, and about what that would cost."""

from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic

from ...reports.folder.chunks import FINGERPRINTED_GAMES, list_chunks
from ...reports.folder.manifest import Matchup
from ..planning.experiment import Experiment
from ..planning.plan import Planned, introduce, plan
from ..planning.roll import Roll
from ..playing.task import TaskResult
from ..store.holdings import Holdings
from ..threads import interruptibly
from ..workers.backlog import Backlog, Pending, gaps_between
from ..workers.local import local_pool
from ..workers.processes import idle_processes
from ..workers.scheduler import Scheduler, passing_store
from .warm_up import prepare

_MOST_TRIED = 60  # matchups, evenly spread; the others are taken to be like their nearest
_TRIAL_SECONDS, _ALL_TRIALS_SECONDS = 0.1, 20.0
_TRIAL_GAMES = 1 << 20
_CHUNK_BYTES, _CHUNK_SECONDS = 1500, 5  # a file's own size, and how often a slow matchup adds one


@dataclass(frozen=True)
class Forecast:
    matchup: Matchup
    games: int  # still to play
    seconds: float | None  # on one core; None if no trial ended in time
    bytes: float | None


@idle_processes.sharing()
def forecast(experiment: Experiment, jobs: int, out: Path | None) -> list[Forecast]:
    """Plays a few games of each matchup to time them, and keeps nothing."""
    planned = interruptibly(plan, experiment, roll := Roll())
    introduce(planned)
    tried = dict(list(enumerate(planned))[:: -(-len(planned) // _MOST_TRIED)])
    prepare(list(tried.values()))
    first = FINGERPRINTED_GAMES  # those before it cost more
    backlog = Backlog(
        Pending(
            number, item.lineup, False, [(first, first + min(item.matchup.games, _TRIAL_GAMES))]
        )
        for number, item in tried.items()
    )
    costs: dict[int, tuple[int, float, float]] = {}  # games; seconds and bytes a game

    def measure(number: int, done: TaskResult) -> None:
        games, size = done.stop - done.start, done.path.stat().st_size - _CHUNK_BYTES
        cost = games, done.seconds / games, max(size / games, 1)
        costs[number] = max(cost, costs.get(number, cost))

    with passing_store(experiment.seed, experiment.record, measure) as store:
        limit = monotonic() + _ALL_TRIALS_SECONDS
        Scheduler(store, backlog, local_pool(jobs), _TRIAL_SECONDS).play(
            lambda: len(costs) == len(tried) or monotonic() > limit, lambda: "timing"
        )
    held = Holdings(out, experiment, planned, roll) if out else None
    forecasts, missing = [], _missing(planned, held)
    for number, (item, games) in enumerate(zip(planned, missing, strict=True)):
        nearest = min(tried, key=lambda other: abs(other - number))
        seconds = size = None
        if nearest in costs:
            _, seconds, size = (cost * games for cost in costs[nearest])
            size += _CHUNK_BYTES * (bool(games) + seconds / _CHUNK_SECONDS)
        forecasts.append(Forecast(item.matchup, games, seconds, size))
    return forecasts


def _missing(planned: list[Planned], held: Holdings | None) -> list[int]:
    missing = {item.matchup.key: item.matchup.games for item in planned}
    for each in held.manifest.matchups if held else ():
        if held and each.key in missing and each.number not in held.outdated:
            due = replace(each, games=missing[each.key]).games_due
            gaps = gaps_between(list_chunks(held.folder, each), due)
            missing[each.key] = sum(stop - start for start, stop in gaps)
    return list(missing.values())
