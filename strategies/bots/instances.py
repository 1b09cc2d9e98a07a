"""Gives a bot a new start for each game: an instance, and its parameters filled in."""

import copy
from typing import Any

from ...kernels.plain_game import PlainGame
from .matching import Fit, bound, parameters_of
from .shape import Bot

_SMALL = 1000  # items in a container that is worth copying for each game


class Instances:
    def __init__(
        self, fit: Fit, plain: PlainGame, title: str, arguments: dict[str, Any], copies: bool = True
    ) -> None:
        """Without `copies`, an object that was handed over plays itself."""
        self._fit, self._copies = fit, copies
        self._built_with, self._called_with = fit.share_out(title, arguments)
        self._makers = fit.shape.prepare(plain)
        filled = {*self._makers, *["pnum"] * fit.shape.takes_pnum} - arguments.keys()
        self.is_kept = callable(getattr(fit.target, "new_game", None))
        new_game = parameters_of(fit.target.new_game) if self.is_kept else ()
        self._for_class, self._for_call, self._for_new_game = (
            [name for name in declared if name in filled]
            for declared in (fit.builder_parameters, fit.parameters, new_game)
        )
        self._kept: dict[int, Any] = {}
        # A function that is given nothing for each game is bound once.
        is_bare = not (fit.method or self.is_kept or self._for_call)
        self.unchanging = self.ready(0) if is_bare else None

    def for_game(self, seat: int) -> Bot:
        if self.unchanging:
            return self.unchanging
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
        call = bound(function, self._called_with | self._fill(self._for_call, seat))
        return Bot(call, function, self._called_with, instance)

    def forget(self) -> None:
        """Drops the instances that are kept between games."""
        self._kept.clear()

    def _instance(self, seat: int) -> Any:
        target = self._fit.target
        if not (self._copies or isinstance(target, type)):
            return target
        if not (self.is_kept or self._fit.shape.copies_instance):
            return self._build(seat) if isinstance(target, type) else copy.deepcopy(target)
        key = seat if "pnum" in self._for_class else 0
        if key not in self._kept:
            self._kept[key] = self._build(seat) if isinstance(target, type) else target
        if self.is_kept:
            return self._kept[key]
        fresh = copy.copy(self._kept[key])
        for name, value in getattr(fresh, "__dict__", {}).items():
            if isinstance(value, list | set | dict) and len(value) < _SMALL:
                setattr(fresh, name, copy.copy(value))
        return fresh

    def _build(self, seat: int) -> Any:
        return self._fit.target(**self._built_with, **self._fill(self._for_class, seat))

    def _fill(self, names: list[str], seat: int) -> dict[str, Any]:
        return {name: seat + 1 if name == "pnum" else self._makers[name]() for name in names}
