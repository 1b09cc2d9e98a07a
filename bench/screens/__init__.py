"""How each game is shown to a person, for `play`, `replay` and the report's telling games.

A game takes part through one module here, named for the game or for its family, whose `SCREEN`
is a subclass of `Screen`. A game with no module gets `Screen` itself.
"""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

from ...kernels.game import Game
from ._screen import Screen


def screen_for(game: Game[Any]) -> Screen[Any]:
    modules = {module.name for module in pkgutil.iter_modules(__path__)}
    is_built_in = type(game).__module__.startswith("playout.kernels.games.")
    # A user's game may have a built-in one's name, but not its rules.
    for name in game.name if is_built_in else None, game.family:
        if name in modules:
            return importlib.import_module(f"{__name__}.{name}").SCREEN(game)
    return Screen(game)
