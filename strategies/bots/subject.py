"""The function, class or instance that a spec names, and each way in which it might be read."""

import inspect
import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from inspect import Parameter
from typing import Any

from ...kernels.errors import InputError, unknown
from ...kernels.plain_game import PlainGame
from ..clock import Clock, TimeControl
from ..worlds.names import Use
from ..worlds.world import World
from .matching import (
    Fit,
    calling_method,
    fit_by_parameters,
    fit_of,
    method_parameters,
    parameters_of,
    required,
)
from .own_calls import constants_passed
from .roles import Outline, Parameters, words_of
from .shape import FILLED_IN, Reading, Shape, shapes_for, styles_for

_HOOKS = "new_game", "restart", "restart_at", "inform_action"
_TELLS = re.compile("observe|update|set|see|receive")
_POSITIONS = {"observation", "obs", "board", "state", "grid", "pattern"}


class Subject:
    def __init__(
        self,
        world: World,
        title: str,
        attribute: str,
        arguments: dict[str, Any],
        families: tuple[str, ...],
        time: TimeControl | None = None,
    ) -> None:
        self.world, self.title, self.attribute, self._families = world, title, attribute, families
        self.arguments, shapes = dict(arguments), shapes_for(families)
        name = attribute.rpartition(".")[2]
        if world.script and not hasattr(world.module, attribute.partition(".")[0]):
            world.script.check(attribute, (), set())
        self.target, self.method = self.find()
        if isinstance(self.target, partial) and hasattr(self.target.func, "py_func"):
            self.target, self.arguments = self.target.func, self.target.keywords | arguments

        self.time, self.is_told_seconds = time, False
        if time and "seconds" not in self.arguments and self._takes_seconds(shapes):
            self.arguments["seconds"], self.is_told_seconds = Clock(time).seconds, True

        def fit(given: set[str]) -> Fit | None:
            if self.method:
                return fit_by_parameters(shapes, self.target, self.method, name, given)
            return fit_of(shapes, self.target, name, given)

        self.plain_fit = fit(set(self.arguments))
        self.method = self.plain_fit.method if self.plain_fit else self.method
        self.method = self.method or calling_method(self.target)
        built = required(self.plain_fit.builder_parameters) if self.plain_fit else []
        # Of a constructor, for that fit. A style may know what they are for.
        self.lacking = [each for each in built if each not in (*self.arguments, *FILLED_IN, "name")]
        self.plain_fit = None if self.lacking else self.plain_fit
        self.asked: list[str] = []  # the tags that `shape=` gives
        if "shape" in self.arguments and not self._takes_shape(self.arguments["shape"]):
            self.asked = str(self.arguments.pop("shape")).split()
        self.supplied = set[str]().union(*(s.supplies(self.outline) for s in styles_for(families)))
        if world.script:
            world.script.check(attribute, self.methods, self.supplied)

    def find(self) -> tuple[Any, str | None]:
        """In the module as it is now: the function, class or instance, and a method if named."""
        parent = target = self.world.module
        for part in self.attribute.split("."):
            if not hasattr(target, part):
                members = {name: getattr(target, name, None) for name in dir(target)}
                names = [name for name, value in members.items() if callable(value)]
                public = [name for name in names if not name.startswith("_")]
                raise unknown(f"name in {self.title.rpartition(':')[0]}", part, public)
            parent, target = target, getattr(target, part)
        owner = parent if isinstance(parent, type) else type(parent)
        if inspect.isfunction(inspect.getattr_static(owner, part, None)):
            return parent, part
        return target, None

    def fits(self, plain: PlainGame, asked: list[str]) -> Iterator[Fit]:
        """Those that can have these tags, the likeliest first."""
        first = self.plain_fit
        first = first if first and set(asked) <= set(first.shape.tags) else None
        if first and first.shape.likelihood(self.outline.call.required):
            yield first
        built: dict[str, Any] = {}
        for style in styles_for(self._families):
            for reading in style.readings(self.outline, plain, asked):
                if not asked or any(set(asked) <= set(way.tags) for way in reading.ways(asked)):
                    yield Fit(self.target, reading, self.method, built, self.teller)
        if first and not first.shape.likelihood(self.outline.call.required):
            yield first

    def fit_for(self, plain: PlainGame, shape: str | None) -> Fit:
        """The one that a trial chose. With no trial, it is that which its parameters tell."""
        if self.plain_fit and shape in (None, " ".join(self.plain_fit.shape.tags)):
            return self.plain_fit
        tags = (shape or "").split()
        for fit in self.fits(plain, tags):
            for way in fit.shape.ways(tags) if isinstance(fit.shape, Reading) else ():
                if set(way.tags) == set(tags):
                    return Fit(fit.target, way, fit.method, teller=fit.teller)
        raise InputError(f"{self.title} no longer has the shape that it had: restore it.")

    @property
    def declared(self) -> Mapping[str, Parameter]:
        if not self.method:
            return parameters_of(self.target)
        method = self.teller or self.method
        return method_parameters(self.target, method) if self._has_method else {}

    @cached_property
    def teller(self) -> str | None:
        """For a method that takes nothing: the one beside it that is told the position first."""
        if not (self.method and self._has_method) or method_parameters(self.target, self.method):
            return None
        for name in filter(_TELLS.match, dir(self.target)):
            is_method = inspect.isroutine(getattr(self.target, name, None))
            first = required(method_parameters(self.target, name))[:1] if is_method else []
            if _POSITIONS & {word for parameter in first for word in words_of(parameter)}:
                return name
        return None

    @cached_property
    def outline(self) -> Outline:
        is_class, sources = isinstance(self.target, type), self.world.sources
        name = (
            self.attribute.rpartition(".")[2] if self.method in (None, "__call__") else self.method
        )
        built = parameters_of(self.target) if is_class else {}
        script, namespace = self.world.script, vars(self.world.module)
        reach = script.program.reach_of(self.attribute, self.methods) if script else Use()
        return Outline(
            name=name,
            call=self._parameters(self.declared, self.teller or name),
            build=self._parameters(built, getattr(self.target, "__name__", ""), "name"),
            owner=(self.target if is_class else type(self.target)) if self.method else None,
            texts={text for source in sources for text in source.texts},
            code="\n".join(source.text for source in sources),
            globals={name: namespace.get(name) for name in sorted(reach.reads)},
            unsettled=script.unsettled(self.attribute, self.methods) if script else (),
            attributes=reach.attributes,
            classes=self.world.classes(),
        )

    @property
    def methods(self) -> list[str]:
        """Those that Playout calls."""
        return [*filter(None, [self.method, self.teller]), *_HOOKS]

    @property
    def _has_method(self) -> bool:
        """A class itself can always be called, to make an instance."""
        owner = self.target if isinstance(self.target, type) else type(self.target)
        return self.method != "__call__" or any("__call__" in vars(base) for base in owner.__mro__)

    def _parameters(
        self, declared: Mapping[str, Parameter], callee: str, *given: str
    ) -> Parameters:
        world, order = self.world, list(declared)
        free = [name for name in declared if name not in (*self.arguments, *given)]
        passed = partial(constants_passed, world.sources[0], vars(world.module), callee, order)
        return Parameters(
            tuple(name for name in required(declared) if name in free),
            tuple(name for name in free if declared[name].default is None),
            passed,
        )

    def _takes_shape(self, value: Any) -> bool:
        built = parameters_of(self.target) if isinstance(self.target, type) else {}
        declared = {**built, **self.declared}
        takes_any = any(each.kind is each.VAR_KEYWORD for each in declared.values())
        return "shape" in declared or (takes_any and not isinstance(value, str))

    def _takes_seconds(self, shapes: list[Shape]) -> bool:
        """In its constructor, or in whatever may be asked for its moves."""
        names = [self.method] if self.method else [n for shape in shapes for n in shape.names]
        methods = (getattr(self.target, name, None) for name in names)
        return any("seconds" in parameters_of(each) for each in (self.target, *methods) if each)
