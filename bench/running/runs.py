"""Plays an experiment into a run folder."""

from __future__ import annotations

import dataclasses
import errno
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...kernels.errors import GameFault, InputError
from ...kernels.spec import Spec, parse_count, parse_size, parse_spec
from ...reports.wording.shell import shell_line
from ...strategies.clock import TimeControl
from ..planning.experiment import DEFAULT_MOVE_TIME, JUDGED_GAMES, Contest, Experiment
from ..planning.pickled_bots import plain_names, spec_for
from ..planning.plan import introduce, plan
from ..planning.roll import Roll
from ..store.machine import core_count
from ..store.run_folder import RunFolder
from ..supervision.fault_log import FaultLog
from ..threads import interruptibly
from ..workers.backlog import Backlog, missing_games
from ..workers.local import WorkerPool, local_pool
from ..workers.processes import idle_processes
from ..workers.scheduler import Scheduler, Store
from .head_start import import_for_report, processes_for
from .reporting import analyse_with_progress, write_report
from .warm_up import prepare

if TYPE_CHECKING:
    import polars as pl

MOST_JOBS = 1024
_WORTH_ALL_CORES = 20_000_000  # games, however quick


@dataclasses.dataclass(frozen=True)
class Run:
    """A finished run. It can stand for its folder, as in `playout.reports.load(run)`."""

    folder: Path
    # The warnings that have been shown, so that none is shown twice.
    _told: set[str] = dataclasses.field(default_factory=set, init=False, repr=False, compare=False)

    @property
    def summary(self) -> pl.DataFrame:
        from ...reports.output.summary import read_frame, summary_frame

        return read_frame(self.folder, summary_frame, self._told)

    @property
    def ratings(self) -> pl.DataFrame:
        """One row a rating, with the keys of `summary --ratings --format json`."""
        from ...reports.output.summary import ratings_frame, read_frame

        return read_frame(self.folder, ratings_frame, self._told)

    @property
    def differences(self) -> pl.DataFrame:
        """One row a paired difference, with the keys of `summary --differences --format json`."""
        from ...reports.output.summary import differences_frame, read_frame

        return read_frame(self.folder, differences_frame, self._told)

    def __fspath__(self) -> str:
        return str(self.folder)

    def _repr_html_(self) -> str:
        """For Jupyter."""
        from ...reports.analysis.run_analysis import analyse
        from ...reports.output.notebook import notebook_html

        return notebook_html(analyse(self.folder))

    def __str__(self) -> str:
        from ...reports.analysis.run_analysis import analyse
        from ...reports.output.summary_text import render_summary

        return render_summary(analyse(self.folder), "table")


@plain_names()
def run(
    game: str,
    strategies: Any,
    *,
    against: Any = (),
    games: int | float | str | None = None,
    exact: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    record: str = "outcomes",
    judge: bool | int = False,
    sample: int | None = None,
    cluster: str | None = None,
    think: str | float | None = None,
    clock: str | float | None = None,
    move_time: float = DEFAULT_MOVE_TIME,
    memory: str | None = None,
    keep_going: bool = False,
    replace: bool = False,
    report: bool = True,
) -> Run:
    """Plays as `playout run` does, with the same names. Bad input raises `ValueError`.

    A strategy is a spec, or a bot's class, function or instance. Give one, a list, or a dict of
    them by label.
    """
    if not isinstance(game, str):
        raise InputError(f'{game!r} is not a game: give a spec such as "hangman".')
    count = None if games is None else parse_count(games, "games")
    judged = judge * JUDGED_GAMES if isinstance(judge, bool) else parse_count(judge, "judge")
    drawn = None if sample is None else parse_count(sample, "sample")
    path = None if out is None else Path(out)
    contest = Contest(
        parse_spec(game),
        specs_of(strategies, path),
        specs_of(against, path),
        count,
        exact,
        judged,
        drawn,
    )
    size = parse_size(memory, "memory")
    experiment = Experiment(
        (contest,),
        seed,
        record,
        (),
        move_time,
        keep_going,
        size,
        replace,
        time=TimeControl.of(think, clock),
    )
    result = Run(play(experiment, jobs, path, cluster, report))
    if report:
        write_report(analyse_with_progress(result.folder, result._told))
    return result


def specs_of(given: Any, out: Path | None) -> tuple[Spec, ...]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str | type)
    listed = (
        given.items()
        if isinstance(given, dict)
        else [(None, s) for s in (given if is_many else [given])]
    )
    specs: list[Spec] = []
    for label, item in listed:
        if isinstance(item, str | os.PathLike):
            spec = parse_spec(item) if isinstance(item, str) else Spec(Path(item).as_posix())
            specs.append(dataclasses.replace(spec, label=label or spec.label))
            continue
        spec = spec_for(item, label, out)
        namesakes = sum((other.label or "").partition(" #")[0] == spec.label for other in specs)
        label = f"{spec.label} #{namesakes + 1}" if namesakes else spec.label
        specs.append(dataclasses.replace(spec, label=label))
    return tuple(specs)


def play(
    experiment: Experiment,
    jobs: int | None,
    out: Path | None,
    cluster: str | None = None,
    for_report: bool = False,
) -> Path:
    """Plays the games that the folder lacks, and gives its path."""
    with processes_for(experiment, for_report):
        return _play(experiment, jobs, out, cluster, for_report)


def _play(
    experiment: Experiment,
    jobs: int | None,
    out: Path | None,
    cluster: str | None,
    for_report: bool,
) -> Path:
    roll = Roll()
    planned = interruptibly(plan, experiment, roll)
    name = (
        Path(experiment.source[:2][-1]).stem if experiment.source else planned[0].matchup.game.name
    )
    with (
        worker_pool(jobs, cluster) as pool,
        writing(out or Path("results")),
        RunFolder(out, re.sub(r"\W+", "-", name)) as folder,
    ):
        asked, held = planned, folder.check(experiment, planned, roll)
        if held.manifest.matchups:
            from .resuming import Resumption

            planned = Resumption(held, asked, experiment.replace).settle(checked_jobs(jobs))
        introduce(asked)
        if cluster is None and sum(item.matchup.games for item in planned) >= _WORTH_ALL_CORES:
            idle_processes.stock(checked_jobs(jobs) - 1)
        prepare(planned, checked_jobs(jobs))
        where = ["--out", str(folder.path), *(["--cluster", cluster] if cluster else [])]
        where += ["--replace"] * experiment.replace
        resume = f"Finished chunks are kept; resume with: {experiment.command} {shell_line(where)}"
        try:
            with writing(folder.path):
                entered = folder.enter(experiment, planned)
                store = Store(
                    experiment.seed, experiment.record, folder.commit, folder.scratch, folder.retire
                )
                backlog = Backlog(missing_games(folder.path, entered))
                Scheduler(store, backlog, pool, fault_log=FaultLog(folder.path)).play()
                if any(item.matchup.exact and item.lineup.has_bots for item in planned):
                    from ..review.repeatability import observe_repeatability

                    observe_repeatability(folder, entered, pool)
                if any(item.judged for item in planned):
                    from ..review.judge import judge_run

                    judge_run(folder, planned, checked_jobs(jobs))
                if for_report:
                    import_for_report()
                    from ..review.telling_games import store_telling_games

                    store_telling_games(folder.path, checked_jobs(jobs))
        except GameFault:
            raise
        except InputError as error:
            raise InputError(f"{error} {resume}") from error
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"Stopped. {resume}") from None
    return folder.path


def worker_pool(jobs: int | None, cluster: str | None) -> AbstractContextManager[WorkerPool]:
    pool = local_pool(checked_jobs(jobs))
    if cluster is None:
        return nullcontext(pool)
    from ..workers.cluster import cluster_pool

    return cluster_pool(cluster)


def checked_jobs(jobs: int | None) -> int:
    if jobs is None or jobs == -1:
        return core_count()
    if type(jobs) is not int or not 1 <= jobs <= MOST_JOBS:
        raise InputError(
            f"--jobs must be from 1 to {MOST_JOBS}, or -1 for all cores, not {jobs!r}."
        )
    return jobs


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Turns a failure to write into one line."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "free some space" if full else "give --out a folder that you may write to"
        cause = error.strerror or error
        raise InputError(f"Cannot write to {folder} ({cause}): {fix}.") from error
