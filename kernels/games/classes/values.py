"""Any objects as plain values, so that moves can be ordered, and matched across copies."""

import inspect
import random
from collections import deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from itertools import chain
from types import ModuleType
from typing import Any

import numpy as np

GENERATORS = random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator
ATOMS = frozenset({int, str, float, bool, type(None), bytes, complex, range})
_SIMPLE = frozenset({int, str})
_TUPLES = frozenset({tuple})


def attributes(item: Any) -> dict[str, Any]:
    """Those of its `__dict__` and its slots."""
    state = object.__getstate__(item) or {}
    return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else state  # type: ignore[return-value]


def as_value(item: Any, seen: dict[int, int] | None = None) -> Hashable:
    """Equal for copies, with a `repr` that is the same in every process. A list is as a tuple."""
    kind = type(item)
    if kind in ATOMS:
        return ("bool", item) if kind is bool else item
    if isinstance(item, np.ndarray | np.generic):
        return as_value(item.tolist(), seen)
    if isinstance(item, Enum):
        return kind.__name__, item.name or as_value(item.value)
    seen = {} if seen is None else seen
    if isinstance(item, list | tuple | deque | bytearray):
        return tuple([as_value(each, seen) for each in item])
    if isinstance(item, set | frozenset):
        return "set", *sorted((as_value(each, dict(seen)) for each in item), key=repr)
    if isinstance(item, Mapping):
        pairs = sorted(((as_value(k, dict(seen)), v) for k, v in item.items()), key=_by_first)
        return "dict", *((key, as_value(value, seen)) for key, value in pairs)
    if isinstance(item, (*GENERATORS, type, ModuleType)) or inspect.isroutine(item):
        return getattr(item, "__name__", "generator")
    if id(item) in seen:
        return "again", seen[id(item)]
    seen[id(item)] = len(seen)
    with suppress(TypeError):
        if named := attributes(item):
            base = next((base(item) for base in (str, int) if isinstance(item, base)), None)
            return kind.__name__, base, as_value(named, seen)
    return repr(item) if writes(kind, "__repr__") else kind.__name__


def writes(kind: type, method: str) -> bool:
    """Whether it has a better one than every object has."""
    return getattr(kind, method) is not getattr(object, method)


def _by_first(pair: tuple[Any, Any]) -> str:
    return repr(pair[0])


def are_simple(moves: Sequence[Any]) -> bool:
    """Whether each is its own value: a whole number, text, or a tuple of those."""
    kinds = set(map(type, moves))
    return kinds <= _SIMPLE or (
        kinds == _TUPLES and _SIMPLE.issuperset(map(type, chain.from_iterable(moves)))
    )


def in_order(moves: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    """The moves, and their values. Even a list may have taken its order from a set of text."""
    listed = list(moves)
    if are_simple(listed):
        try:
            listed = sorted(listed)
        except TypeError:
            listed.sort(key=repr)
        return listed, listed
    pairs = sorted(((as_value(move), move) for move in listed), key=_by_first)
    return [move for _, move in pairs], [value for value, _ in pairs]


def place_among(moves: Sequence[Any], values: Sequence[Any], answer: Any) -> int | None:
    """Of the move that an answer is a copy of, or else is equal to by its own class's rule."""
    if (value := as_value(answer)) in values and type(answer) is not float:
        return values.index(value)
    for place, move in enumerate(moves):
        is_own = type(move) not in ATOMS or (type(answer) is float is type(move))
        if is_own and (move == answer) is True:
            return place
    return None
