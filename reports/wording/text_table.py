"""A table of text, ready for a terminal, Markdown, LaTeX or HTML."""

from dataclasses import dataclass
from typing import ClassVar

from .digits import Shown

NOTHING = Shown("-")


@dataclass(frozen=True)
class TextTable:
    MOST_ON_A_PAGE: ClassVar = 200  # rows

    headings: tuple[str, ...]
    rows: tuple[tuple[Shown, ...], ...]
    text_columns: int = 1  # these come first, and may wrap; the rest hold numbers
    ends_in_text: bool = False  # but for the last
    left_out: int = 0  # further rows, which were not made

    @property
    def size(self) -> int:
        return len(self.rows) + self.left_out

    def is_text(self, column: int) -> bool:
        is_last = column == len(self.headings) - 1
        return column < self.text_columns or (is_last and self.ends_in_text)
