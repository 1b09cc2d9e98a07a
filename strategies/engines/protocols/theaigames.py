"""Four in a row, as TheAIGames spoke it."""

from typing import ClassVar

from ....kernels.games.boards.plain import PlainBoard
from ..program import Program
from ._four_in_a_row import FourInARow


class TheAiGames(FourInARow):
    """The older dialect: players 1 and 2, and 0 for an empty cell."""

    first_id: ClassVar = 1
    size_keys: ClassVar = "field_columns", "field_rows"
    site_increment: ClassVar = 0.5
    other_dialect: ClassVar = "riddles"
    skips_other_lines: ClassVar = True

    def updates(self, plain: PlainBoard, has_moved: bool) -> list[str]:
        """The field after the bot's own move waits until now, since it may exit after its last."""
        own = [_field(PlainBoard(plain.grid, plain.moves[:-1]))] if has_moved else []
        return [*own, f"update game round {len(plain.moves) + 1}", _field(plain)]

    def answer(self, program: Program) -> str:
        """The site read only the latest line, so its bots may print others first."""
        while not (line := program.receive()).startswith(("place_disc", "no_moves")):
            pass
        return line


def _field(plain: PlainBoard) -> str:
    cells, columns = plain.cells, plain.grid.columns
    rows = (cells[start : start + columns] for start in range(0, len(cells), columns))
    return "update game field " + ";".join(",".join(map(str, row)) for row in rows)
