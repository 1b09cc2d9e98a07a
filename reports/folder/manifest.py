"""`manifest.json`: what a run folder holds. docs/formats.md describes each field."""

import json
import re
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ..errors import ReportError

FORMAT = 2
FILE_NAME = "manifest.json"
DEFAULT_MOVE_TIME = 10.0  # seconds
_FUNCTION = re.compile(r":[\w.]+\Z")


@dataclass(frozen=True)
class Entry:
    """A game or a strategy, with every setting."""

    name: str  # "mcts", or "my_bot.py:Player"
    spec: str  # as it was asked for: "mcts(simulations=200)"
    label: str  # what people see: the spec, unless it was given a label
    parameters: dict[str, Any]  # defaults filled in
    version: int = 1
    inputs: dict[str, str] = field(default_factory=dict)  # parameter -> "inputs/<hash>/<name>"
    deterministic: bool = False  # a strategy that uses no chance
    move_time: float | None = None  # the seconds that a user's bot was allowed
    memory: int | None = None  # the bytes, if a limit was set
    shape: str | None = None  # how a user's bot was read. Format 1 did not say
    cautions: tuple[str, ...] = ()  # from its trial
    reading: str = ""  # its shape in words, and how it did in its trial
    part: str = ""  # in a tuning: which games these are, or which side of its search
    installed: dict[str, str] = field(default_factory=dict)  # an engine's uncopied program -> hash

    @cached_property
    def key(self) -> str:
        """Equal for entries with the same name and settings, however they were written."""
        return json.dumps([self.name, self.parameters, *filter(None, [self.part])], sort_keys=True)

    @property
    def code(self) -> dict[str, str]:
        """The copies of a user's bot's own files, the main one first."""
        return {name: copy for name, copy in self.inputs.items() if name.startswith("code/")}

    @property
    def is_bot(self) -> bool:
        return self.move_time is not None or bool(self.code)

    @property
    def is_engine(self) -> bool:
        """An outside program. Its name is its main file's, whatever its spec."""
        return self.shape == "engine"

    @property
    def file(self) -> str:
        return file_of(self.name)

    @property
    def arguments_text(self) -> str:
        """The spec's brackets, if it has any."""
        if self.is_engine and self.spec.startswith("engine("):
            return self.spec.removeprefix("engine")
        return self.spec.removeprefix(self.name)

    @property
    def shown_name(self) -> str:
        """Like `stored_label`, it differs only after `with_short_labels`."""
        return self.name

    @property
    def stored_label(self) -> str:
        return self.label


@dataclass(frozen=True)
class Breakdown:
    """A view of the results that a game asks the report for."""

    # "score": the score at each value of `column`. "hardest": the values with the lowest score.
    # "histogram": how often each value occurs. "mean": the column's mean, with its interval.
    kind: str
    column: str  # of the games, or of the lookup table
    title: str
    label: str  # of the column, for an axis or a table's heading


@dataclass(frozen=True)
class Traits:
    """What a game declares about itself, so that reports need not know any game."""

    points: bool = False  # its rows have a `points` column
    notes: tuple[str, ...] = ()  # sentences for the summary
    breakdowns: tuple[Breakdown, ...] = ()
    # A Parquet file, relative to the run folder. Its first column is also one of the games'
    # (`word_index`), and counts from 0; the others (`word`, `word_length`) are joined on it.
    lookup: str | None = None
    deals: int | None = None  # how many `--exact` plays, if it can
    deal_name: str = "deal"  # what people call one: "word", "opening"
    variety: str = "use a strategy that varies its moves"  # the cure for games that repeat


@dataclass(frozen=True)
class Retirement:
    """Why a matchup ended early. The games from `games` on were never played."""

    side: int  # 0 for the strategy, 1 for its opponent
    forfeit: int  # the kind of fault, as in the `forfeit` column
    strikes: int  # how many of them
    games: int


@dataclass(frozen=True)
class Time:
    """In seconds: `--think`, or else the two parts of `--clock`."""

    think: float | None = None
    bank: float | None = None
    increment: float = 0.0

    @property
    def option(self) -> list[str]:
        if self.think:
            return ["--think", _short(self.think)]
        return [
            "--clock",
            _short(self.bank or 0) + f"+{_short(self.increment)}" * (self.increment > 0),
        ]


def _short(seconds: float) -> str:
    return f"{seconds * 1000:.9g}ms" if seconds < 1 else f"{seconds:.12g}s"


@dataclass(frozen=True)
class Entrant:
    """A folder or a file in a folder of bots."""

    name: str  # "alice", or "bob.py"
    path: str  # as it was reached: "class/alice"
    bots: tuple[str, ...] = ()  # the `Entry.name` of each of its bots that loaded
    failures: tuple[str, ...] = ()  # a line for each file or bot that did not
    problem: str | None = None  # why no bot was found, if none failed either


@dataclass(frozen=True)
class Matchup:
    """One game with one strategy or two."""

    number: int  # never changes once given
    game: Entry
    strategy: Entry
    opponent: Entry | None
    games: int  # how many were asked for: indexes 0 to games - 1
    exact: bool = False  # each deal is played once, in order
    traits: Traits = Traits()
    retirement: Retirement | None = None
    mirrored: bool = False  # each seat has the same luck in both games of a pair
    repeatable: bool | None = None  # an exact run's games were the same again under other luck
    time: Time | None = None
    keeps_moves: bool = False  # at any record level, since a seed cannot repeat its games
    salt: int = (
        0  # its games are those of the seed XOR this, so each part of a tuning has fresh ones
    )

    @property
    def key(self) -> tuple[str, str, str | None]:
        return self.game.key, self.strategy.key, self.opponent.key if self.opponent else None

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in (self.game, self.strategy, self.opponent) if entry]

    @property
    def players(self) -> list[Entry]:
        return self.entries[1:]

    @property
    def games_due(self) -> int:
        """How many it has when it is finished."""
        return min(self.games, self.retirement.games) if self.retirement else self.games

    @property
    def title(self) -> str:
        against = f" against {self.opponent.label}" if self.opponent else ""
        return f"{self.game.label}: {self.strategy.label}{against}"

    def with_players(self, players: list[Entry]) -> Self:
        return replace(self, strategy=players[0], opponent=players[1] if players[1:] else None)


@dataclass(frozen=True)
class Manifest:
    """The whole of `manifest.json`."""

    seed: int
    record: str  # "outcomes", "boards" or "moves"
    matchups: tuple[Matchup, ...]  # in the order asked for
    commands: tuple[str, ...] = ()  # in order, these reproduce the run
    created: str = ""  # ISO 8601
    versions: dict[str, str] = field(default_factory=dict)  # of Playout, Python and libraries
    machine: dict[str, Any] = field(default_factory=dict)  # system, processor, cores
    unloaded: dict[str, str] = field(default_factory=dict)  # bots that failed to load, and why
    roster: tuple[Entrant, ...] = ()

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


def file_of(bot: str) -> str:
    """The path in a name such as "class/alice/bot.py:Player.move"."""
    return _FUNCTION.sub("", bot)


def as_unicode(text: str) -> str:
    """Spells out the bytes of a file's name that are not UTF-8, which polars and SQLite refuse."""
    return text.encode(errors="backslashreplace").decode()


def read_manifest(folder: Path) -> Manifest:
    """The manifest of a run folder, or a `ReportError` that says why there is none."""
    path = folder / FILE_NAME
    if not path.is_file():
        cause = f"has no {FILE_NAME}" if folder.is_dir() else "is not a folder"
        raise ReportError(f"{folder} {cause}: give the folder that `playout run` wrote.")
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        version = stored.pop("format")
        if version <= FORMAT:
            stored["matchups"] = tuple(_matchup(**matchup) for matchup in stored["matchups"])
            stored["commands"] = tuple(stored["commands"])
            stored["roster"] = tuple(_record(Entrant, each) for each in stored.get("roster", ()))
            return Manifest(**stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ReportError(
            f"{path} is damaged or is not Playout's: restore it, or run into a new folder."
        ) from error
    raise ReportError(
        f"{folder} has format {version}, and this Playout reads up to {FORMAT}: upgrade Playout."
    )


def _matchup(
    game: Any,
    strategy: Any,
    opponent: Any,
    traits: Any,
    retirement: Any = None,
    time: Any = None,
    **rest: Any,
) -> Matchup:
    traits["breakdowns"] = [Breakdown(**breakdown) for breakdown in traits["breakdowns"]]
    return Matchup(
        game=_record(Entry, game),
        strategy=_record(Entry, strategy),
        opponent=opponent and _record(Entry, opponent),
        traits=_record(Traits, traits),
        retirement=retirement and Retirement(**retirement),
        time=time and Time(**time),
        **rest,
    )


def read_entry(stored: dict[str, Any]) -> Entry:
    return _record(Entry, stored)


def _record(kind: Any, fields: dict[str, Any]) -> Any:
    return kind(**{k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()})
