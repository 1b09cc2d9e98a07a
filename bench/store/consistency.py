"""Whether new games would belong with those that a run folder already holds."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ...kernels.errors import InputError
from ...reports.folder.manifest import Manifest, Matchup
from ..planning.experiment import Experiment
from ..planning.plan import Planned

ELSEWHERE = "or give another --out"


def check_consistent(
    folder: Path, stored: Manifest | None, experiment: Experiment, planned: list[Planned]
) -> None:
    if stored and stored.seed != experiment.seed:
        raise InputError(
            f"{folder} was played with another seed: use --seed {stored.seed}, {ELSEWHERE}."
        )
    if stored and stored.record != experiment.record:
        raise InputError(
            f"{folder} has another record level: use --record {stored.record}, {ELSEWHERE}."
        )
    old = {matchup.key: matchup for matchup in stored.matchups} if stored else {}
    for item in planned:
        if item.matchup.key in old and old[item.matchup.key].exact != item.matchup.exact:
            how = "with" if old[item.matchup.key].exact else "without"
            raise InputError(f"{folder} was played {how} --exact: do the same, {ELSEWHERE}.")
    _check_unchanged(folder, list(old.values()), [item.matchup for item in planned])


def _check_unchanged(folder: Path, stored: list[Matchup], asked: list[Matchup]) -> None:
    """One name must mean one thing: the same code, the same files and the same settings."""
    versions: dict[Any, int] = {}
    files: dict[tuple[str, str], str] = {}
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
            for name, copy in entry.inputs.items():
                original = entry.parameters.get(name, entry.name)  # else it is a bot's code
                if files.setdefault((original, name), copy) != copy:
                    raise InputError(
                        f"{original} has changed since {folder} was played: restore "
                        f"it from {folder / files[original, name]}, {ELSEWHERE}."
                    )
            keeps_label = is_new or matchup.key not in relabelled
            if keeps_label and labels.setdefault((scope, entry.label), entry.key) != entry.key:
                raise InputError(
                    f"{entry.label} names two different things: give one another label."
                )
