"""A deep copy that is several times quicker than `copy.deepcopy` on a game's lists and numbers."""

import copy
from enum import Enum
from functools import cache
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from .values import ATOMS, GENERATORS

_NEVER_COPIED = *GENERATORS, type, ModuleType, FunctionType, BuiltinFunctionType, Enum
_HOOKS = "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__slots__"


def quick_copy(item: Any, shared: dict[int, Any]) -> Any:
    """Generators are not copied, nor is what is `shared`, by id."""
    made: dict[int, Any] = {}

    def copied(item: Any) -> Any:
        kind: Any = type(item)
        if kind in ATOMS:
            return item
        if (name := id(item)) in made:
            return made[name]
        if name in shared:
            return item
        new: Any
        if kind is list:
            new = made[name] = item.copy()
            if not ATOMS.issuperset(map(type, item)):
                new[:] = map(copied, item)
        elif kind is tuple:
            new = item if ATOMS.issuperset(map(type, item)) else tuple(map(copied, item))
        elif kind is dict:
            new = made[name] = {}
            new.update(zip(map(copied, item), map(copied, item.values()), strict=True))
        elif kind is set:
            new = made[name] = set()
            new.update(map(copied, item))
        elif kind is MethodType:
            new = MethodType(item.__func__, copied(item.__self__))
        elif isinstance(item, _NEVER_COPIED) or kind is object:
            new = item
        elif _is_ordinary(kind):
            new = made[name] = object.__new__(kind)
            vars(new).update(zip(vars(item), map(copied, vars(item).values()), strict=True))
        else:
            new = copy.deepcopy(item, made)
        return new

    return copied(item)


@cache
def _is_ordinary(kind: type) -> bool:
    """All that it is lies in its `__dict__`, and it has no say in how it is copied."""
    for base in kind.__mro__[:-1]:
        own = vars(base)
        if "__new__" in own or any(own.get(hook) for hook in _HOOKS):
            return False
    return bool(kind.__dictoffset__)
