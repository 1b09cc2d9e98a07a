"""How each game is shown to a person at the terminal. `drawings` has the viewer's pictures.

A game takes part through one module here, named for the game or for its family, whose `SCREEN`
is a subclass of `Screen`. A game with no module gets `Screen` itself.
"""

from typing import Any

from ...kernels.game import Game
from ...kernels.plugins import find_plugin
from ._screen import Screen


def screen_for(game: Game[Any]) -> Screen[Any]:
    module = find_plugin(__name__, game.families)
    return module.SCREEN(game) if module else Screen(game)
