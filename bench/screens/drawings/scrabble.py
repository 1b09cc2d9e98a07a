"""Scrabble."""

from collections.abc import Sequence
from functools import cached_property

from ....kernels.games.scrabble.game import Scrabble
from ....kernels.games.scrabble.moves import CENTRE, PREMIUMS, SIZE
from ....kernels.games.scrabble.notation import board_rows, rack_text
from ....kernels.games.scrabble.tiles import SYMBOLS
from ....kernels.single_game import SingleGame
from ....reports.folder.frames import Cell, Frame, Part, facts_part
from ._drawing import Drawing

_PREMIUMS = {
    ".": Cell(),
    "d": Cell("2L", "cool"),
    "t": Cell("3L", "cold"),
    "D": Cell("2W", "warm"),
    "T": Cell("3W", "hot"),
}
_FREE = [_PREMIUMS[mark] for row in PREMIUMS for mark in row]
_FREE[CENTRE] = _FREE[CENTRE]._replace(text="★")
_ACROSS, _DOWN = tuple(SYMBOLS[1 : SIZE + 1]), tuple(str(row + 1) for row in range(SIZE))


class ScrabbleDrawing(Drawing[Scrabble]):
    def frame(self, single: SingleGame, best: Sequence[int]) -> Frame:
        table, marks = single.batch.table, "".join(board_rows(single.batch.boards))
        cells = self.with_news("board", list(map(self._tiles.get, marks, _FREE)))
        racks = [
            Part("rack", [self._tiles[t] for t in rack_text(table.racks[seat, 0])], label=name)
            for seat, name in enumerate(self.names)
        ]
        scores = zip(self.names, table.points[:, 0], strict=True)
        facts = facts_part(*scores, ("In the bag", table.in_bag[0]))
        return [Part("tiles", cells, SIZE, across=_ACROSS, down=_DOWN), *racks, facts]

    @cached_property
    def _tiles(self) -> dict[str, Cell]:
        pairs = zip(SYMBOLS, self.game.points, strict=False)
        tiles = {tile: Cell(tile, "tile", str(points or "")) for tile, points in pairs}
        return tiles | {t.lower(): Cell(t, "tile blank") for t in SYMBOLS if t.isalpha()}


DRAWING = ScrabbleDrawing
