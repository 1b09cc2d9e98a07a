"""Which of a class's members are its rules, and what their `self` holds."""

import inspect
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from ...errors import InputError
from ...jit.users.own_self import can_hold
from ..user_files.game_file import GameFile
from .rules import Rules

# A member counts only with just these parameters, since a game may use its name for a helper.
OPTIONAL = {
    "legal": "self, state, allowed",
    "to_move": "self, state",
    "hide": "self, state, seat",
    "imagine": "self, state, seat, chance",
    "points": "self, state, seat",
    "evaluate": "self, state, seat",
    "show": "self, state",
    "move_name": "self, move",
}
_PLAIN = "show", "move_name"
_REQUIRED = {
    "start": ((3,), "start(self, state, chance)"),
    "is_legal": ((3,), "is_legal(self, state, move), or legal(self, state, allowed)"),
    "apply": ((3, 4), "apply(self, state, move)"),
}
ALWAYS_IN_SELF = "state_size", "move_count", "PLAY_ON", "WIN", "LOSS", "DRAW"


def members_of(kind: type[Rules], file_name: str) -> dict[str, Any]:
    found = {name: getattr(kind, name) for name in OPTIONAL if _counts(kind, name)}
    for name, (counts, usage) in _REQUIRED.items():
        code = getattr(getattr(getattr(kind, name, None), "py_func", None), "__code__", None)
        if code and code.co_argcount in counts:
            found[name] = getattr(kind, name)
        elif not (name == "is_legal" and "legal" in found):
            method = getattr(kind, name, None) or getattr(kind, name.removeprefix("is_"), None)
            if inspect.isfunction(function := getattr(method, "py_func", method)):
                raise InputError(f"{_place(function)}: {function.__name__} must be @njit {usage}.")
            raise InputError(f"{file_name}: {kind.__name__} needs an @njit method {usage}.")
    if "is_legal" in found:
        found.pop("legal", None)
    return found


def passed_over(file: GameFile, kind: type[Rules]) -> Iterator[str]:
    """A sentence for each method that has a member's name, or nearly, and is none."""
    functions = compiled_functions(file, kind)
    called = {name for function in functions for name in _names(function.py_func.__code__)}
    for name in sorted(set(dir(kind)) - set(dir(Rules)) - _REQUIRED.keys()):
        method = inspect.getattr_static(kind, name)
        if not inspect.isfunction(function := getattr(method, "py_func", method)):
            continue
        near = get_close_matches(name.lower(), OPTIONAL, n=1, cutoff=0.8)
        if near and not _counts(kind, near[0]) and (name in OPTIONAL or name not in called):
            usage = f"{'@njit ' * (near[0] not in _PLAIN)}{near[0]}({OPTIONAL[near[0]]})"
            fix = f"to be one, it must be {usage}"
            yield f"{_place(function)}: {name} is no part of the rules: {fix}."


def _place(function: Any) -> str:
    return f"{Path(function.__code__.co_filename).name}, line {function.__code__.co_firstlineno}"


def compiled_methods(kind: type[Rules]) -> dict[str, Any]:
    methods = {name: inspect.getattr_static(kind, name) for name in dir(kind)}
    return {name: method for name, method in methods.items() if _is_compiled(method)}


def compiled_functions(file: GameFile, kind: type[Rules]) -> list[Any]:
    """All the `@njit` functions and methods of a game's own files."""
    own = {module.__name__ for module in file.modules}
    values = (value for module in file.modules for value in vars(module).values())
    functions = [each for each in values if _is_compiled(each) and each.__module__ in own]
    return functions + list(compiled_methods(kind).values())


def values_of(rules: Rules, functions: list[Any]) -> dict[str, Any]:
    """The parameters and the sizes, then whatever else of its own those functions name."""
    settings = {k: v for k, v in rules.settings().items() if not isinstance(v, Path)}
    values = settings | {name: getattr(rules, name) for name in ALWAYS_IN_SELF}
    named = {name for function in functions for name in _names(function.py_func.__code__)}
    for name in sorted(named.intersection(dir(rules)) - values.keys()):
        if can_hold(value := _as_array(getattr(rules, name))):
            values[name] = value
    return values


def _as_array(value: Any) -> Any:
    """A list becomes one too. Each is a copy that nobody can change."""
    if not isinstance(value, list | np.ndarray):
        return value
    try:
        array = np.array(value, order="C")
    except ValueError:
        return value
    array.flags.writeable = False
    return array


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _is_compiled(value: Any) -> bool:
    return hasattr(type(value), "compile") and hasattr(value, "targetoptions")


def _counts(kind: type[Rules], name: str) -> bool:
    method = inspect.getattr_static(kind, name, None)
    if name not in _PLAIN:
        method = method.py_func if method is not None and _is_compiled(method) else None
    is_method = inspect.isfunction(method)
    return is_method and ", ".join(inspect.signature(method).parameters) == OPTIONAL[name]
