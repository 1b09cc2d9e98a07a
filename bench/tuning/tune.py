"""`playout tune`: from what was asked to a finished folder."""

import hashlib
import json
import os
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...kernels.errors import GameFault, InputError, unknown
from ...kernels.spec import Spec, parse_count, parse_size, parse_spec
from ...reports.folder import manifest
from ...reports.folder.manifest import Manifest, read_manifest
from ...reports.folder.tuning import FILE_NAME, Tuning, read_tuning
from ...reports.wording.shell import shell_line
from ...reports.wording.tuning import tuning_record, tuning_text
from ...strategies.clock import TimeControl
from ..planning.bot_finder import introduce_bots
from ..planning.experiment import DEFAULT_MOVE_TIME, Experiment
from ..planning.pickled_bots import plain_names
from ..planning.plan import describe
from ..progress import Progress
from ..running.reporting import analyse_with_progress, write_report
from ..running.runs import specs_of, worker_pool, writing
from ..running.single_specs import game_spec, strategy_spec
from ..store.consistency import ELSEWHERE
from ..store.run_folder import RunFolder
from ..threads import interruptibly
from ..workers.processes import idle_processes
from .entrants import Entrants
from .stages import Stages
from .table import Table

DEFAULT_GAMES, FEWEST_GAMES, MOST_GAMES = 20_000, 400, 10**9
_GAMES_A_CHOICE = 10


class Tuned(SimpleNamespace):
    """The JSON's keys, as attributes. It prints as the answer, and can stand for its folder."""

    __slots__ = "_tuning", "folder"

    def __init__(self, folder: Path, tuning: Tuning) -> None:
        super().__init__(**tuning_record(tuning))
        self.folder, self._tuning = folder, tuning

    def __reduce__(self) -> tuple[Any, ...]:
        return Tuned, (self.folder, self._tuning)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        return tuning_text(self._tuning)


@idle_processes.sharing()
@plain_names()
def tune(
    game: str,
    strategy: Any,
    *,
    parameters: str = "",
    against: Any = None,
    games: int | float | str = DEFAULT_GAMES,
    metric: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    think: str | float | None = None,
    clock: str | float | None = None,
    move_time: float = DEFAULT_MOVE_TIME,
    memory: str | None = None,
    report: bool = True,
) -> Tuned:
    """Searches as `playout tune` does, with the same names. Bad input raises `ValueError`.

    A strategy is a spec, or a bot's class, function or instance. `parameters` adds to its spec's
    arguments: `"centre=between(0, 10.0), depth=[2, 4]"`.
    """
    path, budget = None if out is None else Path(out), parse_count(games)
    time = TimeControl.of(think, clock)
    rules = Experiment((), seed, move_time=move_time, memory=parse_size(memory), time=time)
    spec, rival = (
        _tuned_spec(strategy, parameters, path),
        None if against is None else strategy_spec(against, path),
    )
    fewest = max(FEWEST_GAMES, _GAMES_A_CHOICE * spec.size)
    if not fewest <= budget <= MOST_GAMES:
        raise InputError(
            f"--games is the whole budget: give from {fewest:,} to 1B, not {budget:,}."
        )
    if metric not in (None, "wins", "points"):
        raise unknown("metric", str(metric), ("wins", "points"))
    entrants = interruptibly(Entrants, game_spec(game), spec, rival, rules)
    asked = _asked(entrants, rules, metric)
    words = ["tune", asked.game, asked.strategy, "--games", str(budget)]
    words += ["--against", rival.text] if rival else []
    command = replace(
        rules, source=(*words, *["--metric", "points"] * (metric == "points"))
    ).command
    with (
        worker_pool(jobs, cluster) as pool,
        writing(path or Path("results")),
        RunFolder(path, re.sub(r"\W+", "-", f"tune-{entrants.game.name}")) as folder,
    ):
        tuning = _resumed(folder.path, asked, budget, fewest)
        introduce_bots(each.strategy for each in entrants.everyone)
        is_new = not (folder.path / manifest.FILE_NAME).exists()
        stored = Manifest(seed, "outcomes", ()) if is_new else read_manifest(folder.path)
        folder.reopen(stored, command, {FILE_NAME: tuning.to_json().encode()})
        where = shell_line(
            ["--out", str(folder.path), *(["--cluster", cluster] if cluster else [])]
        )
        resume = f"Finished games are kept; resume with: {command} {where}"
        try:
            progress = Progress("Tuning", tuning.budgets[-1], "games")
            with progress, Table(folder, pool, progress) as table:
                Stages(entrants, rules, tuning, folder, table).play()
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"Stopped. {resume}") from None
        except InputError as error:
            is_theirs = isinstance(error, GameFault) or not tuning.stretches
            raise error if is_theirs else InputError(f"{error} {resume}") from None
    analysis = analyse_with_progress(folder.path)  # which warns of forfeits
    if report:
        write_report(analysis)
    return Tuned(folder.path, tuning)


def _tuned_spec(strategy: Any, parameters: str, out: Path | None) -> Spec:
    if strategy is None or len(specs := specs_of(strategy, out)) != 1:
        raise InputError("tune takes one strategy: give a spec, or a bot's function or class.")
    more = parse_spec(f"strategy({parameters})").arguments
    return replace(specs[0], arguments=specs[0].arguments | more)


def _asked(entrants: Entrants, rules: Experiment, metric: str | None) -> Tuning:
    game, opponent = entrants.game, entrants.opponent
    if metric == "points" and not game.has_points:
        raise InputError(f"{game.name} has no points: leave out --metric.")
    unit = "points" if metric == "points" else "elo" if game.players == 2 else "wins"
    entries = [each.entry for each in entrants.everyone]
    question = {
        "game": _fingerprint([describe(game, entrants.game_spec)]),
        "strategy or opponent, or one of their files": _fingerprint(entries, entrants.spec.text),
        "--metric": unit,
        "--seed": rules.seed,
        "time for moves": rules.stored_time and " ".join(rules.stored_time.option),
        "--move-time": rules.move_time,
        "--memory": rules.memory,
    }
    specs = entrants.game_spec.text, entrants.spec.text, opponent.spec.text if opponent else None
    return Tuning(question, *specs, unit, entries[1 : 1 + len(entrants.choices)])


def _fingerprint(entries: list[manifest.Entry], *more: str) -> str:
    facts = [[each.key, each.version, each.inputs, each.shape, each.installed] for each in entries]
    return hashlib.sha256(json.dumps([facts, more], sort_keys=True).encode()).hexdigest()[:16]


def _resumed(folder: Path, asked: Tuning, budget: int, fewest: int) -> Tuning:
    """With a further stage, if the budget has grown."""
    if (stored := read_tuning(folder)) is None and (folder / manifest.FILE_NAME).exists():
        raise InputError(f"{folder} holds a run, and no tuning: give another --out.")
    tuning = stored or asked
    for what, value in asked.question.items():
        if tuning.question.get(what) != value:
            raise InputError(
                f"{folder} was tuned with another {what}: repeat its command, {ELSEWHERE}."
            )
    if budget > (before := max(tuning.budgets, default=0)):
        if budget < before + fewest:
            raise InputError(
                f"{folder} has a budget of {before:,} games, and a further stage needs {fewest:,} "
                f"more: give --games {before} or at least {before + fewest}."
            )
        tuning.budgets.append(budget)
    return tuning
