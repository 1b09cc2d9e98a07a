"""What grading needs to know of a game: its positions, their values, and how they are written."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from ...kernels.game import Deals, Game
from ...kernels.plain_game import PlainGame

Node = TypeVar("Node", bound=Hashable)  # a position, with the number of moves that led to it


class Line(NamedTuple):
    """A game so far."""

    start: Any  # a node
    moves: tuple[int, ...] = ()

    def then(self, move: int) -> "Line":
        return Line(self.start, (*self.moves, move))


class GameTree(ABC, Generic[Node]):
    """Values and results are +1, 0 or -1, for the first seat."""

    may_be_walked = True  # False where the lines are known to be too many
    longest: int | None = None  # moves in a game, if games come near that
    starts_at_random = False

    def __init__(self, game: Game[Any]) -> None:
        self.game, self.value = game, lru_cache(maxsize=1 << 18)(self._value)

    @abstractmethod
    def starts(self, deals: Deals) -> list[Node]: ...

    @abstractmethod
    def read(self, text: str) -> Line:
        """As `solve` reads it."""

    @abstractmethod
    def text(self, line: Line) -> str:
        """The reverse."""

    @abstractmethod
    def picture(self, node: Node) -> list[str]: ...

    @abstractmethod
    def seat(self, node: Node) -> int: ...

    @abstractmethod
    def legal(self, node: Node) -> list[int]: ...

    @abstractmethod
    def after(self, node: Node, move: int) -> Node: ...

    @abstractmethod
    def result(self, node: Node) -> int | None:
        """None while the game goes on."""

    @abstractmethod
    def solve(self, node: Node) -> int:
        """The value of a game that goes on."""

    @staticmethod
    @abstractmethod
    def new_game(game: Any, deals: Deals, start: Any) -> PlainGame:
        """For a player, in any process. `deals` give only the player's luck."""

    def number(self, move: int) -> int:
        """As in the JSON of `solve`."""
        return move

    def name(self, move: int) -> str:
        return str(self.number(move))

    def position_of(self, node: Node) -> Hashable:
        """Equal for nodes that differ only in how many moves led to them."""
        return node

    def is_quick_to_solve(self, moves: int) -> bool:
        return True

    def check_reach(self, moves: int) -> None:
        """Refuses positions after so few moves, if they are too large to solve."""

    def end_of(self, line: Line) -> Node:
        node: Node = line.start
        for move in line.moves:
            node = self.after(node, move)
        return node

    def worth(self, node: Node, seat: int) -> int:
        """Its value for that seat."""
        return -self.value(node) if seat else self.value(node)

    def is_mistake(self, node: Node, move: int) -> bool:
        seat = self.seat(node)
        before = self.worth(node, seat)
        return before >= 0 and self.worth(self.after(node, move), seat) < before

    def _value(self, node: Node) -> int:
        return self.solve(node) if (result := self.result(node)) is None else result
