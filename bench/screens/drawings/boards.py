"""Tic-tac-toe and connect four."""

from collections.abc import Sequence

from ....kernels.games.boards.board_game import BoardGame
from ....kernels.games.boards.notation import move_number
from ....kernels.games.boards.plain import PlainBoard
from ....kernels.single_game import SingleGame
from ....reports.folder.frames import Cell, Frame, Part
from ._drawing import Drawing

_STONES = Cell(), Cell("X", "first"), Cell("O", "second")


class BoardDrawing(Drawing[BoardGame]):
    _plain: PlainBoard | None = None

    def frame(self, single: SingleGame, best: Sequence[int]) -> Frame:
        board = self.game.board
        plain = self._plain = self._plain or PlainBoard(board)
        for move in single.moves[len(plain.moves) :]:
            plain.make_move(move)
        cells = self.with_news("board", [_STONES[player] for player in plain.cells])
        if plain.game_finished:
            line = plain.in_line(2 - plain.seat_to_move)
            for place, bit in enumerate(board.cell_bits):
                if line >> bit & 1:
                    cells[place] = cells[place]._replace(style=f"{cells[place].style} line")
        for move in set(best) - set(single.moves[-1:]):
            free = [k for k in range(move, board.cells, board.placings) if not plain.cells[k]]
            cells[free[-1]] = Cell("✓", "best")
        if board.gravity:
            names = tuple(str(move_number(board, move)) for move in range(board.columns))
            return [Part("holes", cells, board.columns, across=names)]
        cells = [cell._replace(note=str(place)) for place, cell in enumerate(cells)]
        return [Part("squares", cells, board.columns)]


DRAWING = BoardDrawing
