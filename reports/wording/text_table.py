"""A table of text, ready for a terminal, Markdown, LaTeX or HTML."""

from dataclasses import dataclass

from .digits import Shown

NOTHING = Shown("-")


@dataclass(frozen=True)
class TextTable:
    headings: tuple[str, ...]
    rows: tuple[tuple[Shown, ...], ...]
    text_columns: int = 1  # these come first, and may wrap; the rest hold numbers
