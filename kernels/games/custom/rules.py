"""What the author of a small game writes."""

from pathlib import Path
from typing import Any, ClassVar

from ...errors import InputError, unknown
from ...parameters import Configurable
from ..user_files.game_file import GameFile


class Rules(Configurable):
    """A game in which players take turns, on a state that is an array of whole numbers.

    A subclass has its parameters, `state_size`, `move_count` and three `@njit` methods:

    - `start(self, state, chance)` fills in a state of zeros, perhaps with `chance.random(n)`.
    - `is_legal(self, state, move)`, for a move from 0 to `move_count - 1`.
    - `apply(self, state, move)` changes the state, and returns `self.WIN`, `self.LOSS` or
      `self.DRAW` if that ends the game for the mover, else `self.PLAY_ON`.

    docs/own-games.md has the optional members, for extra turns, dice, secrets and points.
    """

    PLAY_ON: ClassVar = 0
    WIN: ClassVar = 1
    LOSS: ClassVar = 2
    DRAW: ClassVar = 3

    players: ClassVar[int] = 2
    most_turns: ClassVar[int] = 1000  # a game that lasts this long is drawn
    state_size: ClassVar[Any]
    move_count: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__
        super().__init_subclass__()


def rules_classes(file: GameFile) -> dict[str, type[Rules]]:
    """Those that the file defines, or else those that it imports."""
    classes = (kind for kind in vars(file.module).values() if isinstance(kind, type))
    found = {k.__name__: k for k in classes if issubclass(k, Rules) and k is not Rules}
    return {name: k for name, k in found.items() if k.__module__ == file.module.__name__} or found


def rules_in(file: GameFile, source: Path, name: str | None) -> type[Rules]:
    """The class of that name, or else the only one."""
    if not (found := rules_classes(file)):
        raise InputError(f"{source} has no game: write a subclass of playout.kernels.Rules.")
    if name is None and len(found) > 1:
        raise InputError(f"{source} has the games {', '.join(found)}: write {source}:NAME.")
    if name is not None and name not in found:
        raise unknown(f"game in {source.name}", name, found)
    return found[name or next(iter(found))]
