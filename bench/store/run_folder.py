"""A run folder, held for writing. `playout.reports` defines its format."""

import dataclasses
import hashlib
import io
import itertools
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout

from ...kernels.errors import InputError
from ...kernels.game import Game
from ...kernels.parameters import Configurable
from ...reports.folder.bot_records import rename_records
from ...reports.folder.chunks import chunk_folder, list_chunks
from ...reports.folder.manifest import (
    FILE_NAME,
    Breakdown,
    Entry,
    Manifest,
    Matchup,
    Retirement,
    Traits,
    read_manifest,
)
from ...reports.folder.matchup_table import write_matchup_table
from ...reports.folder.tuning import FILE_NAME as TUNING
from ...reports.wording.digits import counted
from ..planning.experiment import Experiment
from ..planning.plan import Planned
from ..planning.roll import Roll
from ..playing.lineup import Lineup
from ..playing.task import TaskResult
from ..progress import warn
from .consistency import ELSEWHERE
from .holdings import Holdings
from .machine import describe_machine, library_versions
from .rosters import with_roll
from .set_aside import set_aside

C = TypeVar("C", bound=Configurable)
_LOCK, _SCRATCH = ".lock", ".partial"
_HARMLESS = {_LOCK, _SCRATCH, TUNING, ".DS_Store", "Thumbs.db", "lost+found"}


class RunFolder:
    """Use it in a `with`: only one command at a time may hold a folder."""

    manifest: Manifest

    def __init__(self, path: Path | None, name: str) -> None:
        self._is_new = path is None or not path.exists()
        self.path = path or _new_folder(name)
        self.scratch = self.path / _SCRATCH
        self._lock = FileLock(self.path / _LOCK)
        self._matchups: dict[int, Matchup] = {}

    def __enter__(self) -> Self:
        path = self.path
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file: give --out a folder.")
        if (path / FILE_NAME).exists():
            read_manifest(path)
        elif path.exists() and (others := {item.name for item in path.iterdir()} - _HARMLESS):
            raise InputError(
                f"{path} holds other files, such as {min(others)}: give --out a new folder."
            )
        path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another run is using {path}: wait for it, {ELSEWHERE}.") from None
        return self

    def __exit__(self, *_: Any) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self._lock.release()
        if self._is_new and not (self.path / FILE_NAME).exists():
            with suppress(OSError):
                (self.path / _LOCK).unlink(missing_ok=True)
                self.path.rmdir()

    def check(
        self, experiment: Experiment, planned: list[Planned], roll: Roll | None = None
    ) -> Holdings:
        """Refuses an experiment whose games would not belong with those already here."""
        if (self.path / TUNING).exists():
            raise InputError(
                f"{self.path} holds a tuning: resume it with `playout tune`, {ELSEWHERE}."
            )
        self._held = Holdings(self.path, experiment, planned, roll or Roll())
        self._held.check()
        return self._held

    def enter(self, experiment: Experiment, planned: list[Planned]) -> list[tuple[Matchup, Lineup]]:
        """After `check`, adds the matchups, and gives them as the folder holds them."""
        self.scratch.mkdir(exist_ok=True)
        held, stored = self._held, self._held.manifest
        self._make_way(held, planned)
        old = {each.key: each for each in stored.matchups if each.number not in held.outdated}
        vacated = {x.key: x.number for x in stored.matchups if x.number in held.outdated}
        numbers = itertools.count(max((each.number + 1 for each in stored.matchups), default=0))
        traits: dict[tuple[str, bool], Traits] = {}
        lookups = _Lookups()
        matchups, lineups = [], []
        for item in planned:
            before = old.pop(item.matchup.key, None)
            if (rules := (item.matchup.game.key, item.matchup.exact)) not in traits:
                traits[rules] = _traits(item.lineup.game, item.matchup.exact, lookups)
            number = before.number if before else vacated.get(item.matchup.key)
            matchup = dataclasses.replace(
                item.matchup,
                number=next(numbers) if number is None else number,
                traits=traits[rules],
                retirement=before.retirement if before else None,
                mirrored=(before or item.matchup).mirrored,  # it keeps the luck that it began with
                keeps_moves=(before or item.matchup).keeps_moves,  # and its columns
                repeatable=before.repeatable if before else None,
            )
            chunks = list_chunks(self.path, matchup)
            games = max([matchup.games, *(chunk.stop for chunk in chunks)])
            games = max(games, before.games) if before and before.retirement else games
            matchups.append(dataclasses.replace(matchup, games=games))
            for chunk in [chunk for chunk in chunks if not chunk.is_intact()]:
                warn(f"{chunk.path} is damaged: its games will be played again.")
                chunk.path.unlink()
            lineups.append(stored_lineup(self.path, matchup, item.lineup))
        has_others = old or len(planned) > held.matchups_asked
        earlier = [c for c in stored.commands if c != experiment.command] if has_others else []
        manifest = dataclasses.replace(
            stored,
            matchups=(*matchups, *map(held.noted, old.values())),
            commands=(*earlier, experiment.command),
        )
        self.manifest = with_roll(_stamped(manifest), held.roll, held.asked, held.places)
        self._matchups = {matchup.number: matchup for matchup in matchups}
        self.write(FILE_NAME, self.manifest.to_json().encode())
        write_matchup_table(self.path, self.manifest)
        for name, content in lookups.files.items():
            self.write(name, content)
        self._copy_inputs(planned)
        rename_records(self.path, held.renamed)
        return list(zip(matchups, lineups, strict=True))

    def reopen(self, stored: Manifest, command: str, files: dict[str, bytes]) -> None:
        """In place of `check` and `enter`, for a command that will `append` its matchups."""
        self.scratch.mkdir(exist_ok=True)
        for name, content in files.items():
            self.write(name, content)
        commands = dict.fromkeys((*stored.commands, command))
        self.manifest = _stamped(dataclasses.replace(stored, commands=tuple(commands)))
        self._matchups = {each.number: each for each in stored.matchups}

    def append(self, item: Planned) -> Matchup:
        """Adds it unless it is there, and gives it as the folder holds it."""
        if known := [each for each in self.manifest.matchups if each.key == item.matchup.key]:
            return known[0]
        traits = _traits(item.lineup.game, False, lookups := _Lookups())
        for name, content in lookups.files.items():
            self.write(name, content)
        matchup = dataclasses.replace(item.matchup, number=len(self._matchups), traits=traits)
        self._matchups[matchup.number] = matchup
        self.manifest = dataclasses.replace(self.manifest, matchups=tuple(self._matchups.values()))
        self.write(FILE_NAME, self.manifest.to_json().encode())
        write_matchup_table(self.path, self.manifest)
        return matchup

    def copied(self, item: C, entry: Entry) -> C:
        """A game or a strategy that reads the folder's copies of its files, which it makes."""
        for name, original in item.files().items():
            if not (self.path / entry.inputs[name]).exists():
                self.write(entry.inputs[name], original)
        return _moved(self.path, item, entry)

    def commit(self, number: int, done: TaskResult) -> None:
        folder = chunk_folder(self.path, self._matchups[number])
        folder.mkdir(parents=True, exist_ok=True)
        done.path.replace(folder / done.name)

    def retire(self, number: int, retirement: Retirement) -> None:
        """Ends a matchup. Chunks from `retirement.games` on go, and none may run across it."""
        for chunk in list_chunks(self.path, self._matchups[number]):
            if chunk.start >= retirement.games:
                chunk.path.unlink()
        self.amend({number: {"retirement": retirement}})

    def amend(self, changes: dict[int, dict[str, Any]]) -> None:
        """Sets fields of some entered matchups, by their numbers."""
        for number, fields in changes.items():
            self._matchups[number] = dataclasses.replace(self._matchups[number], **fields)
        matchups = tuple(self._matchups.get(each.number, each) for each in self.manifest.matchups)
        self.manifest = dataclasses.replace(self.manifest, matchups=matchups)
        self.write(FILE_NAME, self.manifest.to_json().encode())

    def write(self, name: str, content: bytes | Path) -> None:
        unfinished = self.scratch / "file"
        if isinstance(content, Path):
            shutil.copyfile(content, unfinished)
            if content.stat().st_mode & 0o111:
                unfinished.chmod(unfinished.stat().st_mode | 0o111)
        else:
            unfinished.write_bytes(content)
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        unfinished.replace(self.path / name)

    def _make_way(self, held: Holdings, planned: list[Planned]) -> None:
        for line in held.lingering():
            warn(line)
        if held.outdated and (aside := set_aside(self.path, held.outdated, self.scratch)):
            warn(f"The old games of {counted(len(held.outdated), 'matchup')} are now in {aside}.")
        for line in held.left_out(planned):
            warn(line)

    def _copy_inputs(self, planned: list[Planned]) -> None:
        copies = {
            entry.inputs[name]: path
            for item in planned
            for entry, owner in zip(
                item.matchup.entries, (item.lineup.game, *item.lineup.strategies), strict=True
            )
            for name, path in owner.files().items()
        }
        for copy, original in copies.items():
            self.write(copy, original)


def stored_lineup(folder: Path, matchup: Matchup, lineup: Lineup) -> Lineup:
    """The lineup, reading the run folder's copies of its input files."""
    game, *entries = matchup.entries
    players = tuple(map(partial(_moved, folder), lineup.strategies, entries))
    rules = _moved(folder, lineup.game, game)
    return Lineup(rules, players, matchup.mirrored, lineup.time, matchup.keeps_moves)


def _moved(folder: Path, item: C, entry: Entry) -> C:
    return item.with_files({name: (folder / copy).resolve() for name, copy in entry.inputs.items()})


def _stamped(manifest: Manifest) -> Manifest:
    return dataclasses.replace(
        manifest,
        created=manifest.created or datetime.now(UTC).isoformat("T", "seconds"),
        versions=library_versions(),
        machine=describe_machine(),
    )


class _Lookups:
    """The games' lookup tables, as Parquet. A sweep's settings nearly always share one."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._latest: tuple[Any, str] | None = None

    def name_for(self, game: Game[Any], exact: bool) -> str | None:
        import polars as pl

        if (columns := game.lookup(exact)) is None:
            return None
        table = pl.DataFrame(columns)
        if not (self._latest and table.equals(self._latest[0])):
            content = io.BytesIO()
            table.write_parquet(content)
            name = f"lookups/{hashlib.sha256(content.getbuffer()).hexdigest()[:16]}.parquet"
            self.files[name], self._latest = content.getvalue(), (table, name)
        return self._latest[1]


def _traits(game: Game[Any], exact: bool, lookups: _Lookups) -> Traits:
    breakdowns = tuple(Breakdown(*breakdown) for breakdown in game.breakdowns)
    return Traits(
        game.has_points,
        game.notes(),
        breakdowns,
        lookups.name_for(game, exact),
        game.exact_games(),
        game.deal_name,
        game.variety,
    )


def _new_folder(name: str) -> Path:
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{name}"
    for attempt in itertools.count(1):
        path = Path("results", stem if attempt == 1 else f"{stem}-{attempt}")
        Path("results").mkdir(exist_ok=True)
        with suppress(FileExistsError):
            path.mkdir()
            break
    return path
