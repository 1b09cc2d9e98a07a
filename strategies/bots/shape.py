"""What a shape is: one way to write a bot. A module in `strategies/shapes` lists its `SHAPES`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar

from ...kernels.plugins import plugins
from ..player import Ask, Policy

FILLED_IN = ("words", "game", "pnum")
_PARTS_OF_A_BOARD = ("grid", "window", "line", "row", "col", "column", "cell", "piece", "mark")

Makers = dict[str, Callable[[], Any]]  # for the parameters that are filled in, by name


@dataclass(frozen=True)
class Candidate:
    """A function or a method of the user's, which may have some shape."""

    name: str
    function: Callable[..., Any]
    parameters: tuple[str, ...]  # the positional ones, less `self` and those that the spec gives
    required: tuple[str, ...]  # those of them with no default, less any in FILLED_IN
    owner: type | None = None  # its class
    is_vouched_for: bool = False  # it was handed over as a player

    @property
    def is_compiled(self) -> bool:
        return hasattr(self.function, "py_func")

    @property
    def asked_for(self) -> tuple[str, ...]:
        """The parameters that a turn must give."""
        return tuple(name for name in self.parameters if name not in FILLED_IN)

    @property
    def works_on_cells(self) -> bool:
        """Like `score(grid, mark)`: it serves a bot, and is not one."""
        return not self.is_vouched_for and any(name in _PARTS_OF_A_BOARD for name in self.required)

    def takes(self, count: int) -> bool:
        """Whether it can be called with this many arguments, the filled-in ones aside."""
        return len(self.required) <= count <= len(self.asked_for)


@dataclass(frozen=True)
class Bot:
    """A user's bot, ready for one game."""

    call: Callable[..., Any]  # with the spec's arguments and the filled-in parameters bound
    function: Callable[..., Any]  # the same, with nothing bound but `self`
    arguments: dict[str, Any]  # the spec's, for that function
    instance: Any = None


class Shape(ABC):
    """Faults, time-outs, seeding and instances are handled for it. It gives a bot only copies."""

    games: tuple[str, ...]  # see `Game.families`
    usage: ClassVar[str]  # such as "guess(discovered, missed, lives)", for messages
    # A method must have one of these names. So must a function in a bare file, unless no function
    # there has one; a function that the spec names may be called anything.
    names: ClassVar[tuple[str, ...]]
    block: ClassVar[int | None] = 1  # see `Player.block`
    priority: ClassVar[int] = 0  # where two shapes fit, the higher is taken
    takes_pnum: ClassVar[bool] = True
    copies_instance: ClassVar[bool] = False  # each game gets a shallow copy, not a new instance

    @abstractmethod
    def fits(self, candidate: Candidate) -> bool:
        """By its parameters: the name has been checked."""

    def prepare(self, plain: Any) -> Makers:
        """Called once, outside the move time. Gives `words` and `game`, where it has them."""
        return {}

    def asker(self, plain: Any, bot: Bot, seat: int) -> Ask:
        """For one game, unless `block` is None."""
        raise NotImplementedError

    def policy(self, game: Any, bot: Bot) -> Policy:
        """For one batch, unless `block` is 1. It moves -1 for an answer that is no move."""
        raise NotImplementedError


def all_shapes() -> list[Shape]:
    modules = plugins("playout.strategies.shapes").values()
    return [shape for module in modules for shape in import_module(module).SHAPES]


def shapes_for(families: Iterable[str]) -> list[Shape]:
    fitting = [shape for shape in all_shapes() if set(families) & set(shape.games)]
    return sorted(fitting, key=lambda shape: -shape.priority)
