"""Frames: positions as any game draws them for the viewer. docs/viewer.md has the looks and styles.

A frame is a few parts, each a grid of cells. A game's frames are kept as a `Film`, which holds only
the cells that each frame changes.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self


class Cell(NamedTuple):
    text: str = ""
    style: str = ""  # words, such as "first last"
    note: str = ""  # small print: a tile's points, or what a fact is called


class Head(NamedTuple):
    """All of a part but its cells."""

    look: str
    size: int
    columns: int
    label: str
    across: tuple[str, ...]  # the columns' names, if they have any
    down: tuple[str, ...]


class Part(NamedTuple):
    look: str
    cells: Sequence[Cell]  # row by row
    columns: int = 0  # with none, they run on like words
    label: str = ""
    across: tuple[str, ...] = ()
    down: tuple[str, ...] = ()


Frame = list[Part]


class Film(NamedTuple):
    cells: list[Cell]  # each different one
    layouts: list[tuple[Head, ...]]
    # For each frame: its layout, and then a place and a cell for each change. Places count through
    # all of the frame's parts.
    changes: list[list[int]]

    @classmethod
    def of(cls, frames: Iterable[Frame]) -> Self:
        cells: dict[Cell, int] = {}
        layouts: dict[tuple[Head, ...], int] = {}
        changes, before = [], list[Cell]()
        for frame in frames:
            layout = tuple(Head(part.look, len(part.cells), *part[2:]) for part in frame)
            now = [cell for part in frame for cell in part.cells]
            changed, known = [layouts.setdefault(layout, len(layouts))], len(before)
            for place, cell in enumerate(now):
                if place >= known or cell != before[place]:
                    changed += place, cells.setdefault(cell, len(cells))
            changes.append(changed)
            before = now
        return cls(list(cells), list(layouts), changes)

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        """A damaged one raises a `LookupError`, `TypeError` or `ValueError`."""
        layouts = [
            tuple(
                Head(str(look), int(size), int(columns), str(label), _texts(across), _texts(down))
                for look, size, columns, label, across, down in layout
            )
            for layout in stored["layouts"]
        ]
        film = cls([Cell(*_texts(cell)) for cell in stored["cells"]], layouts, stored["changes"])
        film.frame(len(film.changes) - 1)
        return film

    def frame(self, number: int) -> Frame:
        places: dict[int, Cell] = {}
        for _, *changed in self.changes[: number + 1]:
            for place, cell in zip(changed[::2], changed[1::2], strict=True):
                places[place] = self.cells[cell]
        layout = self.layouts[self.changes[number][0]]
        cells: Iterator[Cell] = iter([places[k] for k in range(sum(head.size for head in layout))])
        return [Part(head.look, list(islice(cells, head.size)), *head[2:]) for head in layout]


def text_part(lines: Iterable[str]) -> Part:
    return Part("text", [Cell(line) for line in lines])


def facts_part(*facts: tuple[str, object]) -> Part:
    return Part("facts", [Cell(str(value), note=name) for name, value in facts])


def _texts(items: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, items))
