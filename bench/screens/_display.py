"""Writes games to standard output: in colour on a terminal, unless NO_COLOR is set."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from ...kernels.single_game import SingleGame
from ...reports.wording.user_text import printable
from ._screen import SEAT_STYLES, Screen


class Display:
    def __init__(self, screen: Screen[Any], names: Sequence[str]) -> None:
        """The names are in seat order."""
        self._screen, self._names = screen, names
        in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        self._console = Console(color_system="auto" if in_colour else None, soft_wrap=True)

    def name(self, seat: int) -> Text:
        mark = self._screen.mark(seat)
        style = SEAT_STYLES[seat] if len(self._names) > 1 else ""
        return Text(printable(self._names[seat]) + f" ({mark})" * bool(mark), style)

    def line(self, *parts: str | Text, style: str = "") -> None:
        safe = (printable(part) if isinstance(part, str) else part for part in parts)
        text = Text.assemble(*safe, style=style)
        text.rstrip()
        with self._console.capture() as captured:  # printed here, so a closed pipe is an OSError
            self._console.print(text)
        print(captured.get(), end="", flush=True)

    def position(self, single: SingleGame, seat: int | None) -> None:
        self.line()
        for row in self._screen.draw(single, seat):
            self.line("  ", row)
        self.line()

    def move(self, single: SingleGame, seat: int, said: str, remark: str | Text = "") -> None:
        """The move that has just been made."""
        effect = self._screen.effect(single)
        number = f"Move {len(single.moves)}, "
        self.line(number, self.name(seat), f": {said}", f", {effect}" * bool(effect), remark)
