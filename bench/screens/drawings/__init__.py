"""How each game is drawn for the viewer.

A game takes part through one module here, named for the game or for its family, whose `DRAWING` is
a subclass of `Drawing`. A game with no module gets `Drawing` itself, which reads its screen's text.
"""

from collections.abc import Sequence
from typing import Any

from ....kernels.plugins import find_plugin
from .._screen import Screen
from ._drawing import Drawing


def drawing_for(screen: Screen[Any], names: Sequence[str]) -> Drawing[Any]:
    module = find_plugin(__name__, screen.game.families)
    return (module.DRAWING if module else Drawing)(screen, names)
