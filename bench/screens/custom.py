"""A user's game that is written as `Rules`."""

from typing import Any

from rich.text import Text

from ...kernels.single_game import SingleGame
from ._screen import Screen


class RulesScreen(Screen[Any]):
    def draw(self, single: SingleGame, seat: int | None) -> list[Text]:
        view = single.batch.view()
        lines = [Text.assemble("State: ", (" ".join(map(str, view.states[0].tolist())), "bold"))]
        if seat is not None:
            legal = int.from_bytes(view.legal[:1].tobytes(), "little")
            moves = (str(move) for move in range(legal.bit_length()) if legal >> move & 1)
            lines.append(Text(f"Legal moves: {' '.join(moves)}"))
        return lines


SCREEN = RulesScreen
