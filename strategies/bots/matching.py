"""Tells a bot's shape from its names and parameters, and binds its arguments."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from inspect import Parameter
from typing import Any

from ...kernels.errors import unknown
from .shape import FILLED_IN, Candidate, Shape

_POSITIONAL = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD
_VARIADIC = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD


@dataclass(frozen=True)
class Fit:
    """A class, an instance or a function, and the shape that it has."""

    target: Any
    shape: Shape
    method: str | None  # None for a function
    # What is costly to build, shared by the readings of one bot in its trial.
    built: dict[str, Any] = field(default_factory=dict, compare=False)
    teller: str | None = None  # the method that takes the arguments, if `method` takes none

    @property
    def builder_parameters(self) -> Mapping[str, Parameter]:
        return parameters_of(self.target) if isinstance(self.target, type) else {}

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return (
            method_parameters(self.target, self.teller or self.method)
            if self.method
            else parameters_of(self.target)
        )

    def defaults(self) -> dict[str, Any]:
        """Those that the manifest can hold."""
        declared = {**self.parameters, **self.builder_parameters}.values()
        plain = (
            p for p in declared if type(p.default) in (bool, int, str) and p.name not in FILLED_IN
        )
        floats = (p for p in declared if type(p.default) is float and abs(p.default) < 1e300)
        return {p.name: p.default for p in (*plain, *floats)}

    def share_out(
        self, title: str, arguments: dict[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The spec's arguments for the class, and those for the function or method."""
        built: dict[str, Any] = {}
        called: dict[str, Any] = {}
        for name, value in arguments.items():
            takers = [(self.builder_parameters, built), (self.parameters, called)]
            named = [into for declared, into in takers if name in declared]
            open_to_any = [
                into
                for declared, into in takers
                if any(p.kind is p.VAR_KEYWORD for p in declared.values())
            ]
            if not (named or open_to_any):
                raise unknown(
                    f"{title} parameter", name, [*self.builder_parameters, *self.parameters]
                )
            [*named, *open_to_any][0][name] = value
        return built, called


def parameters_of(function: Any) -> Mapping[str, Parameter]:
    try:
        return inspect.signature(getattr(function, "py_func", function)).parameters
    except (TypeError, ValueError):
        return {}


def bound(function: Callable[..., Any], given: dict[str, Any]) -> Callable[..., Any]:
    """The function with these parameters given, wherever they stand among the others."""
    if not given:
        return function
    names = [name for name, p in parameters_of(function).items() if p.kind in _POSITIONAL]
    free = [name for name in names if name not in given]
    if names[: len(free)] == free:
        return partial(function, **given)
    return lambda *values, **named: function(
        **dict(zip(free, values, strict=False)), **named, **given
    )


def fit_of(
    shapes: list[Shape], target: Any, name: str, given: set[str], sure: bool | None = None
) -> Fit | None:
    """A function that may be no bot at all (`sure` is False) needs a shape's name.

    One that was handed over as a player (True) may have any parameters that will take a turn.
    """
    owner = target if isinstance(target, type) else type(target)
    for shape in shapes:
        for method in shape.names:
            if callable(function := getattr(target, method, None)) and not inspect.ismodule(target):
                declared = method_parameters(target, method)
                if shape.fits(_candidate(method, function, declared, given, owner, sure)):
                    return Fit(target, shape, method)
    if not any("__call__" in vars(base) for base in owner.__mro__):
        return None
    return fit_by_parameters(shapes, target, calling_method(target), name, given, sure)


def calling_method(target: Any) -> str | None:
    """`__call__`, for a class or an instance of one. None for a function, however wrapped."""
    is_instance = inspect.isfunction(inspect.getattr_static(type(target), "__call__", None))
    is_function = not is_instance or hasattr(target, "__wrapped__")
    return None if is_function and not isinstance(target, type) else "__call__"


def fit_by_parameters(
    shapes: list[Shape],
    target: Any,
    method: str | None,
    name: str,
    given: set[str],
    sure: bool | None = None,
) -> Fit | None:
    owner = (target if isinstance(target, type) else type(target)) if method else None
    declared = method_parameters(target, method) if method else parameters_of(target)
    function = getattr(target, method) if method else target
    candidate = _candidate(name, function, declared, given, owner, sure)
    for shape in sorted(shapes, key=lambda shape: name not in shape.names):
        if (name in shape.names or sure is not False) and shape.fits(candidate):
            return Fit(target, shape, method)
    return None


def method_parameters(target: Any, method: str) -> Mapping[str, Parameter]:
    declared = list(parameters_of(getattr(target, method)).items())
    on_class = isinstance(target, type) and inspect.isfunction(
        inspect.getattr_static(target, method)
    )
    return dict(declared[1:] if on_class else declared)


def required(declared: Mapping[str, Parameter]) -> list[str]:
    return [
        name for name, p in declared.items() if p.default is p.empty and p.kind not in _VARIADIC
    ]


def _candidate(
    name: str,
    function: Any,
    declared: Mapping[str, Parameter],
    given: set[str],
    owner: type | None,
    sure: bool | None,
) -> Candidate:
    free = tuple(n for n, p in declared.items() if p.kind in _POSITIONAL and n not in given)
    needed = tuple(n for n in required(declared) if n in free and n not in FILLED_IN)
    if sure and any(p.kind is p.VAR_POSITIONAL for p in declared.values()):
        free += ("*",) * 4
    return Candidate(name, function, free, needed, owner, bool(sure))
