"""What a shape is: one way to write a bot.

A module in `strategies/shapes` lists its `SHAPES`, which a bot's names and parameters tell, and
its `STYLES`, each a family of shapes built from parts, among which only a trial can choose.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, TypeVar

from ...kernels.plugins import plugins
from ..clock import Clock
from ..player import Ask, Policy
from .roles import Cast, Outline

T = TypeVar("T")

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
    makers: Makers | None = None  # as its shape prepared them
    clock: Clock | None = None


class Shape(ABC):
    """Faults, time-outs, seeding and instances are handled for it. It gives a bot only copies."""

    games: tuple[str, ...]  # see `Game.families`
    tag: ClassVar[str] = ""
    usage: str  # such as "guess(discovered, missed, lives)", for messages
    # A method must have one of these names. So must a function in a bare file, unless no function
    # there has one; a function that the spec names may be called anything.
    names: ClassVar[tuple[str, ...]] = ()
    block: ClassVar[int | None] = 1  # see `Player.block`
    priority: ClassVar[int] = 0  # where two shapes fit, the higher is taken
    takes_pnum: ClassVar[bool] = True
    copies_instance: bool = False  # each game gets a copy of one instance, not a new one
    runs_file_again: ClassVar[bool] = False  # before each game

    @property
    def tags(self) -> tuple[str, ...]:
        """The words by which `shape=` names it, and run folders store it."""
        return (self.tag or self.names[0],)

    @property
    def sense(self) -> object:
        """Equal for shapes that differ only in their containers. One that works will do."""
        return self.tags

    @abstractmethod
    def fits(self, candidate: Candidate) -> bool:
        """By its parameters: the name has been checked."""

    def likelihood(self, parameters: tuple[str, ...]) -> int:
        """For a bot that fits: 2 if nothing else need be tried, 1 if this goes first, 0 if last."""
        return 2

    def caution(self, answer: Any) -> str | None:
        """About an answer that Playout takes and the bot's host would not."""
        return None

    def prepare(self, plain: Any) -> Makers:
        """Called once, outside the move time. Gives `words` and `game`, where it has them."""
        return {}

    def asker(self, plain: Any, bot: Bot, seat: int) -> Ask:
        """For one game, unless `block` is None."""
        raise NotImplementedError

    def policy(self, game: Any, bot: Bot) -> Policy:
        """For one batch, unless `block` is 1. It moves -1 for an answer that is no move."""
        raise NotImplementedError


class Reading(Shape):
    """One of a style's shapes, made for one bot."""

    takes_pnum = False
    called: Cast  # what the function's or the method's parameters are for
    built: Cast  # and the constructor's

    @property
    def needs_proof(self) -> bool:
        """It could play legal moves on a wrong idea of the position, so it must take its wins."""
        return False

    @property
    def is_long_shot(self) -> bool:
        """The bot's code gives no reason for it, so it must do clearly better than the others."""
        return False

    def fits(self, candidate: Candidate) -> bool:
        return False

    @abstractmethod
    def for_class(self, plain: Any, seat: int) -> dict[str, Any]: ...

    def ways(self, asked: Collection[str]) -> list[Reading]:
        """Until one of these is chosen, its asker gives what their `read` takes."""
        return [self]

    def read(self, answer: Any) -> Any:
        return answer


class Style(ABC):
    games: tuple[str, ...]
    usage: str
    adapter: str = ""  # a function of this style that calls {call}, for a bot that has no shape

    def supplies(self, bot: Outline) -> set[str]:
        """The globals that its readings set for the bot."""
        return set()

    @abstractmethod
    def readings(self, bot: Outline, plain: Any, asked: Collection[str]) -> Iterator[Reading]:
        """The likeliest first. `asked` are tags, which stand for evidence."""


def choices(
    options: Mapping[str, T], asked: Collection[str], likely: Iterable[str] | None = None
) -> list[tuple[str, T]]:
    """A part's options by tag: those that are asked for, or else the likely ones."""
    tags = [tag for tag in options if tag in asked] or (options if likely is None else likely)
    return [(tag, options[tag]) for tag in dict.fromkeys(tags)]


def _listed(name: str) -> list[Any]:
    modules = map(import_module, plugins("playout.strategies.shapes").values())
    return [each for module in modules for each in getattr(module, name, ())]


def all_shapes() -> list[Shape]:
    return _listed("SHAPES")


def styles_for(families: Iterable[str]) -> list[Style]:
    fitting = [style for style in _listed("STYLES") if set(families) & set(style.games)]
    return sorted(fitting, key=lambda style: bool(style.adapter))  # the most general last


def shapes_for(families: Iterable[str]) -> list[Shape]:
    fitting = [shape for shape in all_shapes() if set(families) & set(shape.games)]
    return sorted(fitting, key=lambda shape: -shape.priority)
