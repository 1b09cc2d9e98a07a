"""Whether new games would belong with those that a run folder already holds."""

import json
from collections import defaultdict
from dataclasses import MISSING, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from ...kernels.errors import InputError
from ...kernels.games.user_files.file_game import BESIDE
from ...kernels.parameters import declared_parameters
from ...reports.folder.manifest import Entry, Manifest, Matchup
from ..planning.experiment import Experiment
from ..planning.plan import Planned
from ..progress import warn

ELSEWHERE = "or give another --out"


def stored_as_asked(stored: Manifest, planned: list[Planned]) -> Manifest:
    """The folder's manifest, with each input under the path that reaches its content now.

    They are paired one to one, so that two bots with the same code stay two players.
    """
    stored = _with_later_parameters(stored, planned)
    old = {_identity(e): e for matchup in stored.matchups for e in matchup.entries if e.inputs}
    new = {_identity(e): e for item in planned for e in item.matchup.entries if e.inputs}
    arrivals = defaultdict(list)
    for (key, content), entry in new.items():
        if (key, content) not in old:
            arrivals[content].append(entry)
    moved = {
        (key, content): arrivals[content].pop(0)
        for key, content in old
        if (key, content) not in new and arrivals[content]
    }
    if was := next((each for each in moved if old[each].name != moved[each].name), None):
        warn(f"{moved[was].name} has the same code as {old[was].name}, and takes over its games.")

    def as_asked(entry: Any) -> Any:
        now = entry and entry.inputs and moved.get(_identity(entry))
        if not now:
            return entry
        paths = {name: getattr(now, name) for name in ("name", "spec", "label", "parameters")}
        return replace(entry, inputs=now.inputs, **paths)

    matchups = (
        replace(
            m, game=as_asked(m.game), strategy=as_asked(m.strategy), opponent=as_asked(m.opponent)
        )
        for m in stored.matchups
    )
    return replace(stored, matchups=tuple(matchups))


def _with_later_parameters(stored: Manifest, planned: list[Planned]) -> Manifest:
    """A game or a strategy that was stored before it had some parameter played as its default."""
    kinds: dict[tuple[str, str], Any] = {
        (item.matchup.game.name, entry.name): type(each)
        for item in planned
        for entry, each in zip(
            item.matchup.entries, (item.lineup.game, *item.lineup.strategies), strict=True
        )
        if not entry.is_bot
    }

    def completed(game: Entry, entry: Entry) -> Entry:
        kind = kinds.get((game.name, entry.name))
        declared = declared_parameters(kind).values() if kind else ()
        defaults = {each.name: each.default for each in declared if each.default is not MISSING}
        return replace(entry, parameters=defaults | entry.parameters)

    matchups = (
        replace(each, game=completed(each.game, each.game)).with_players(
            [completed(each.game, player) for player in each.players]
        )
        for each in stored.matchups
    )
    return replace(stored, matchups=tuple(matchups))


def _identity(entry: Entry) -> tuple[str, str]:
    """Its key, and the same with each file's hash and type in place of its path."""
    files = {name: (copy.split("/")[1], Path(copy).suffix) for name, copy in entry.inputs.items()}
    name = PureWindowsPath(entry.name).name  # a bot's, after either kind of slash
    return entry.key, json.dumps([name, entry.parameters | files], sort_keys=True)


def check_rules(
    folder: Path, stored: Manifest, experiment: Experiment, planned: list[Planned]
) -> None:
    if stored.seed != experiment.seed:
        raise InputError(
            f"{folder} was played with another seed: use --seed {stored.seed}, {ELSEWHERE}."
        )
    if stored.record != experiment.record:
        raise InputError(
            f"{folder} has another record level: use --record {stored.record}, {ELSEWHERE}."
        )
    if stored.matchups and (time := stored.matchups[0].time) != experiment.stored_time:
        way = f"use {' '.join(time.option)}" if time else "leave out --think and --clock"
        raise InputError(f"{folder} was played with another time for moves: {way}, {ELSEWHERE}.")
    old = {matchup.key: matchup for matchup in stored.matchups}
    for item in planned:
        if item.matchup.key in old and old[item.matchup.key].exact != item.matchup.exact:
            how = "with" if old[item.matchup.key].exact else "without"
            raise InputError(f"{folder} was played {how} --exact: do the same, {ELSEWHERE}.")


def check_unchanged(folder: Path, stored: list[Matchup], asked: list[Matchup]) -> None:
    """One name must mean one thing: the same version, the same files and the same settings.

    Bots' files are left to `ChangedBots`.
    """
    versions: dict[Any, int] = {}
    files: dict[Any, str] = {}
    labels: dict[Any, str] = {}
    relabelled = {matchup.key for matchup in asked}
    for matchup, is_new in [*((m, False) for m in stored), *((m, True) for m in asked)]:
        for entry in matchup.entries:
            scope = None if entry is matchup.game else matchup.game.name
            if versions.setdefault((scope, entry.name), entry.version) != entry.version:
                raise InputError(
                    f"{folder} was played with another version of {entry.name}, whose games "
                    "differ: give another --out."
                )
            for name, copy in () if entry.is_bot else entry.inputs.items():
                original = entry.parameters.get(name, entry.name)
                path = original  # the files beside a game may differ with its settings
                if name.startswith(BESIDE):
                    path, original = entry.key, f"A file beside {entry.name}"
                for known_as in path, (scope, entry.label, entry.spec):
                    if (kept := files.setdefault((known_as, name), copy)) != copy:
                        raise InputError(
                            f"{original} has changed since {folder} was played: restore "
                            f"it from {folder / kept}, {ELSEWHERE}."
                        )
            keeps_label = is_new or matchup.key not in relabelled
            if keeps_label and labels.setdefault((scope, entry.label), entry.key) != entry.key:
                raise InputError(
                    f"{entry.label} names two different things: give one another label."
                )
