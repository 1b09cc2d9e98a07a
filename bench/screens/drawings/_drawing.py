"""What a drawing does, and the plain one that suits any game."""

from collections.abc import Sequence
from typing import Generic

from ....kernels.single_game import SingleGame
from ....reports.folder.frames import Cell, Frame
from ....strategies.strategy import G
from .._screen import Screen
from ._text_grids import parts_in


class Drawing(Generic[G]):
    """Draws one game's positions, in the order of play."""

    def __init__(self, screen: Screen[G], names: Sequence[str]) -> None:
        """The names are in seat order."""
        self.screen, self.game, self.names = screen, screen.game, names
        self._before: dict[object, Sequence[Cell]] = {}

    def frame(self, single: SingleGame, best: Sequence[int]) -> Frame:
        """As an onlooker sees it. `best` are the best moves of the position before."""
        parts = parts_in([line.plain for line in self.screen.draw(single, None)])
        return [
            part._replace(cells=self.with_news("grid", part.cells)) if part.columns else part
            for part in parts
        ]

    def with_news(self, name: object, cells: Sequence[Cell]) -> list[Cell]:
        """Those that differ from the last cells of this name get the style `last`."""
        before, self._before[name] = self._before.get(name, cells), cells
        if len(before) != len(cells):
            return list(cells)
        return [
            cell if cell == old else cell._replace(style=f"{cell.style} last".lstrip())
            for cell, old in zip(cells, before, strict=True)
        ]
