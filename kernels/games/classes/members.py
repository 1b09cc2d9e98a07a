"""What a plain class has, and its answers, checked."""

import dis
import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from ...errors import GameFault, InputError, unknown
from ...game import DRAWN, LIVE, WON
from ..user_files.game_file import GameFile
from .values import in_order

NEEDED = "legal_moves(), play(move) and winner()"
_DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def plain_classes(file: GameFile) -> dict[str, type]:
    """Those that the file defines, less their bases; or else those that it imports."""
    classes = {k: v for k, v in vars(file.module).items() if isinstance(v, type)}
    found = {k: v for k, v in classes.items() if hasattr(v, "legal_moves") and hasattr(v, "play")}
    own = {k: v for k, v in found.items() if v.__module__ == file.module.__name__} or found
    return {name: kind for name, kind in own.items() if not inspect.isabstract(kind)}


def class_in(file: GameFile, source: Path, name: str | None) -> type:
    """The class of that name, or else the only one."""
    found = plain_classes(file)
    if name is not None and isinstance(kind := getattr(file.module, name, None), type):
        return kind
    if not found and (near := _nearly_a_game(file)):
        raise InputError(f"{source}: {near}: a game has {NEEDED}, so add or rename what it lacks.")
    if not found:
        raise InputError(
            f"{source} has no game: write a class with {NEEDED}, or a subclass of "
            "playout.kernels.Rules."
        )
    if name is not None:
        raise unknown(f"game in {source.name}", name, found)
    if len(set(found.values())) > 1:
        raise InputError(f"{source} has the games {', '.join(found)}: write {source}:NAME.")
    return next(iter(found.values()))


def _nearly_a_game(file: GameFile) -> str | None:
    own = (
        v for v in vars(file.module).values() if getattr(v, "__module__", 0) == file.module.__name__
    )
    lacks = {
        kind.__name__: [
            name for name in ("legal_moves", "play", "winner") if not hasattr(kind, name)
        ]
        for kind in own
        if isinstance(kind, type)
    }
    name = min(lacks, key=lambda name: len(lacks[name]), default=None)
    return f"{name} has no {' or '.join(lacks[name])}" if name and len(lacks[name]) < 3 else None


@dataclass(frozen=True)
class Members:
    """An optional method counts only if it takes the right parameters."""

    kind: type
    title: str  # "file.py:Name"
    players: int
    has_to_move: bool
    has_points: bool
    has_clone: bool
    has_hide: bool
    has_imagine: bool
    imagines_nothing: bool  # its `imagine` is empty, which says that nothing is secret

    @classmethod
    def of(cls, game: Any, title: str) -> "Members":
        kind = type(game)
        needed = {"legal_moves": 0, "play": 1} | ({"winner": 0} if _has_no_value(game) else {})
        for name, count in needed.items():
            if not _takes(game, name, count):
                usage = f"{name}(self{', move' * count})"
                raise InputError(f"{title} needs a method {usage}: a game has {NEEDED}.")
        players = getattr(game, "players", 2)
        if isinstance(players, list | tuple | dict):  # the players themselves
            players = len(players) or 2
        has_imagine = _takes(game, "imagine", 1)
        return cls(
            kind,
            title,
            players if isinstance(players, int) else 2,
            _takes(game, "to_move", 0) or isinstance(getattr(game, "to_move", None), Integral),
            _takes(game, "points", 1),
            _takes(game, "clone", 0),
            _takes(game, "hide", 1),
            has_imagine,
            has_imagine and _is_empty(game.imagine),
        )

    @property
    def has_secrets(self) -> bool:
        return self.has_hide or (self.has_imagine and not self.imagines_nothing)

    def look_at(self, game: Any) -> tuple[int, list[Any], list[Any]]:
        """Its status, its legal moves in order, and their values."""
        winner = game.winner
        if callable(winner):
            winner = winner()
        if winner is not None:
            return WON + self._as_seat("winner", winner, ", or None"), [], []
        if not isinstance(given := game.legal_moves(), Iterable):
            raise self.bad("legal_moves", given, "return a list of moves, empty if there are none")
        moves, values = in_order(given)
        return LIVE if moves else DRAWN, moves, values

    def seat_in(self, game: Any, otherwise: int) -> int:
        if not self.has_to_move:
            return otherwise % self.players
        seat = game.to_move
        return self._as_seat("to_move", seat() if callable(seat) else seat)

    def points_in(self, game: Any, seat: int) -> float:
        if not (isinstance(points := game.points(seat), Real) and math.isfinite(points)):
            raise self.bad("points", points, "return a number")
        return float(points) + 0.0

    def _as_seat(self, name: str, value: Any, more: str = "") -> int:
        is_number = type(value) is int or (
            not isinstance(value, bool) and isinstance(value, Integral)
        )
        if not (is_number and 0 <= value < self.players):
            seats = "0 for the first player or 1 for the second" if self.players == 2 else "0"
            raise self.bad(name, value, f"return {seats}{more}")
        return int(value)

    def bad(self, name: str, value: Any, fix: str) -> InputError:
        shown = " ".join(repr(value).split())
        return GameFault(f"{self.where(name)} gave {shown:.60}: {fix}.")

    def where(self, name: str) -> str:
        method = getattr(self.kind, name, None)
        code = getattr(inspect.unwrap(getattr(method, "fget", method)), "__code__", None)  # type: ignore[arg-type]
        file = self.title.partition(":")[0]
        place = f"{Path(code.co_filename).name} line {code.co_firstlineno}" if code else file
        return f"{place}: {self.kind.__name__}.{name}"


def _has_no_value(game: Any) -> bool:
    """`winner` may also be an attribute or a property."""
    return not hasattr(game, "winner") or callable(game.winner)


def _takes(game: Any, name: str, count: int) -> bool:
    if not callable(method := getattr(game, name, None)):
        return False
    try:
        inspect.signature(method).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # it is compiled, and does not say
        pass
    return True


def _is_empty(method: Callable[..., Any]) -> bool:
    code = getattr(method, "__code__", None)
    return bool(code) and {each.opname for each in dis.get_instructions(method)} <= _DOES_NOTHING
