"""Asks one bot for moves, under its clock, in any of the ways in which it might be read."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ...kernels.errors import InputError
from ...kernels.plain_game import IllegalMove, PlainGame
from ...kernels.user_code import quoted_line, users_traceback
from ...strategies.bots.instances import Instances
from ...strategies.bots.matching import Fit
from ...strategies.bots.shape import Bot, Reading, Shape
from ...strategies.bots.subject import Subject
from ...strategies.worlds.keyboard import OpensWindow, StillWaits
from ..supervision.faults import Forfeited
from ..supervision.guard import Guard, Watch

BRIEF = 0.3  # seconds for a question that a bot should find easy, if it is read rightly
_MOST_SECONDS = 30  # for any one move
_LONGEST_TEXT = 300


class WaitsForInput(InputError):
    """The bot is a person's seat."""


class Failure(NamedTuple):
    given: str  # the call, as the bot got it
    cause: str  # "It raised ...", "It returned ..."
    is_late: bool = False


class Verdict(NamedTuple):
    shape: Shape | None  # None if no reading gives a legal move
    failure: Failure | None = None  # then, that of the likeliest reading
    remark: str = ""
    doubt: str = ""


@dataclass
class Examiner:
    guard: Guard
    subject: Subject
    plain: PlainGame
    move_time: float

    def __post_init__(self) -> None:
        self.cautions: dict[str, None] = {}
        self.slowest, self.was_late = 0.0, False  # the latter, for its whole time
        self.given: Callable[[], str] = str
        self._instances: tuple[Fit, Instances] | None = None
        self._began = perf_counter()

    @property
    def has_time(self) -> bool:
        """For yet another reading."""
        return perf_counter() - self._began < 20 + 60 * self.slowest

    def start(
        self, fit: Fit, plain: PlainGame, seat: int, game: int = 0, brief: bool = False
    ) -> Callable[[PlainGame], Any]:
        """A new game. What it gives is asked for each move, and gives an answer or a `Failure`."""
        world, asker = self.subject.world, None
        if not self._instances or self._instances[0] is not fit:
            self._instances = None

        def begin(plain: PlainGame) -> Any:
            world.enter()
            self._instances = self._instances or (fit, Instances.of(self.subject, fit, plain))
            world.chance.seed(0, game)
            world.chance.rewind()
            bot = self._instances[1].for_game(seat, plain)
            return fit.shape.asker(plain, self._noting(bot), seat)

        def ask(plain: PlainGame) -> Any:
            nonlocal asker
            self.given = str
            if asker is None and isinstance(asker := self.call(begin, plain, False), Failure):
                return asker
            began = perf_counter()
            answer = self.call(asker, plain, brief)
            if not isinstance(answer, Failure):
                self.slowest = max(self.slowest, perf_counter() - began)
                self.cautions |= dict.fromkeys(filter(None, [fit.shape.caution(answer)]))
            return answer

        return ask

    def make_move(self, plain: PlainGame, answer: Any) -> Failure | None:
        """On the clock, since reading an answer may run the bot's code."""

        def is_made(answer: Any) -> bool:
            with suppress(IllegalMove):
                plain.make_move(answer)
                return True
            return False

        return None if self.call(is_made, answer, True) is True else self.illegal(answer)

    def illegal(self, answer: Any, legal: str = "") -> Failure:
        shown = self.call(repr, answer, True)
        shown = shown[:_LONGEST_TEXT] if isinstance(shown, str) else "an object"
        return Failure(self.given(), f"It returned {shown}, which is no legal move{legal}.")

    def call(self, function: Callable[[Any], Any], argument: Any, brief: bool) -> Any:
        def caught(argument: Any) -> Any:
            try:
                return function(argument)
            except (Exception, SystemExit, StillWaits, OpensWindow) as error:
                return Failure(self.given(), _raised(error)) if _is_theirs(error) else error

        limit, world = min(self.move_time, _MOST_SECONDS), self.subject.world
        short = min(limit, BRIEF + 3 * self.slowest)
        watch = Watch(self.guard, 0, short if brief else limit, world.enter)
        watch.begin(0, 1)
        world.keyboard.asked = 0
        try:
            answer = watch.call(caught, argument)
        except Forfeited:
            self.was_late |= not brief
            answer = Failure(self.given(), "It did not answer in time.", is_late=True)
        if world.keyboard.asked and isinstance(answer, Failure):
            raise WaitsForInput(
                f"{self.subject.title} is no bot: it waits for input. Name the function or class "
                "that chooses moves by itself."
            )
        if isinstance(answer, InputError):
            raise answer
        return answer

    def _noting(self, bot: Bot) -> Bot:
        def call(*values: Any, **named: Any) -> Any:
            parts = [*map(_text, values), *(f"{k}={_text(v)}" for k, v in named.items())]
            self.given = lambda: f"{self.subject.outline.name}({', '.join(parts)})"
            return bot.call(*values, **named)

        return replace(bot, call=call)


def is_told(fit: Fit) -> bool:
    """Whether the bot's parameters tell this shape, which is then not one of a style's."""
    return not isinstance(fit.shape, Reading)


def doubt_between(chosen: Shape, other: Shape) -> str:
    own = " ".join(tag for tag in other.tags if tag not in chosen.tags)
    return (
        f"works both as it is read and as {other.usage}, but plays differently, and its trial "
        f'cannot tell which is meant: for the other, give it shape="{own}"'
    )


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({_text(value.tolist())})"
    if isinstance(value, list) and len(value) > 100:
        return _text([*value[:3], "..."])
    if isinstance(value, list | tuple | set | dict | str | int | float | None):
        text = " ".join(repr(value).split("\n"))
        return text if len(text) < _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    return f"<{type(value).__name__}>"


def _is_theirs(error: BaseException) -> bool:
    """Not one of Playout's own refusals, such as for a missing library."""
    return not isinstance(error, InputError) or bool(users_traceback(error).stack)


def _raised(error: BaseException) -> str:
    trace = users_traceback(error)
    frames = [frame for frame in trace.stack if not frame.filename.startswith(sys.prefix)]
    where = f" at {Path(frames[-1].filename).name} line {frames[-1].lineno}" if frames else ""
    where += quoted_line(frames[-1].filename, frames[-1].lineno) if frames else ""
    said = next(trace.format_exception_only()).strip().partition("\n")[0]
    return f"It raised {said[:_LONGEST_TEXT]}{where}."
