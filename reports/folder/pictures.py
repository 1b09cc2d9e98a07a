"""Positions that a game has drawn, as text, for the report to show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    # A board has a character a cell: X, O or "."; x or o for the last move; + for a better one.
    rows: tuple[str, ...]
    caption: str
    is_board: bool = True  # else the rows are shown as they are
