"""What each of a bot's parameters is for: by its name, or as the bot's own file passes it."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .own_calls import CONSTANTS, FromBoard

Roles = Mapping[str, str]  # by role, the words of a name that tell it. The first to match counts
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
    from_board: dict[str, FromBoard] = field(default_factory=dict)  # for a style with a grid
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
        if role == "player" and type(parameters.passed().get(name, 0)) not in CONSTANTS:
            result.fixed[name] = parameters.passed()[name]
        elif role and role != "setting":
            result.roles[name] = role
        elif name not in parameters.required:
            continue
        elif free and not role:
            result.roles[name] = free.pop(0)
        elif isinstance((passed := parameters.passed()).get(name), FromBoard):
            result.from_board[name] = passed[name]
            result.unknown.append(name)
        elif name in passed:
            result.fixed[name] = passed[name]
        elif name in _USUAL or re.match("(is_?)?maxim|is_?max", name, re.IGNORECASE):
            result.fixed[name] = _USUAL.get(name, True)
        else:
            result.unknown.append(name)
    return result


def remark_on(*casts: Cast) -> str:
    fixed = (
        f"{name}={value!r}" if type(value) in CONSTANTS else f"its file's own {name}"
        for each in casts
        for name, value in each.fixed.items()
    )
    counted = (f"{name}={value.text}" for each in casts for name, value in each.from_board.items())
    return f"it is given {listed}" if (listed := ", ".join([*fixed, *counted])) else ""
