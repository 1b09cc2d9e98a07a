"""Gives each game its own copy of an instance that is costly to build.

Small attributes are copied. Large ones, such as a dictionary of words, are shared for as long as
no game changes them: their lengths are checked after every game, and their whole content after
the first few games and then as often as a fiftieth of the time allows.
"""

import copy
import sys
from collections import defaultdict
from collections.abc import Callable, Sized
from time import perf_counter
from typing import Any

from ..worlds.digests import digest

_ATOMS = {type(None), bool, int, float, str, bytes}
_CONTAINERS, _STANDARD = (list, set, dict), ("builtins", "collections")
_SMALL_BYTES, _FEW_ITEMS = 20_000, 1000
_FIRST_GAMES, _PLAY_PER_CHECK = 4, 50


class Copies:
    def __init__(self, build: Callable[[], Any]) -> None:
        self._build, self._changing = build, set[str]()
        self._games, self._next_check = 0, 0.0
        self._start()

    def make(self) -> Any:
        if self._shared:
            self._check()
        model = self._model
        if not hasattr(model, "__dict__"):
            return copy.deepcopy(model)
        fresh = copy.copy(model)
        made = {id(model): fresh} | {id(value): value for value in self._shared.values()}
        for name, value in self._flat:
            if made.get(id(value), value) is value:
                made[id(value)] = value.copy()
            vars(fresh)[name] = made[id(value)]
        for name, value in self._deep:
            vars(fresh)[name] = _copied(value, made)
        return fresh

    def _start(self) -> None:
        self._model = self._build()
        self._flat, self._deep = list[tuple[str, Any]](), list[tuple[str, Any]]()
        self._shared, self._digests = dict[str, Any](), dict[str, Any]()
        for name, value in getattr(self._model, "__dict__", {}).items():
            if type(value) in _ATOMS:
                continue
            is_own_method = getattr(value, "__self__", None) is self._model
            seen = None if is_own_method else digest(value)
            if is_own_method or name in self._changing or (seen and seen.size < _SMALL_BYTES):
                (self._flat if _is_flat(value) else self._deep).append((name, value))
                continue
            self._shared[name], self._digests[name] = value, seen
            if isinstance(value, _CONTAINERS) and len(value) < _FEW_ITEMS:
                self._flat.append((name, value))
        sized = ((name, value) for name, value in self._shared.items() if isinstance(value, Sized))
        self._lengths = {name: len(value) for name, value in sized if getattr(value, "ndim", 1)}

    def _check(self) -> None:
        changed, self._games = set(), self._games + 1
        for name, length in self._lengths.items():
            if len(value := self._shared[name]) != length:
                while isinstance(value, defaultdict) and len(value) > length:
                    value.popitem()
                changed |= {name} if len(value) != length else set()
        is_early = 1 < self._games <= _FIRST_GAMES + 1
        if is_early or (self._games > 1 and perf_counter() > self._next_check):
            began = perf_counter()
            inside = {n for n, was in self._digests.items() if was != digest(self._shared[n])}
            self._next_check = began + _PLAY_PER_CHECK * (perf_counter() - began)
            if (unseen := inside - changed) and not is_early:
                print(
                    f"Warning: a game changed self.{min(unseen)}, and the next few may have seen "
                    "that: reset it in a method new_game(self).",
                    file=sys.stderr,
                )
            changed |= inside
        if changed:
            self._changing |= changed
            self._start()


def _is_flat(value: Any) -> bool:
    if not isinstance(value, _CONTAINERS) or type(value).__module__ not in _STANDARD:
        return False
    return set(map(type, value.values() if isinstance(value, dict) else value)) <= _ATOMS


def _copied(value: Any, made: dict[int, Any]) -> Any:
    """As `deepcopy` would, but quickly for long lists of words."""
    if id(value) not in made and _is_flat(value):
        made[id(value)] = value.copy()
    elif id(value) not in made and type(value) in (dict, defaultdict):
        made[id(value)] = twin = value.copy()
        twin.update((key, _copied(item, made)) for key, item in value.items())
    return copy.deepcopy(value, made)
