"""How a bot's answer is read as a move on a board: where the move stands in it, and how named."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.whole_numbers import as_index
from ..bots.roles import Cast
from ..bots.shape import Bot, Makers, Reading, choices
from ..player import Ask

_KEYS = "move", "position", "column", "col", "action", "index", "cell"


class Answer(NamedTuple):
    value: Any
    placed: Callable[[], int] = lambda: -1  # the cell in which it put a stone on the board it got

    def __repr__(self) -> str:
        return repr(self.value)


class NoMove(NamedTuple):
    value: Any

    def __repr__(self) -> str:
        return repr(self.value)


def _items(value: Any, *lengths: int) -> Any:
    is_row = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1)
    return value if is_row and len(value) in lengths else (None,) * 3


def _by_key(value: Any) -> Any:
    return next((value[k] for k in _KEYS if k in value), None) if isinstance(value, dict) else None


_PLACES: Mapping[str, Callable[[Any], Any]] = {
    "whole": lambda value: value,
    "first-item": lambda value: _items(value, 2, 3)[0],
    "last-item": lambda value: _items(value, 2, 3)[-1],
    "first-two": lambda value: _items(value, 3)[:2],
    "last-two": lambda value: _items(value, 3)[1:],
    "by-key": _by_key,
}


def _cell(grid: Board, pair: Any, start: int = 0, step: int = 1) -> int:
    row, column = _items(pair, 2)[:2][::step]
    row, column = as_index(row, grid.rows + start), as_index(column, grid.columns + start)
    return -1 if min(row, column) < start else (row - start) * grid.columns + column - start


_NAMINGS: Mapping[str, Callable[[Board, Any], int]] = {
    "from-0": lambda grid, value: as_index(value, grid.move_count),
    "from-1": lambda grid, value: as_index(value, grid.move_count + 1) - 1,
    "row-column": _cell,
    "column-row": lambda grid, value: _cell(grid, value, step=-1),
    "row-column-from-1": lambda grid, value: _cell(grid, value, start=1),
}
_IN_WORDS = {
    "whole": "",
    "first-item": " as its first item",
    "last-item": " as its last item",
    "first-two": " as its first two items",
    "last-two": " as its last two items",
    "by-key": " in a dictionary",
    "from-0": "a number from 0",
    "from-1": "a number from 1",
    "row-column": "(row, column)",
    "column-row": "(column, row)",
    "row-column-from-1": "(row, column) from 1",
}


class Way(NamedTuple):
    grid: Board
    place: str  # or "places", for a bot that puts its stone on the board
    naming: str = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.place, self.naming)))

    @property
    def in_words(self) -> str:
        if not self.naming:
            return "puts its stone on that board"
        return f"returns {_IN_WORDS[self.naming]}{_IN_WORDS[self.place]}"

    def read(self, answer: Answer) -> Any:
        if self.naming:
            move = _NAMINGS[self.naming](self.grid, _PLACES[self.place](answer.value))
        else:
            move = cell if (cell := answer.placed()) < 0 else cell % self.grid.move_count
        return move if move >= 0 else NoMove(answer.value)


def hiding_steal(asker: Callable[[int], Ask], grid: Board, seat: int) -> Ask:
    """For a bot that knows no steal, from its asker for each seat.

    After one it sees the game that the thief began, and so plays the other seat.
    """
    if not grid.steal:
        return asker(seat)
    asker = cache(asker)

    def ask(plain: PlainBoard) -> Any:
        answer = asker(seat ^ plain.was_stolen)(plain.without_steal())
        return NoMove(answer) if as_index(answer, grid.move_count) == grid.placings else answer

    return ask


@dataclass(frozen=True)
class BoardReading(Reading):
    """What is given is its subclass's part."""

    grid: Board  # with no steal
    called: Cast
    built: Cast
    way: Way | None = field(default=None, kw_only=True)

    @abstractmethod
    def question(self, bot: Bot, seat: int) -> Callable[[PlainBoard], Answer]: ...

    @property
    def is_tied_to_seat(self) -> bool:
        """Whether it learns its side once and for all, and so cannot change sides at a steal."""
        return bool({"player", "opponent"} & set(self.built.roles.values()))

    def prepare(self, plain: PlainBoard) -> Makers:
        if self.way and self.is_tied_to_seat:  # without a way, it is still only being tried
            plain.grid.refuse_steal("A bot that is told its side only once")
        return {}

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        ask = hiding_steal(lambda seat: self.question(bot, seat), plain.grid, seat)
        return self._reading(ask)

    def _reading(self, ask: Ask) -> Ask:
        way = self.way
        return (lambda plain: way.read(ask(plain))) if way else ask

    def ways(self, asked: Collection[str]) -> list[Reading]:
        return [replace(self, way=way) for way in _ways(self.grid, frozenset(asked))]

    def read(self, answer: Answer) -> Any:
        return self.way.read(answer) if self.way else answer


@cache
def _ways(grid: Board, asked: Collection[str]) -> list[Way]:
    places = [tag for tag in _PLACES if not (grid.gravity and tag.endswith("two"))]
    namings = [tag for tag in _NAMINGS if not grid.gravity or "row" not in tag]
    ways = [
        Way(grid, place, naming)
        for place, _ in choices(_PLACES, asked, places)
        for naming, _ in choices(_NAMINGS, asked, namings)
    ]
    return [*ways, Way(grid, "places")]
