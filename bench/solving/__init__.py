"""What `playout solve` does for each game.

A game takes part through one module here, named for the game or for its family, with a function
`solutions(game, positions, options)` that yields a `Solution` for each position's text. It may
also declare:

- `TAKES_SCORES = False`: a number after a position is part of it.
- `TAKES_FILES = True`: a position may be a file's name.
- `JOINS_ARGUMENTS = True`: a command's arguments are the parts of one position.
- `OPTIONS`: which of the options that default to None it takes.
- `positions_in(lines)`: its own way to find the positions in lines of text.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from ...kernels.errors import InputError
from ...kernels.plugins import find_plugin
from ...kernels.word_lists import position_lines

if TYPE_CHECKING:
    from ...kernels.game import Game

_LONE_SCORE = re.compile(r"\n(0|[-+]\d+)$", re.MULTILINE)  # as in `4453 -2` without quotes


class Options(NamedTuple):
    explain: bool = False
    score_only: bool = False
    book: bool = True
    missed: str | None = None
    lives: int | None = None
    by: str | None = None
    rack: str | None = None
    turn: int | None = None


class Solution(NamedTuple):
    record: dict[str, Any]  # for JSON
    text: str  # for people


def takes_scores(game: Game[Any]) -> bool:
    return bool(_declared(game, "TAKES_SCORES", True))


def read_positions(game: Game[Any], lines: Iterable[str]) -> Iterator[str]:
    """Each position's text, as soon as its lines have come."""
    if own := _declared(game, "positions_in", None):
        return iter(own(lines))
    return position_lines.positions_in(lines, takes_scores(game))


def read_arguments(game: Game[Any], arguments: Sequence[str]) -> list[str]:
    between = " " if _declared(game, "JOINS_ARGUMENTS", False) else "\n"
    text = between.join(word.strip() or '""' for word in arguments)
    if takes_scores(game):
        text = _LONE_SCORE.sub("", text)
    return list(read_positions(game, text.splitlines()))


def read_value(game: Game[Any], position: Any) -> str:
    """One position from Python: text, a file's path, or the keys of a line of JSON."""
    if isinstance(position, Mapping):
        return json.dumps(dict(position), default=repr)
    if isinstance(position, PurePath) and _declared(game, "TAKES_FILES", False):
        return str(position)
    if not isinstance(position, str):
        raise InputError(f'A position is text such as "4453", not {type(position).__name__}.')
    if len(texts := list(read_positions(game, (position.strip() or '""').splitlines()))) != 1:
        raise InputError(f"That text holds {len(texts)} positions: give one on a line, or a list.")
    return texts[0]


def solve(game: Game[Any], positions: Iterable[str], options: Options) -> Iterator[Solution]:
    """Solves each position in turn."""
    if not (module := find_plugin(__name__, game.families)):
        raise InputError(f"{game.name} has no solver: try `playout run` instead.")
    for name, default in Options._field_defaults.items():
        is_given = default is None and getattr(options, name) is not None
        if is_given and name not in getattr(module, "OPTIONS", ()):
            raise InputError(f"{game.name} takes no --{name}: leave it out.")
    return module.solutions(game, positions, options)


def _declared(game: Game[Any], name: str, default: Any) -> Any:
    return getattr(find_plugin(__name__, game.families), name, default)
