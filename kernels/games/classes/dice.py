"""While a game's code runs, every source of chance that it can reach follows one `Luck`."""

import random
import threading
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from ..objects.luck import Luck
from .generators import reseed

T = TypeVar("T")

one_at_a_time = threading.RLock()  # the global generators are the whole process's

_seed, _numpy_seed = random.seed, np.random.seed
_seed_one, _urandom = random.Random.seed, random._urandom  # type: ignore[attr-defined]
_default_rng, _RandomState = np.random.default_rng, np.random.RandomState


class _Now(threading.local):
    """What the stand-ins below draw from. In any other thread they are the real things."""

    stream: random.Random | None = None
    shifts_seeds = False


_now = _Now()


def _is_dealt(seed: Any) -> bool:
    return _now.stream is not None and (seed is None or _now.shifts_seeds)


def _new_seed(seed: Any) -> int:
    assert _now.stream
    return _now.stream.getrandbits(32) ^ (seed % 2**32 if isinstance(seed, int) else 0)


def _seed_of_one(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_one(self, _new_seed(a) if _is_dealt(a) else a, version)


def _entropy(size: int) -> bytes:
    """For `secrets`, `SystemRandom`, and NumPy's generators that are given no seed."""
    return _now.stream.randbytes(size) if _now.stream else _urandom(size)


def _new_generator(seed: Any = None) -> Any:
    is_number = seed is None or isinstance(seed, int | np.integer)
    return _default_rng(_new_seed(seed) if is_number and _is_dealt(seed) else seed)


class _AnyRandomState(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, _RandomState)


class _NewRandomState(metaclass=_AnyRandomState):
    def __new__(cls, seed: Any = None) -> Any:
        is_number = seed is None or isinstance(seed, int | np.integer)
        return _RandomState(_new_seed(seed) if is_number and _is_dealt(seed) else seed)


def _ignored(real: Callable[..., None]) -> Callable[..., None]:
    return lambda *given, **named: None if _now.stream else real(*given, **named)


_STAND_INS: list[tuple[Any, str, Any, Any]] = [
    (random, "seed", _seed, _ignored(_seed)),
    (random, "_urandom", _urandom, _entropy),
    (random.Random, "seed", _seed_one, _seed_of_one),
    (np.random, "seed", _numpy_seed, _ignored(_numpy_seed)),
    (np.random, "default_rng", _default_rng, _new_generator),
    (np.random, "RandomState", _RandomState, _NewRandomState),
]


class Dice:
    """One game's. Hold `one_at_a_time` while it has taken over."""

    def __init__(self, modules: Iterable[ModuleType], uses_numpy: bool) -> None:
        self._uses_numpy = uses_numpy
        self._swaps = [each for each in _STAND_INS if uses_numpy or each[0] is not np.random]
        self._swaps += [
            (module, name, real, stand_in)
            for module in modules
            for name, value in vars(module).items()
            for _, _, real, stand_in in _STAND_INS
            if value is real
        ]

    def loading(self, load: Callable[[], T]) -> T:
        """A file keeps the names that it imports, so only what stands behind them is replaced."""
        self._swaps = [each for each in self._swaps if each[2] in (_urandom, _seed_one)]
        with one_at_a_time:
            give_back = self.take_over(Luck("loading"), (), shifts_seeds=False)
            try:
                return load()
            finally:
                give_back()

    def take_over(self, luck: Luck, kept: Iterable[Any], shifts_seeds: bool) -> Callable[[], None]:
        """Gives the function that puts the global generators back as they were.

        With `shifts_seeds`, a new generator follows the luck even if it is given a seed.
        """
        stream, python = luck.stream, random.getstate()
        numpy = np.random.get_state(legacy=False) if self._uses_numpy else None
        _seed(stream.getrandbits(64))
        if numpy:
            _numpy_seed(stream.getrandbits(32))
        for generator in kept:
            reseed(generator, stream.getrandbits(64))
        _now.stream, _now.shifts_seeds = stream, shifts_seeds
        for owner, name, _, stand_in in self._swaps:
            setattr(owner, name, stand_in)

        def give_back() -> None:
            for owner, name, real, _ in self._swaps:
                setattr(owner, name, real)
            _now.stream = None
            random.setstate(python)
            if numpy:
                np.random.set_state(numpy)

        return give_back
