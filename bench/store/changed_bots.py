"""Which stored games are those of a bot as it no longer is."""

import filecmp
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ...kernels.spec import size_text
from ...reports.folder.manifest import Entry, Manifest, Matchup
from ...strategies.engines.commands import hash_of_program
from ...strategies.strategy import Strategy
from ..planning.experiment import DEFAULT_MOVE_TIME
from ..planning.plan import Planned
from ..planning.roll import Roll
from .places import Places, is_pickled

# Kept among the cautions of a bot whose games stay, though it is no longer there to play.
GONE = "Its file has gone: these are the games of the stored copy."
FAILING = "It now fails to load: these are the games of the stored copy."
SUPERSEDED = "Its file has since changed: these are the games of the stored copy."
REBUILT = "Its program has since changed: these are the games of the earlier one."
NOTES = GONE, FAILING, SUPERSEDED, REBUILT


class Change(NamedTuple):
    cause: str
    way_back: str = ""
    note: str | None = None  # if the old games may stay beside the new ones, with this caution


class Asked(NamedTuple):
    game: str  # its name
    entry: Entry
    strategy: Strategy[Any]


class ChangedBots:
    """Compares the bots that a folder holds with those that a command has found."""

    def __init__(
        self, folder: Path, stored: Manifest, planned: list[Planned], roll: Roll, places: Places
    ) -> None:
        self._folder, self._places = folder, places
        self._games = {item.matchup.game.name for item in planned}
        self._failing = {places.bot(name) for name in roll.unloaded}
        self._stored = {entry.key for each in stored.matchups for entry in each.players}
        self._entered = {name for entrant in stored.roster for name in entrant.bots}
        asked = {
            (item.matchup.game.name, entry.key): Asked(item.matchup.game.name, entry, strategy)
            for item in planned
            for entry, strategy in zip(item.matchup.players, item.lineup.strategies, strict=True)
            if entry.is_bot
        }
        self._by_file: dict[Path | str, list[Asked]] = defaultdict(list)
        for each in asked.values():
            self._by_file[self._file(each.entry)].append(each)
        self._asked = asked
        self._programs = {word for each in asked.values() for word in each.entry.installed}
        self._arguments = {
            path: copy for each in asked.values() for path, copy in _arguments(each.entry).items()
        }
        self._changes: dict[str, Change | None] = {}

    def of(self, matchup: Matchup) -> Iterable[tuple[Entry, Change]]:
        for entry in (each for each in matchup.players if each.is_bot):
            if (key := repr((matchup.game.name, entry))) not in self._changes:
                self._changes[key] = self._change(matchup.game.name, entry)
            if change := self._changes[key]:
                yield entry, change

    def now(self, game: str, entry: Entry) -> Asked | None:
        """That stored bot, with the same arguments, as the command asks for it."""
        if (game, entry.key) in self._asked:
            return self._asked[game, entry.key]
        same = (each for each in self._namesakes(entry) if each.game == game)
        return next((x for x in same if x.entry.arguments_text == entry.arguments_text), None)

    def _file(self, entry: Entry) -> Path | str:
        """A bot from Python is known by its label, since its path changes with its code."""
        return entry.label if is_pickled(entry.name) else self._places.of(entry.name)

    def _namesakes(self, entry: Entry) -> list[Asked]:
        in_file = self._by_file.get(self._file(entry), [])
        if is_pickled(entry.name):
            return in_file
        return [
            x for x in in_file if self._places.bot(x.entry.name) == self._places.bot(entry.name)
        ]

    def _change(self, game: str, entry: Entry) -> Change | None:
        now, namesakes = self.now(game, entry), self._namesakes(entry)
        since = f"since {self._folder} was played"
        for word, digest in entry.installed.items():
            if hash_of_program(word) not in ("", digest):
                note = None if word in self._programs else REBUILT
                return Change(f"{word} has changed {since}", "put the earlier build on PATH", note)
        if is_pickled(entry.name):
            if now and now.entry.key != entry.key:
                return Change(f"{entry.label} has changed {since}", "give it another label")
            # Format 1 copied only the pickle. A sample of its games tells if the rest has changed.
            if now and entry.shape and entry.code != now.entry.code:
                cause = f"A file that {entry.label} uses has changed {since}"
                return Change(cause, self._restore(entry))
        elif namesakes and not self._has_code(entry, (now or namesakes[0])):
            return Change(f"{entry.name} has changed {since}", self._restore(entry))
        for name, copy in entry.inputs.items():
            if name not in entry.code:
                path = entry.parameters.get(name)
                latest = now.entry.inputs.get(name) if now else self._arguments.get(path)
                if latest not in (None, copy):
                    way_back = f"restore it from {self._folder / copy}"
                    return Change(f"{path} has changed {since}", way_back)
        if now and now.entry.key not in self._stored:
            return Change(f"{entry.name} now has other parameters", "give it those that it had")
        if peer := now or next((each for each in namesakes if each.game == game), None):
            return self._other_limits(entry, peer.entry)
        return None if namesakes or is_pickled(entry.name) else self._lost(game, entry)

    def _other_limits(self, old: Entry, new: Entry) -> Change | None:
        played = f"{self._folder} was played with another"
        if (seconds := old.move_time or DEFAULT_MOVE_TIME) != new.move_time:
            return Change(f"{played} time for a move", f"use --move-time {seconds:g}")
        if old.memory != new.memory:
            way = f"use --memory {size_text(old.memory)}" if old.memory else "leave out --memory"
            return Change(f"{played} limit on memory", way)
        return None

    def _lost(self, game: str, entry: Entry) -> Change | None:
        """For a stored bot that the command did not find, or did not ask for."""
        file, function = self._places.bot(entry.name)
        siblings = self._by_file.get(file, [])
        fails = not self._failing.isdisjoint([(file, function), (file, "")])
        is_sought = game in self._games and self._places.is_searched(entry.name)
        if not (siblings or fails or is_sought):
            return None
        if not file.is_file():
            return Change(f"{entry.file} has gone", note=GONE)
        if siblings:
            is_same = self._has_code(entry, siblings[0])
        else:
            is_same = any(_same(self._folder / copy, file) for copy in entry.code.values())
        if is_same:
            if fails:
                return Change(f"{entry.name} now fails to load", note=FAILING)
            if is_sought and entry.name in self._entered:
                return Change(f"{entry.name} is no longer taken for a bot", note=SUPERSEDED)
            return None
        changed = f"{entry.file} has changed since {self._folder} was played"
        if fails:
            return Change(f"{changed}, and fails to load", self._restore(entry))
        if is_sought:
            return Change(f"{changed}, and {function[1:]} is not its bot", self._restore(entry))
        return Change(f"{entry.name} is from an earlier version of its file", note=SUPERSEDED)

    def _has_code(self, stored: Entry, asked: Asked) -> bool:
        if stored.code == asked.entry.code:
            return True
        if stored.is_engine and stored.key != asked.entry.key:  # another command needs other files
            now, old = asked.strategy.files(), stored.code
            return all(_same(self._folder / old[name], now[name]) for name in old if name in now)
        # Format 1 copied other files with a bot. A sample of its games tells if that matters.
        files = [path for name, path in asked.strategy.files().items() if name in asked.entry.code]
        pairs = [
            (self._folder / copy, [path for path in files if path.name == Path(copy).name])
            for copy in stored.code.values()
        ]
        return stored.shape is None and all(
            any(_same(copy, path) for path in paths)
            for copy, paths in pairs
            if paths or copy.suffix == ".py"
        )

    def _restore(self, entry: Entry) -> str:
        copies = [Path(copy) for copy in entry.code.values()]
        source = Path(*copies[0].parts[:2]) if copies[1:] else copies[0]
        return f"restore it from {self._folder / source}"


def _arguments(entry: Entry) -> dict[Any, str]:
    """The copy of each file that an argument names, by its path."""
    return {entry.parameters.get(k): v for k, v in entry.inputs.items() if k not in entry.code}


def _same(one: Path, other: Path) -> bool:
    try:
        return filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False
