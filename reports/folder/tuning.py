"""`tuning.json`: what `playout tune` asked, tried and found. docs/formats.md describes it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import ReportError
from .manifest import Entry, read_entry

FORMAT = 1
FILE_NAME = "tuning.json"
PILOT, SEARCH, ANSWER = "pilot", "search", "answer"  # the first word of a game's `part`


@dataclass(frozen=True)
class Stretch:
    """Some games of a search's matchup, and who played them."""

    matchup: int
    start: int
    stop: int
    sides: list[tuple[int, dict[str, float]]]  # each tuned side's choice, and its ranges' values


@dataclass(frozen=True)
class Profile:
    """Strength at some values of a parameter, less the best setting's, in the gain's unit."""

    name: str
    kind: str  # "choice", "whole" or "real"; the last two perhaps after "log "
    values: list[Any]  # numbers, or a choice's as a spec writes them
    strength: list[float]
    low: list[float]
    high: list[float]
    matters: bool  # the games show that it does
    at_edge: bool  # it matters, and its best value is at an end of its range
    is_partial: bool = False  # the search left much of its range untried


@dataclass(frozen=True)
class Answer:
    """That of the latest finished stage. A bound that the games do not give is None."""

    best: str  # a spec
    parameters: dict[str, Any]
    start: str
    start_parameters: dict[str, Any]  # an engine's own defaults are not known
    games: int  # of every stage
    answer_games: int  # that the gain rests on
    gain: float | None
    gain_low: float | None
    gain_high: float | None
    part: str  # of those games
    path: list[tuple[int, dict[str, Any]]]  # the best setting after so many games of the search
    profiles: list[Profile]
    holds_start: bool = True  # the starting point is among the settings that could be searched

    @property
    def keeps_start(self) -> bool:
        return self.holds_start and self.gain_high is not None and self.gain_high < 0


@dataclass
class Tuning:
    question: dict[str, Any]  # what a resumed command must ask too
    game: str  # specs
    strategy: str
    against: str | None
    unit: str  # "elo", "wins" or "points"
    choices: list[Entry]
    opening: int = 0  # random moves that were added
    budgets: list[int] = field(default_factory=list)  # each stage's `--games`
    stretches: list[Stretch] = field(default_factory=list)
    answer: Answer | None = None

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **_fields(self)}, default=_fields) + "\n"


def _fields(record: Any) -> dict[str, Any]:
    """Without the deep copy of `asdict`, since each round of a search saves them all."""
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


def read_tuning(folder: Path) -> Tuning | None:
    """None for the folder of a plain run."""
    if not (path := folder / FILE_NAME).exists():
        return None
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if (version := stored.pop("format")) <= FORMAT:
            stored["choices"] = list(map(read_entry, stored["choices"]))
            stored["stretches"] = [Stretch(**each) for each in stored["stretches"]]
            if answer := stored["answer"]:
                profiles = [Profile(**each) for each in answer["profiles"]]
                stored["answer"] = Answer(**answer | {"profiles": profiles})
            return Tuning(**stored)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ReportError(f"{path} is damaged: restore it, or tune into a new folder.") from error
    raise ReportError(
        f"{path} has format {version}, and this Playout reads up to {FORMAT}: upgrade Playout."
    )
