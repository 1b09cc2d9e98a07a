"""Tells whether a bot has changed something that is too costly to make anew for each game."""

import pickle
from collections import defaultdict
from io import IOBase
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import xxhash


class Digest(NamedTuple):
    hash: int
    size: int  # in bytes


def digest(value: Any, namespace: dict[str, Any] | None = None) -> Digest | None:
    """None if it cannot be looked into. Only code from `namespace` counts as having state."""
    sink = _Sink()
    try:
        _Digester(sink, namespace or {}).dump(value)
    except Exception:
        return None
    return Digest(sink.hash.intdigest(), sink.size)


class _Sink:
    def __init__(self) -> None:
        self.hash, self.size = xxhash.xxh3_64(), 0

    def write(self, data: Any) -> None:
        self.hash.update(data)
        self.size += len(data)


class _Digester(pickle.Pickler):
    def __init__(self, sink: _Sink, namespace: dict[str, Any]) -> None:
        super().__init__(sink, 4)
        self._namespace = namespace

    def reducer_override(self, value: Any) -> Any:
        if value is int:
            return NotImplemented
        if isinstance(value, IOBase) and value.closed:  # as `with open(...) as file` leaves it
            return int, ()
        if isinstance(value, defaultdict):  # a mere look adds an empty entry
            return int, (), [item for item in value.items() if not _is_empty(item[1])]
        if isinstance(value, FunctionType) and value.__globals__ is self._namespace:
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            return int, (id(value),), [value.__defaults__, value.__kwdefaults__, vars(value), cells]
        if isinstance(value, type) and value.__module__ == self._namespace.get("__name__"):
            members = [each for name, each in vars(value).items() if name != "_abc_impl"]
            kept = [each for each in members if not hasattr(each, "__get__") or callable(each)]
            return int, (id(value),), kept
        if isinstance(value, FunctionType | type | ModuleType) or _wraps_a_function(value):
            remembered = value.cache_info().currsize if hasattr(value, "cache_info") else 0
            return int, (id(value), remembered)
        return NotImplemented


def _wraps_a_function(value: Any) -> bool:
    return callable(value) and hasattr(value, "__wrapped__")


def _is_empty(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_empty, value.values()))
    return isinstance(value, int | float | list | set | str) and not value
