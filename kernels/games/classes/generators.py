"""Finds the random generators that a game keeps, and seeds them."""

import random
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from .values import ATOMS, GENERATORS, attributes

_GLOBAL = random.random.__self__, np.random.random.__self__  # type: ignore[attr-defined]
_LONG = 256  # items. A container that starts with this many numbers or words is taken for data


def reached(
    roots: Iterable[Any], known: Mapping[int, Any], modules: Iterable[str] = ()
) -> dict[int, Any]:
    """All that these hold, by id, less what is `known`.

    Functions and classes are looked into only if they are of these modules.
    """
    found, waiting, own = dict[int, Any](), list(roots), set(modules)
    while waiting:
        item = waiting.pop()
        if type(item) in ATOMS or id(item) in found or id(item) in known:
            continue
        found[id(item)] = item
        if isinstance(item, dict):
            item = item.values() if type(item) is dict else [*item.values(), *_held_by(item, own)]
        elif type(item) not in (list, tuple):
            item = _held_by(item, own)
        if not ATOMS.issuperset(map(type, islice(item, _LONG))):
            waiting += item
    return found


def _held_by(item: Any, own: set[str]) -> list[Any]:
    if isinstance(item, (*GENERATORS, ModuleType)):
        return []
    if isinstance(item, type):
        return [*vars(item).values(), *item.__bases__] if item.__module__ in own else []
    if isinstance(item, FunctionType):
        held = [item.__defaults__, item.__kwdefaults__] * (item.__module__ in own)
        for cell in item.__closure__ or ():
            with suppress(ValueError):  # it is not yet set
                held.append(cell.cell_contents)
        return held
    if isinstance(item, partial):
        return [item.func, item.args, item.keywords]
    if isinstance(item, staticmethod | classmethod):
        return [item.__func__]
    if hasattr(type(item), "__self__"):  # a bound method
        return [item.__self__]
    held = list(item) if isinstance(item, list | tuple | deque | set | frozenset) else []
    with suppress(TypeError):
        held += attributes(item).values()
    return held


def generators_among(items: Mapping[int, Any]) -> list[Any]:
    """The two global ones are left out."""
    found = (item for item in items.values() if isinstance(item, GENERATORS))
    return [item for item in found if not any(item is each for each in _GLOBAL)]


def reseed(generator: Any, seed: int) -> None:
    if isinstance(generator, random.Random):
        super(random.Random, generator).seed(seed)
        generator.gauss_next = None  # type: ignore[attr-defined]
    elif isinstance(generator, np.random.RandomState):
        bits = generator._bit_generator
        generator.set_state({**type(bits)(seed).state, "has_gauss": 0, "gauss": 0.0})
    else:
        bits = getattr(generator, "bit_generator", generator)
        bits.state = type(bits)(seed).state
