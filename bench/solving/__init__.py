"""What `playout solve` does for each game.

A game takes part through one module here, named for the game or for its family, with a function
`solutions(game, positions, options)` that yields a `Solution` for each position's text.
With `TAKES_SCORES = False`, a number after a position is part of it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ...kernels.errors import InputError
from ...kernels.plugins import find_plugin

if TYPE_CHECKING:
    from ...kernels.game import Game


class Options(NamedTuple):
    explain: bool = False
    score_only: bool = False
    book: bool = True


class Solution(NamedTuple):
    record: dict[str, Any]  # for JSON
    text: str  # for people


def takes_scores(game: Game[Any]) -> bool:
    return getattr(find_plugin(__name__, game.families), "TAKES_SCORES", True)


def solve(game: Game[Any], positions: Iterable[str], options: Options) -> Iterator[Solution]:
    """Solves each position in turn."""
    if not (module := find_plugin(__name__, game.families)):
        raise InputError(f"{game.name} has no solver: try `playout run` instead.")
    return module.solutions(game, positions, options)
