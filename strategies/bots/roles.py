"""What each of a bot's parameters is for: by its name, or as the bot's own file passes it."""

import ast
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..worlds.source_file import SourceFile

Roles = Mapping[str, str]  # by role, the words of a name that tell it. The first to match counts
_CONSTANTS = bool, int, float, str
_USUAL = {"alpha": -math.inf, "beta": math.inf}


@dataclass(frozen=True)
class Parameters:
    """Of a function or a constructor, less those that the spec gives."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # with the default None
    passed: Callable[[], Mapping[str, Any]] = dict  # constants, where its own file calls it


@dataclass(frozen=True)
class Outline:
    """All that can be told of a bot without calling it."""

    name: str
    call: Parameters
    build: Parameters
    owner: type | None
    texts: Collection[str]  # the string constants in its files
    code: str
    globals: Mapping[str, Any]  # those that it may read, with None for one that is not yet set
    unsettled: Collection[str]  # those of them that the playing part of its script would set
    attributes: Collection[str]  # that it may read, of anything
    classes: Collection[type]  # of its own files


@dataclass
class Cast:
    roles: dict[str, str] = field(default_factory=dict)  # by parameter
    fixed: dict[str, Any] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)

    def values(self, by_role: Callable[[str], Any]) -> dict[str, Any]:
        return {name: by_role(role) for name, role in self.roles.items()} | self.fixed


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def role_of(name: str, roles: Roles) -> str | None:
    words = {*words_of(name), "".join(words_of(name))}
    return next((role for role, telling in roles.items() if words & set(telling.split())), None)


def cast(parameters: Parameters, roles: Roles, by_place: Iterable[str] = ()) -> Cast:
    """A required parameter whose name tells nothing takes the next free role `by_place`."""
    result = Cast()
    told = {name: role_of(name, roles) for name in (*parameters.required, *parameters.optional)}
    free = [role for role in by_place if role not in told.values()]
    for name, role in told.items():
        if role == "player" and type(parameters.passed().get(name, 0)) not in _CONSTANTS:
            result.fixed[name] = parameters.passed()[name]
        elif role and role != "setting":
            result.roles[name] = role
        elif name not in parameters.required:
            continue
        elif free and not role:
            result.roles[name] = free.pop(0)
        elif name in (passed := parameters.passed()):
            result.fixed[name] = passed[name]
        elif name in _USUAL or re.match("(is_?)?maxim|is_?max", name, re.IGNORECASE):
            result.fixed[name] = _USUAL.get(name, True)
        else:
            result.unknown.append(name)
    return result


def remark_on(*casts: Cast) -> str:
    fixed = (
        f"{name}={value!r}" if type(value) in _CONSTANTS else f"its file's own {name}"
        for each in casts
        for name, value in each.fixed.items()
    )
    return f"it is given {listed}" if (listed := ", ".join(fixed)) else ""


def constants_passed(
    source: SourceFile, namespace: dict[str, Any], callee: str, parameters: list[str]
) -> dict[str, Any]:
    """The arguments on which all of a file's calls of a function agree, its own calls aside.

    They are numbers, text, or instances of the file's classes.
    """
    own = (node for node in source.nodes if getattr(node, "name", None) == callee)
    inside = {id(node) for definition in own for node in ast.walk(definition)}
    seen: dict[str, list[Any]] = {}
    for node in source.nodes:
        if not isinstance(node, ast.Call) or id(node) in inside:
            continue
        if callee in (getattr(node.func, part, None) for part in ("id", "attr")):
            given = dict(zip(parameters, node.args, strict=False))
            for name, value in (given | {k.arg or "": k.value for k in node.keywords}).items():
                seen.setdefault(name, []).append(_constant(value, source, namespace))
    return {
        name: first
        for name, (first, *others) in seen.items()
        if (type(first) in _CONSTANTS and all(each == first for each in others))
        or (type(first).__module__ == namespace["__name__"] and all(x is first for x in others))
    }


def _constant(expression: ast.expr, source: SourceFile, namespace: dict[str, Any]) -> Any:
    """Its value, if it is made of literals and of names that are set once."""
    bound = [
        node.arg if isinstance(node, ast.arg) else node.id
        for node in source.nodes
        if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and _is_stored(node))
    ]
    for node in ast.walk(expression):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) != "float":
            return None
        if isinstance(node, ast.Name) and bound.count(node.id) > (node.id in namespace):
            return None
    with suppress(Exception):
        return eval(compile(ast.Expression(expression), source.path, "eval"), dict(namespace))
    return None


def _is_stored(node: ast.Name) -> bool:
    return not isinstance(node.ctx, ast.Load)
