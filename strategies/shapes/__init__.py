"""The shapes in which people write bots. A module here lists its own in `SHAPES`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, Generic

from ...kernels.game import Deals, Game
from ...kernels.plugins import plugins
from ..strategy import G, Player

FILLED_IN = ("words", "game", "pnum")
Ask = Callable[..., Any]


class IllegalMove(Exception):
    """Raised with what a bot returned, when that is not a legal move."""


@dataclass(frozen=True)
class Candidate:
    """A function or a method of the user's, which may have some shape."""

    name: str
    function: Callable[..., Any]
    parameters: tuple[str, ...]  # the positional ones, less `self` and those that the spec gives
    required: tuple[str, ...]  # those of them with no default, less any in FILLED_IN
    owner: type | None = None  # its class

    @property
    def is_compiled(self) -> bool:
        return hasattr(self.function, "py_func")

    def takes(self, count: int) -> bool:
        """Whether it can be called with this many arguments, the filled-in ones aside."""
        return len(self.required) <= count <= sum(p not in FILLED_IN for p in self.parameters)


@dataclass(frozen=True)
class Bot:
    """A user's bot, ready for one game."""

    call: Callable[..., Any]  # with the spec's arguments and the filled-in parameters bound
    function: Callable[..., Any]  # the same, with nothing bound but `self`
    arguments: dict[str, Any]  # the spec's, for that function
    instance: Any = None


class Shape(ABC, Generic[G]):
    """One way to write a bot. Faults, time-outs, seeding and instances are handled for it."""

    games: tuple[str, ...]  # see `Game.families`
    usage: ClassVar[str]  # such as "guess(discovered, missed, lives)", for messages
    # A method must have one of these names. So must a function in a bare file, unless no function
    # there has one; a function that the spec names may be called anything.
    names: ClassVar[tuple[str, ...]]
    # Deals that it plays at once. 1 suits a bot with state in globals. A larger number is always
    # played as a whole, aligned block, so that a bot's seeded chance does not depend on --jobs.
    # None is for a function of the view and the keys alone, which takes batches of any size.
    block: ClassVar[int | None] = 1
    priority: ClassVar[int] = 0  # where two shapes fit, the higher is taken
    fills_in: ClassVar[tuple[str, ...]] = FILLED_IN
    copies_instance: ClassVar[bool] = False  # each game gets a shallow copy, not a new instance

    @abstractmethod
    def fits(self, candidate: Candidate) -> bool:
        """By its parameters: the name has been checked."""

    def filled_in(self, game: G) -> dict[str, Callable[[int], Any]]:
        """How to make `words` and `game` for a seat, where this game has them. Called once."""
        return {}

    def prepare(self, game: G, bot: Bot) -> None:
        """Called once in each worker, outside the move time, if the bot is a function or is kept
        between games: the place to compile, or to raise `InputError`."""

    @abstractmethod
    def start(self, game: G, bot: Bot, seat: int) -> Player:
        """The player for one game, or one batch. It gives the bot only copies.

        It may raise `IllegalMove` where `block` is 1. Otherwise it moves in each lane that is not
        `over`, with -1 for an answer that is no move. It has `turn.history` if it has a `block`.
        """


class PlainShape(Shape[G]):
    """A shape whose game also has rules in plain Python, for tables at which only such bots sit.

    Those rules only say when to stop asking: the kernel then plays the same moves, and its result
    is what counts.
    """

    @abstractmethod
    def asker(self, game: G, bot: Bot, seat: int) -> Ask:
        """For one game: the function through which `play_through` asks this bot for a move."""

    @abstractmethod
    def secrets(self, game: G, deals: Deals) -> list[Any]:
        """What `play_through` needs to know of each deal."""

    def opening(self, secret: Any) -> list[int]:
        """A new list of the moves that the deal has made."""
        return []

    @abstractmethod
    def play_through(
        self, game: G, askers: list[Ask], secret: Any, moves: list[int], tick: Callable[[int], None]
    ) -> None:
        """Appends each move to `moves`, and calls `tick(seat)` before asking for it."""


def all_shapes() -> list[Shape[Any]]:
    return [s for module in plugins(__name__).values() for s in import_module(module).SHAPES]


def shapes_for(game: Game[Any]) -> list[Shape[Any]]:
    fitting = [shape for shape in all_shapes() if set(game.families) & set(shape.games)]
    return sorted(fitting, key=lambda shape: -shape.priority)
