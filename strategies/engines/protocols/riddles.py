"""Four in a row, as riddles.io spoke it."""

from typing import ClassVar

from ....kernels.games.boards.plain import PlainBoard
from ..program import Program
from ._four_in_a_row import FourInARow


class Riddles(FourInARow):
    """The newer dialect: players 0 and 1, and a dot for an empty cell."""

    first_id: ClassVar = 0
    size_keys: ClassVar = "field_width", "field_height"
    site_increment: ClassVar = 0.2
    other_dialect: ClassVar = "theaigames"

    def updates(self, plain: PlainBoard, has_moved: bool) -> list[str]:
        field = ",".join(".01"[cell] for cell in plain.cells)
        return [f"update game round {len(plain.moves) // 2 + 1}", f"update game field {field}"]

    def answer(self, program: Program) -> str:
        return program.receive()
