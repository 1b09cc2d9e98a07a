"""From the specs of `tune` to its game, its space of settings, and the strategies that play."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import MISSING, replace
from typing import Any, NamedTuple

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Deals, Game
from ...kernels.parameters import declared_parameters
from ...kernels.spec import Spec
from ...reports.folder.manifest import Entry
from ...strategies.bots.user_bot import UserBot
from ...strategies.engines.engine import OURS, Engine
from ...strategies.engines.specs import is_engine
from ...strategies.strategy import Strategy
from ..planning.bot_finder import BotFinder, is_bot
from ..planning.catalog import make_built_in, make_game
from ..planning.experiment import Experiment
from ..planning.plan import describe
from .space import Range, Space

MOST_CHOICES, MOST_RANGES = 1000, 50
_LONGEST_OPENING, _DEALS_TRIED, _FEWEST_OPENINGS = 6, 64, 8


class Entrant(NamedTuple):
    spec: Spec
    strategy: Strategy[Any]

    @property
    def entry(self) -> Entry:
        return describe(self.strategy, self.spec)

    def with_values(self, values: dict[str, float]) -> Entrant:
        spec = replace(self.spec, arguments=self.spec.arguments | values)
        return Entrant(spec, with_values(self.strategy, values))


def with_values(strategy: Strategy[Any], values: dict[str, Any]) -> Strategy[Any]:
    if isinstance(strategy, UserBot):
        return replace(strategy, arguments=strategy.arguments | values)
    return replace(strategy, **values)


class Entrants:
    def __init__(self, game: Spec, spec: Spec, against: Spec | None, rules: Experiment) -> None:
        self.game_spec, self.game, self._is_timed = game, make_game(game), bool(rules.time)
        _check(self.game, spec, against)
        self.spec = spec = replace(spec, label=None)
        with BotFinder(rules.guard_time, rules.memory, time=rules.time) as self._finder:
            middles = {
                name: Range(name, ends, None).value(0.5) for name, ends in spec.ranges.items()
            }
            named = self._named(replace(spec, arguments=spec.arguments | middles))
            self.spec = replace(spec, name=named.name)
            first = self._made(named.setting(0)).strategy
            defaults = {k: v for k, v in _defaults(first).items() if k in spec.arguments}
            for name in spec.ranges:
                if isinstance(default := defaults.get(name), str):
                    raise InputError(
                        f"{name} is text, like {default!r}: give it choices, as in {name}=[a, b]."
                    )
            ranges = [Range(k, ends, _number(defaults.get(k))) for k, ends in spec.ranges.items()]
            choices = [{k: each.arguments[k] for k in spec.sweeps} for each in spec.settings()]
            usual = choices[0] | {
                k: defaults[k] for k in spec.sweeps if defaults.get(k) is not None
            }
            self.space = Space(choices, ranges, choices.index(usual) if usual in choices else 0)
            values = self.space.values(self.space.start)
            self.choices = [self._made(self._with(each | values)) for each in choices]
            known = {each.name: each.default for each in ranges if each.default is not None}
            self.start = self._start(self._with(usual | values | known), first)
            self.holds_start = usual in choices and all(
                each.ends.low <= known.get(each.name, each.ends.low) <= each.ends.high
                for each in ranges
            )
            # An engine does not tell its defaults. A range is likely to hold one, and a list not.
            self.holds_start &= spec.sweeps.keys() <= self.start.spec.arguments.keys()
            self.opponent = self._made(self._named(against)) if against else None
        for each in ranges if not isinstance(first, UserBot) else ():
            for end in 0, 1:  # so that a value which it refuses is met now
                self.choices[0].with_values({each.name: each.value(end)}).strategy.load(self.game)

    @property
    def everyone(self) -> list[Entrant]:
        return [self.start, *self.choices, *([self.opponent] if self.opponent else [])]

    @property
    def deals_vary(self) -> bool:
        return _distinct_deals(self.game) > 1

    def longest_opening(self, usual_turns: float) -> int:
        """A quarter of a game, or less if that is refused. 0 if none gives enough openings."""
        for length in range(min(max(round(usual_turns / 4), 1), _LONGEST_OPENING), 0, -1):
            with suppress(InputError):
                game = make_game(self._opened(length))
                if getattr(game, "opening", 0) and _distinct_deals(game) >= _FEWEST_OPENINGS:
                    return length
        return 0

    def add_openings(self, length: int) -> None:
        self.game_spec = self._opened(length)
        self.game = make_game(self.game_spec)
        for _, strategy in self.everyone:
            if isinstance(strategy, Engine):
                strategy.check_use(self.game)

    def _opened(self, length: int) -> Spec:
        return replace(self.game_spec, arguments=self.game_spec.arguments | {"opening": length})

    def _with(self, values: dict[str, Any]) -> Spec:
        return replace(self.spec, arguments=self.spec.arguments | values)

    def _named(self, spec: Spec) -> Spec:
        if not is_bot(self.game, spec) or is_engine(spec):
            return spec
        first, *others = self._finder.find(self.game, spec)
        if others:
            raise InputError(f"{spec.name} holds several bots: name one, such as {first.name}.")
        return first

    def _made(self, spec: Spec) -> Entrant:
        if is_bot(self.game, spec):
            return Entrant(spec, self._finder.bot(self.game, spec))
        return Entrant(spec, make_built_in(self.game, spec, self._is_timed))

    def _start(self, spec: Spec, like: Strategy[Any]) -> Entrant:
        """An engine's options are left to its own defaults, if it plays without them."""
        if isinstance(like, Engine):
            tuned = (self.spec.ranges.keys() | self.spec.sweeps.keys()) - set(OURS)
            tuned &= like.options.keys()
            with suppress(InputError):
                bare = {k: v for k, v in spec.arguments.items() if k not in tuned}
                return self._made(replace(spec, arguments=bare))
        return self._made(spec)


def _check(game: Game[Any], spec: Spec, against: Spec | None) -> None:
    if not spec.ranges and spec.size < 2:
        raise InputError(
            f"{spec.text} has nothing to tune: give a parameter a range, as in "
            "depth=between(1, 8), or choices, as in depth=[2, 4]."
        )
    if spec.size > MOST_CHOICES or len(spec.ranges) > MOST_RANGES:
        raise InputError(
            f"That is {spec.size:,} choices and {len(spec.ranges):,} ranges, and the limits are "
            f"{MOST_CHOICES:,} and {MOST_RANGES}: write long sweeps of numbers with between()."
        )
    if against and game.players == 1:
        raise InputError(f"{game.name} is a solo game: leave out --against.")


def _defaults(strategy: Strategy[Any]) -> dict[str, Any]:
    if isinstance(strategy, UserBot) and not isinstance(strategy, Engine):
        return strategy.defaults
    owner = strategy.protocol if isinstance(strategy, Engine) else strategy
    declared = declared_parameters(type(owner)).values()
    return {each.name: each.default for each in declared if each.default is not MISSING}


def _number(value: Any) -> float | None:
    return value if type(value) in (int, float) and math.isfinite(value) else None


def _distinct_deals(game: Game[Any]) -> int:
    return len({each.tobytes() for each in np.asarray(game.dealt(Deals(0, 0, _DEALS_TRIED)))})
