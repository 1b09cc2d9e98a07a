"""Tells a bot's shape from its names and parameters, and binds its arguments."""

import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from inspect import Parameter
from types import ModuleType
from typing import Any

from ...kernels.errors import InputError, unknown
from .shape import FILLED_IN, Candidate, Shape, all_shapes

_POSITIONAL = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD
_VARIADIC = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD


@dataclass(frozen=True)
class Fit:
    """A class, an instance or a function, and the shape that it has."""

    target: Any
    shape: Shape
    method: str | None  # None for a function

    @property
    def builder_parameters(self) -> Mapping[str, Parameter]:
        return parameters_of(self.target) if isinstance(self.target, type) else {}

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return (
            _method_parameters(self.target, self.method)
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
        for name in _required(self.builder_parameters):
            if name not in built and name not in FILLED_IN:
                raise InputError(f"{title} needs {name}: write '{title}({name}=...)'.")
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
    return lambda *values: function(**dict(zip(free, values, strict=False)), **given)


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
                declared = _method_parameters(target, method)
                if shape.fits(_candidate(method, function, declared, given, owner, sure)):
                    return Fit(target, shape, method)
    method_name = "__call__" if isinstance(target, type) else None
    if not any("__call__" in vars(base) for base in owner.__mro__):
        return None
    declared = _method_parameters(target, "__call__") if method_name else parameters_of(target)
    candidate = _candidate(name, target, declared, given, owner if method_name else None, sure)
    for shape in sorted(shapes, key=lambda shape: name not in shape.names):
        if (name in shape.names or sure is not False) and shape.fits(candidate):
            return Fit(target, shape, method_name)
    return None


def bots_in(shapes: list[Shape], module: ModuleType, given: set[str], fewest: int) -> list[str]:
    """The names of a bare file's bots. One with no telling name needs `fewest` parameters."""
    own = {
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__
        and name == getattr(value, "__name__", None)
        and not name.startswith("_")
        and not _is_unfinished(value)
    }
    if named := [
        name for name, value in own.items() if fit_of(shapes, value, name, given, sure=False)
    ]:
        return named
    # With no telling name, take the functions that return something and that none there calls.
    source = inspect.getsource(module) if own else ""
    for_other_games = {shape.usage for shape in all_shapes()}
    return [
        name
        for name, value in own.items()
        if not isinstance(value, type)
        and f"{name}({', '.join(parameters_of(value))})" not in for_other_games
        and len(re.findall(rf"\b{name}\(", source.partition("\nif __name__")[0])) == 1
        and len(parameters_of(value)) + hasattr(value, "py_func") >= fewest
        and re.search(r"\breturn\b *\S", inspect.getsource(getattr(value, "py_func", value)))
        and fit_of(shapes, value, name, given)
    ]


def _is_unfinished(value: Any) -> bool:
    """A base class that leaves its move to others."""
    with suppress(OSError, TypeError):
        base = isinstance(value, type) and bool(type.__subclasses__(value))
        return bool(
            inspect.isabstract(value) or (base and "NotImplemented" in inspect.getsource(value))
        )
    return False


def _method_parameters(target: Any, method: str) -> Mapping[str, Parameter]:
    declared = list(parameters_of(getattr(target, method)).items())
    on_class = isinstance(target, type) and inspect.isfunction(
        inspect.getattr_static(target, method)
    )
    return dict(declared[1:] if on_class else declared)


def _required(declared: Mapping[str, Parameter]) -> list[str]:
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
    required = tuple(n for n in _required(declared) if n in free and n not in FILLED_IN)
    if sure and any(p.kind is p.VAR_POSITIONAL for p in declared.values()):
        free += ("*",) * 4
    return Candidate(name, function, free, required, owner, bool(sure))
