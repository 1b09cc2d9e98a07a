"""Bots of the board games that take a plain grid, in any of the forms that people give it."""

import inspect
import itertools
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...kernels.games.boards.board import Board
from ...kernels.games.boards.plain import PlainBoard
from ..bots.roles import Cast, Outline, cast, role_of
from ..bots.shape import Bot, Makers, Reading, Style, choices
from ..player import Ask
from ._answers import Answer, BoardReading
from ._board_roles import BUILT, ROLES, tell_players_apart

_KEPT_BOARD = re.compile(r"(?i)(the|game|current|main)?_?(board|grid|state|cells|field|matrix)")
_LAYOUTS = {
    "rows": "rows",
    "flat": "one flat row",
    "columns": "columns",
    "cells-from-1": "cells numbered from 1",
}
_CONTAINERS = {
    "lists": "lists",
    "numpy": "NumPy",
    "tuples": "tuples",
    "text": "text",
    "dict": "a dict",
}
_ORIENTATIONS = {"top": "the top row first", "bottom": "the bottom row first"}
_MARKS: dict[str, tuple[Any, Any]] = {
    "1/2": (1, 2),
    "1/-1": (1, -1),
    **{pair: (pair[0], pair[2]) for pair in ("X/O", "x/o", "R/Y", "r/y", "R/B", "X/0")},
    "red/yellow": ("red", "yellow"),
}
_EMPTIES: dict[str, Callable[[int], Any]] = {
    "space": lambda cell: " ",
    "none": lambda cell: None,
    "blank": lambda cell: "",
    "dot": lambda cell: ".",
    "dash": lambda cell: "-",
    "underscore": lambda cell: "_",
    "star": lambda cell: "*",
    "zero": lambda cell: 0,
    "index": lambda cell: cell,
    "number": lambda cell: cell + 1,
    "digit": lambda cell: str(cell + 1),
}
# Whose stones get the first mark.
_VIEWS = {
    "seats": "{0} moves first",
    "as-second": "it is always {1}",
    "as-first": "it is always {0}",
    "swapped": "{1} moves first",
}
_PLAYERS = {
    "own-mark": "its mark",
    "player-1-2": "1 or 2",
    "player-0-1": "0 or 1",
    "other-mark": "its opponent's mark",
}


@dataclass(frozen=True)
class OnGrid(BoardReading):
    layout: str
    container: str
    orientation: str
    marks: str
    empty: str
    view: str
    player: str  # empty if it is not told
    is_unlikely: bool
    kept_in: tuple[str, ...]  # where it keeps its board: "board" for a global, or "self.board"
    unsettled: Cast  # the globals for its player or the board's size that its script would set

    @property
    def tags(self) -> tuple[str, ...]:
        parts = self.layout, self.container, self.orientation, self.marks, self.empty, self.view
        return tuple(
            filter(None, ("grid", *parts, self.player, *(self.way.tags if self.way else ())))
        )

    @property
    def sense(self) -> object:
        return self.layout, self.orientation, self.marks, self.empty, self.view, self.player

    @property
    def is_long_shot(self) -> bool:
        return self.is_unlikely

    @property
    def needs_proof(self) -> bool:
        is_kept = bool(self.kept_in) and "board" not in self.called.roles.values()
        return is_kept or bool(self.unsettled.roles)

    @property
    def usage(self) -> str:  # type: ignore[override]
        marks = [repr(mark) for mark in _MARKS[self.marks]]
        homes = *self.kept_in, *self.unsettled.roles
        parts = [
            f"{_LAYOUTS[self.layout]} in {_CONTAINERS[self.container]}",
            _ORIENTATIONS.get(self.orientation, ""),
            f"{marks[0]}, {marks[1]} and {_EMPTIES[self.empty](0)!r} for empty",
            _VIEWS[self.view].format(*marks),
            f"the player is {_PLAYERS[self.player]}" if self.player else "",
            f"put in {' and '.join(homes)}" if homes else "",
        ]
        answer = f" that {self.way.in_words}" if self.way else ""
        return f"a bot on a grid ({'; '.join(filter(None, parts))}){answer}"

    def for_class(self, plain: PlainBoard, seat: int) -> dict[str, Any]:
        return self.built.values(self._constants(seat).__getitem__)

    def prepare(self, plain: PlainBoard) -> Makers:
        return {}

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        if self.is_tied_to_seat:  # it keeps its mark, and sees the stolen stone as the other's
            return self._reading(self.question(bot, seat))
        return super().asker(plain, bot, seat)

    def question(self, bot: Bot, seat: int) -> Callable[[PlainBoard], Answer]:
        marks, empty = self._marks(seat), _EMPTIES[self.empty]
        shown = [(cell, (empty(cell), *marks)) for cell in self._order]
        roles, call = self.called.roles, bot.call
        known = self._constants(seat) | {"board": None, "legal": None}
        constants = self.called.values(known.__getitem__)
        settled = self.unsettled.values(known.__getitem__)
        boards, legals = ([n for n in roles if roles[n] == role] for role in ("board", "legal"))
        homes = [
            (vars(bot.instance) if "." in name else _globals_of(bot), name.removeprefix("self."))
            for name in self.kept_in
        ]

        def ask(plain: PlainBoard) -> Answer:
            cells = plain.cells
            values = [faces[cells[cell]] for cell, faces in shown]
            board = self._packed(values)
            given = constants | dict.fromkeys(boards, board)
            for home, name in homes:
                home[name] = board
            if settled:
                _globals_of(bot).update(settled)
            for name, count in self.called.from_board.items():
                given[name] = count.of(board)
            for name in legals:
                given[name] = self._legal(plain)
            return Answer(call(**given), lambda: self._placed(values, board, marks[seat]))

        return ask

    def _marks(self, seat: int) -> tuple[Any, Any]:
        """By seat, as this seat sees them."""
        flips = {"seats": False, "swapped": True, "as-first": seat, "as-second": not seat}
        first, second = _MARKS[self.marks]
        return (second, first) if flips[self.view] else (first, second)

    def _constants(self, seat: int) -> dict[str, Any]:
        marks = self._marks(seat)
        own, other = marks[seat], marks[1 - seat]
        place = _MARKS[self.marks].index(own)
        named = {
            "player-1-2": (place + 1, 2 - place),
            "player-0-1": (place, 1 - place),
            "other-mark": (other, own),
        }
        own, other = named.get(self.player, (own, other))
        return {
            "player": own,
            "opponent": other,
            "rows": self.grid.rows,
            "columns": self.grid.columns,
        }

    @cached_property
    def _order(self) -> list[int]:
        """Our cells, in the order in which it holds them."""
        cells = np.arange(self.grid.cells).reshape(self.grid.rows, self.grid.columns)
        cells = cells[::-1] if self.orientation == "bottom" else cells
        return (cells.T if self.layout == "columns" else cells).ravel().tolist()

    def _packed(self, values: list[Any]) -> Any:
        kind, width = self.container, self.grid.columns if self.layout == "rows" else self.grid.rows
        if self.layout == "cells-from-1":
            return (
                dict(enumerate(values, 1))
                if kind == "dict"
                else [_EMPTIES[self.empty](-1), *values]
            )
        if kind == "numpy":
            array = np.array(values, None if len(set(map(type, values))) == 1 else object)
            return array if self.layout == "flat" else array.reshape(-1, width)
        row: Any = {"lists": list, "tuples": tuple, "text": "".join}[kind]
        if self.layout == "flat":
            return row(values)
        rows = [row(values[start : start + width]) for start in range(0, len(values), width)]
        return tuple(rows) if kind == "tuples" else rows

    def _legal(self, plain: PlainBoard) -> list[Any]:
        moves = [move for move in plain.get_move_list() if move < self.grid.placings]
        if self.layout == "rows" and not self.grid.gravity:
            return [divmod(move, self.grid.columns) for move in moves]
        return [move + 1 for move in moves] if self.layout == "cells-from-1" else moves

    def _placed(self, before: list[Any], board: Any, own: Any) -> int:
        if self.layout == "cells-from-1":
            after = [board[cell + 1] for cell in range(len(before))]
        else:
            after = list(board if self.layout == "flat" else itertools.chain(*board))
        pairs = zip(self._order, before, after, strict=False)
        changed = [(cell, now) for cell, was, now in pairs if now != was]
        return changed[0][0] if len(changed) == 1 and changed[0][1] == own else -1


class Grids(Style):
    games = ("boards",)
    usage = "a function of a plain grid"
    adapter = """def adapted(board, player):
    # board: a list of rows, the top one first, with 0 for empty, else 1 or 2. player: 1 or 2
    return {call}  # build its arguments from those. Return a column, or a cell, from 0"""

    def supplies(self, bot: Outline) -> set[str]:
        return {*_kept_boards(bot), *_unsettled(bot).roles}

    def readings(self, bot: Outline, plain: Any, asked: Collection[str]) -> Iterator[Reading]:
        kept_in, unsettled = _kept_boards(bot), _unsettled(bot)
        called = cast(bot.call, ROLES, [] if kept_in else ["board"])
        called.unknown = [name for name in called.unknown if name not in called.from_board]
        built = cast(bot.build, BUILT)
        tell_players_apart(called)
        tell_players_apart(built)
        if bot.owner and "board" not in called.roles.values():
            own = filter(_KEPT_BOARD.fullmatch, sorted(bot.attributes))
            kept_in += [f"self.{name}" for name in own if f"self.{name}" in bot.code]
        if not (kept_in or {"board", "legal"} & set(called.roles.values())):
            return
        roles = {role for each in (called, built, unsettled) for role in each.roles.values()}
        is_told = {"player", "opponent"} & roles
        players = [tag for tag, _ in choices(_PLAYERS, asked)] if is_told else [""]
        views = [tag for tag, _ in choices(_VIEWS, asked)]
        forms = list(_forms(plain.grid, bot, asked))
        signs = list(_signs(plain.grid, bot, asked))
        for player, view, (marks, empty, is_likely) in itertools.product(players, views, signs):
            if player == "player-1-2" and marks == "1/2":
                continue
            is_unlikely = not is_likely or player not in ("", "own-mark")
            for layout, container, orientation in forms:
                faces = *_MARKS[marks], _EMPTIES[empty](0)
                if container != "text" or all(type(x) is str and len(x) == 1 for x in faces):
                    parts = layout, container, orientation, marks, empty, view, player
                    homes = tuple(kept_in), unsettled
                    yield OnGrid(
                        plain.grid.without_steal, called, built, *parts, is_unlikely, *homes
                    )


def _kept_boards(bot: Outline) -> list[str]:
    kinds = list, dict, np.ndarray, type(None)
    return [k for k, v in bot.globals.items() if _KEPT_BOARD.fullmatch(k) and isinstance(v, kinds)]


def _unsettled(bot: Outline) -> Cast:
    roles = {name: role_of(name, BUILT) for name in bot.unsettled}
    told = Cast({name: role for name, role in roles.items() if role and role != "setting"})
    tell_players_apart(told)
    return told


def _globals_of(bot: Bot) -> dict[str, Any]:
    return inspect.unwrap(bot.function).__globals__


def _forms(grid: Board, bot: Outline, asked: Collection[str]) -> Iterator[tuple[str, str, str]]:
    layouts = ["rows", "flat", "columns" if grid.gravity else "cells-from-1"]
    containers = ["numpy"] * ("numpy" in bot.code) + list(_CONTAINERS)
    orientations = [tag for tag, _ in choices(_ORIENTATIONS, asked)] if grid.gravity else [""]
    for container, _ in choices(_CONTAINERS, asked, containers):
        for layout, _ in choices(_LAYOUTS, asked, layouts):
            if container == "lists" or (container == "dict") == (layout == "cells-from-1"):
                yield from ((layout, container, orientation) for orientation in orientations)


def _signs(grid: Board, bot: Outline, asked: Collection[str]) -> Iterator[tuple[str, str, bool]]:
    """Marks, the empty cell, and whether the bot's code speaks for them."""
    texts = {*bot.texts, *(letter for text in bot.texts if len(text) <= 3 for letter in text)}
    letters = [tag for tag, pair in _MARKS.items() if set(pair) <= texts]
    letters = letters or [tag for tag in ("X/O", "x/o") if set(_MARKS[tag]) & texts]
    evidence = {
        "1/2": r"= *2\b|\b3 *- *\w|% *2",
        "1/-1": r"[=*(,] *-(1\b|[a-z]*(play|piece|turn|mark|me\b))",
    }
    code = re.sub(r"\b(range|reshape)\(.*", "", bot.code)
    numbers = [tag for tag, pattern in evidence.items() if re.search(pattern, code)]
    likely = (numbers + letters if grid.gravity else letters + numbers) or ["1/2", "1/-1", "X/O"]
    for marks, (first, _) in choices(_MARKS, asked, [*likely, "1/2", "1/-1", "X/O"]):
        empties = ["zero", "none"]
        if isinstance(first, str):
            named = [tag for tag, empty in _EMPTIES.items() if empty(-2) in texts]
            numbered = [] if grid.gravity else ["index", "number", "digit"]
            empties = [*named, "none", "zero", "space", *numbered]
        for empty, _ in choices(_EMPTIES, asked, empties):
            yield marks, empty, marks in likely or marks in asked


STYLES = [Grids()]
