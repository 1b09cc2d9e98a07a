"""Gives a bot a new start for each game: an instance, and its parameters filled in."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from operator import attrgetter
from typing import Any

from ...kernels.plain_game import PlainGame
from ..clock import Clock, TimeControl
from ..worlds.global_chance import generator_states
from .copies import Copies
from .matching import Fit, bound, parameters_of, required
from .shape import Bot, Reading
from .subject import Subject


class Instances:
    def __init__(
        self,
        fit: Fit,
        plain: PlainGame,
        title: str,
        arguments: dict[str, Any],
        copies: bool = True,
        renewed: Callable[[int], Any] | None = None,
        time: TimeControl | None = None,
        is_told_seconds: bool = False,
    ) -> None:
        """Without `copies`, an object that was handed over plays itself. `renewed` gives the
        target for a seat's game, if its file is run again for each."""
        self._fit, self._plain, self._renewed = fit, plain, renewed
        self._copies = copies and not renewed
        self._built_with, self._called_with = fit.share_out(title, arguments)
        self._clock = Clock(time) if time else None  # for a trial, which has none of its own
        self._tells_seconds = is_told_seconds and "seconds" in fit.parameters
        if self._tells_seconds:
            self._called_with["seconds"] = arguments["seconds"]
        self._makers = fit.shape.prepare(plain)
        filled = {*self._makers, *["pnum"] * fit.shape.takes_pnum} - arguments.keys()
        self.is_kept = _is_kept(fit)
        new_game = parameters_of(fit.target.new_game) if self.is_kept else ()
        self._for_class, self._for_call, self._for_new_game = (
            [name for name in declared if name in filled]
            for declared in (fit.builder_parameters, fit.parameters, new_game)
        )
        if "name" in required(fit.builder_parameters):
            self._built_with.setdefault("name", fit.target.__name__)
        shelf = {} if isinstance(fit.shape, Reading) else fit.built  # readings build unalike
        self._kept: dict[int, Any] = shelf.setdefault("kept", {})
        # A function that is given nothing for each game is bound once.
        is_bare = not (fit.method or self.is_kept or self._for_call or renewed or time)
        self.unchanging = self.ready(0) if is_bare else None

    @classmethod
    def of(cls, subject: Subject, fit: Fit, plain: PlainGame) -> "Instances":
        found = attrgetter(subject.attribute)

        def renewed(seat: int) -> Any:
            subject.world.run_again(seat)
            return subject.find()[0] if fit.method else found(subject.world.module)

        is_file = fit.shape.runs_file_again and subject.world.script
        renews = is_file and not (isinstance(fit.target, type) or _is_kept(fit))
        given = subject.title, subject.arguments, True, renewed if renews else None
        return cls(fit, plain, *given, subject.time, subject.is_told_seconds)

    def for_game(
        self, seat: int, plain: PlainGame | None = None, clock: Clock | None = None
    ) -> Bot:
        if self.unchanging:
            return self.unchanging
        self._clock = clock or self._clock
        self._plain = plain or self._plain
        if self._renewed:
            self._fit = replace(self._fit, target=self._renewed(seat))
        bot = self.ready(seat)
        if self.is_kept:
            owner = self._fit.target if bot.instance is None else bot.instance
            owner.new_game(**self._fill(self._for_new_game, seat))
        return bot

    def ready(self, seat: int) -> Bot:
        """Built and bound, but not yet told of a game."""
        fit = self._fit
        instance = self._instance(seat) if fit.method else None
        function = getattr(instance, fit.method) if fit.method else fit.target
        if fit.teller:
            function = _told_first(getattr(instance, fit.teller), function)
        told = _told_seconds(function, self._clock) if self._tells_seconds else function
        call = bound(told, self._called_with | self._fill(self._for_call, seat))
        return Bot(call, function, self._called_with, instance, self._makers, self._clock)

    def forget(self) -> None:
        """Drops the instances that are kept between games."""
        self._kept.clear()

    def _instance(self, seat: int) -> Any:
        fit, is_class = self._fit, isinstance(self._fit.target, type)
        if not (self._copies or is_class):
            return fit.target
        if self.is_kept:
            key = seat if "pnum" in self._for_class or isinstance(fit.shape, Reading) else 0
            if key not in self._kept:
                self._kept[key] = self._build(seat) if is_class else fit.target
            return self._kept[key]
        if not fit.shape.copies_instance and (is_class or fit.method in fit.shape.names):
            return self._build(seat)
        if "copies" not in fit.built:
            before, copies = generator_states(), Copies(partial(self._build, seat))
            varies = isinstance(fit.shape, Reading) and generator_states() != before
            fit.built["copies"] = None if varies else copies
        return fit.built["copies"].make() if fit.built["copies"] else self._build(seat)

    def _build(self, seat: int) -> Any:
        target, shape = self._fit.target, self._fit.shape
        if not isinstance(target, type):
            return _own_copy(target)
        read = shape.for_class(self._plain, seat) if isinstance(shape, Reading) else {}
        return target(**self._built_with | self._fill(self._for_class, seat) | read)

    def _fill(self, names: list[str], seat: int) -> dict[str, Any]:
        return {name: seat + 1 if name == "pnum" else self._makers[name]() for name in names}


def _told_first(tell: Callable[..., Any], choose: Callable[[], Any]) -> Callable[..., Any]:
    @wraps(tell)
    def call(**given: Any) -> Any:
        tell(**given)
        return choose()

    return call


def _told_seconds(function: Callable[..., Any], clock: Any) -> Callable[..., Any]:
    @wraps(function)
    def call(*values: Any, **named: Any) -> Any:
        return function(*values, **named | {"seconds": clock.seconds})

    return call


def _is_kept(fit: Fit) -> bool:
    return callable(getattr(fit.target, "new_game", None))


def _own_copy(instance: Any) -> Any:
    try:
        return copy.deepcopy(instance)
    except TypeError:  # it holds a lock, a file or a process
        return copy.copy(instance)
