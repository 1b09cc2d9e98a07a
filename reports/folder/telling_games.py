"""`telling_games.json`: a sample of a run's games, drawn move by move for the viewer."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .frames import Cell, Film, Part, text_part
from .whole_file import write_whole

FORMAT = 2
FILE_NAME = "telling_games.json"


class Move(NamedTuple):
    seat: int
    said: str
    effect: str = ""  # "wrong", or "24 points"
    grade: str = ""  # in words, such as "turns a win into a draw"
    is_mistake: bool = False
    best: str = ""  # the moves that keep what best play would get
    solve: str = ""  # a command, for the position before a mistake


@dataclass(frozen=True)
class TellingGame:
    matchup: int
    game_index: int
    film: Film  # a frame before the first of `moves`, and one after each
    result: str
    subject: str = ""  # the strategy for whose sake it is shown
    title: str = ""
    names: tuple[str, ...] = ()  # in seat order
    start: str = ""  # what led to the first frame
    earlier: int = 0  # how many moves did
    moves: tuple[Move, ...] = ()
    thrown: int = 0  # the frame after the move that threw the game away, if one did
    verdict: str = ""  # the solver's, in a judged game

    def as_stored(self) -> dict[str, Any]:
        return vars(self) | {"film": self.film._asdict()}

    def to_json(self) -> str:
        return json.dumps(self.as_stored(), separators=(",", ":"))


def write_telling_games(folder: Path, games: Iterable[TellingGame]) -> None:
    lines = ",\n".join(game.to_json() for game in games)
    write_whole(folder / FILE_NAME, f'{{"format": {FORMAT}, "games": [\n{lines}\n]}}\n'.encode())


def read_telling_games(folder: Path) -> list[TellingGame]:
    """They only illustrate, so a missing, damaged or newer file holds none."""
    try:
        stored = json.loads((folder / FILE_NAME).read_text(encoding="utf-8"))
        read: Any = {1: _from_picture, 2: _from_film}[stored["format"]]
        return [read(**game) for game in stored["games"]]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _from_film(film: Any, names: Any, moves: Any, **rest: Any) -> TellingGame:
    moves = tuple(Move(*move) for move in moves)
    game = TellingGame(film=Film.read(film), names=tuple(names), moves=moves, **rest)
    kinds = {name: int if name in _NUMBERS else str for name in rest}
    if any(type(rest[name]) is not kind for name, kind in kinds.items()):
        raise TypeError("a field is of the wrong kind")
    if not 0 <= game.thrown <= len(moves) == len(game.film.changes) - 1:
        raise ValueError("its moves and frames do not match")
    return game


_NUMBERS = "matchup", "game_index", "earlier", "thrown"


def _from_picture(matchup: int, game_index: int, title: str, picture: Any) -> TellingGame:
    """Format 1 kept only the last position."""
    rows = list(map(str, picture["rows"]))
    part = text_part(rows)
    if picture["is_board"]:
        cells = [_STONES.get(mark, Cell()) for mark in "".join(rows)]
        part = Part("squares", cells, len(rows[0]))
    film, result = Film.of([[part]]), str(picture["caption"])
    return TellingGame(int(matchup), int(game_index), film, result, title=str(title))


_STONES = {
    mark: Cell(mark.upper(), style + " last" * mark.islower())
    for marks, style in (("Xx", "first"), ("Oo", "second"))
    for mark in marks
}
