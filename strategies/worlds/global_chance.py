"""The global generators that bots draw from: seeded for each game, and each bot's own."""

from __future__ import annotations

import ctypes
import random
import re
import sys
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .source_file import source_file

_SHARED = random.random.__self__  # type: ignore[attr-defined]
_HARMLESS = {*sys.stdlib_module_names, "numpy", "numba", "playout"}
_UNSEEDED_MODULES = {
    *("time", "timeit", "datetime", "signal", "secrets", "uuid"),
    *("threading", "concurrent", "multiprocessing", "subprocess", "socket"),
}
_UNSEEDED_CALLS = re.compile(r"\b(default_rng|Random|RandomState|seed)\(\)|SystemRandom|urandom")
_LOADING = 2  # a salt


class Habits:
    """What a bot's code may do with the generators. Seeding costs as much as a quick bot's game."""

    def __init__(self, files: Collection[Path]) -> None:
        sources = [source_file(path) for path in files]
        words = " ".join(each.text if each.nodes else " ".join(each.texts) for each in sources)
        imported = set[str]().union(*(source.imported for source in sources))
        is_pickled = any(path.suffix == ".pickle" for path in files)
        local = {part.removesuffix(".py") for path in files for part in path.parts[-4:]}
        self.has_libraries = is_pickled or bool(imported - _HARMLESS - local)
        self.numpy = is_pickled or bool(
            imported - sys.stdlib_module_names or imported & {"importlib", "pickle"}
        )
        draws = bool(re.search(r"random|sample|statistics", words))
        self.python = self.numpy or draws
        self.may_draw = draws or self.has_libraries
        # The bot that leans most on the seed gets the stream that it would have alone.
        self.need = draws + (draws and not re.search(r"\bseed\b", words))


def ignores_seeds(files: Iterable[Path]) -> bool:
    """Whether a bot's code may go by the time, by other processes, or by chance of its own."""
    for source in (source_file(path) for path in files):
        named = source.imported if source.nodes else source.texts  # a pickle has only texts
        if named & _UNSEEDED_MODULES or (source.nodes and _UNSEEDED_CALLS.search(source.text)):
            return True
    return False


class GlobalChance:
    """For all the bots of a matchup, where at most one can draw."""

    def __init__(self, habits: Iterable[Habits], salt: int = 0) -> None:
        habits = list(habits)
        self._python = any(each.python for each in habits)
        self._numpy = any(each.numpy for each in habits)
        self._torch = any(each.has_libraries for each in habits)
        self._salt, self._key = salt, 0
        self._latest = -1, -1

    def enter(self) -> None:
        pass

    def seed(self, seed: int, game: int, seat: int | None = None) -> None:
        """Once for a game, however many bots play it.

        With a `seat`, the stream is that seat's in both games of the pair.
        """
        if self._python and (seed, game) != self._latest:
            self._latest = seed, game
            self._key = seed << 64 | (game if seat is None else game & ~1)
            self.rewind()

    def rewind(self, salt: int = 0) -> None:
        """To the start of this game's stream."""
        if self._python:
            random.seed((self._salt | salt) << 128 | self._key)
        if self._numpy:
            np.random.seed(random.getrandbits(32))
            if self._torch and (torch := sys.modules.get("torch")):
                torch.manual_seed(int(np.random.randint(2**31)))

    def start_loading(self, seat: int) -> None:
        """For a file that is run again before a game. `rewind` follows."""
        self.rewind(_LOADING << seat)


class _OneOfTwo(GlobalChance):
    """The generators hold its state only from `enter` until its rival's."""

    rival: _OneOfTwo

    def __init__(self, habits: Iterable[Habits], salt: int) -> None:
        super().__init__(habits, salt)
        self._is_in = not salt
        self._bits: Any = np.random.MT19937(0)
        self._state: tuple[Any, ...] = _python_state(), None, None

    def enter(self) -> None:
        if self._is_in:
            return
        self._is_in, self.rival._is_in = True, False
        torch: Any = self._torch and sys.modules.get("torch")
        self.rival._state = _python_state(), _SHARED.gauss_next, torch and torch.get_rng_state()
        python, _SHARED.gauss_next, theirs = self._state
        _set_python_state(python)
        if self._numpy:
            self.rival._bits = np.random.get_bit_generator()  # type: ignore[attr-defined]
            np.random.set_bit_generator(self._bits)  # type: ignore[attr-defined]
        if torch and torch.is_tensor(theirs):
            torch.set_rng_state(theirs)

    def seed(self, seed: int, game: int, seat: int | None = None) -> None:
        before = self if self._is_in else self.rival
        self._salt = self._salt if seat is None else seat
        self.enter()
        super().seed(seed, game, seat)
        before.enter()


def chances_for(habits: list[Habits], apart: bool) -> list[GlobalChance]:
    """For the bots of one matchup, by side."""
    if not apart or sum(each.may_draw for each in habits) < 2:
        return [GlobalChance(habits)] * len(habits)
    second_leads = habits[1].need > habits[0].need
    one, other = _OneOfTwo(habits, second_leads), _OneOfTwo(habits, not second_leads)
    one.rival, other.rival = other, one
    return [one, other]


def seed_for_loading() -> None:
    """So that every worker loads the same bot."""
    random.seed(0)
    np.random.seed(random.getrandbits(32))
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)


def generator_states() -> tuple[Any, ...]:
    state: Any = np.random.get_state()
    return random.getstate(), state[1].tobytes(), *state[2:]


@cache
def _raw_state() -> memoryview | None:
    """The bytes of `random`'s generator, if they lie where CPython keeps them.

    Two bots swap them on every move, and `getstate` and `setstate` take thirty times as long.
    """
    words = 625  # the position, then the state
    if type(_SHARED).__mro__[1].__basicsize__ < object.__basicsize__ + 4 * words:
        return None
    raw = (ctypes.c_uint32 * words).from_address(id(_SHARED) + object.__basicsize__)
    *state, position = random.getstate()[1]
    return memoryview(raw).cast("B") if list(raw) == [position, *state] else None


def _python_state() -> Any:
    return raw.tobytes() if (raw := _raw_state()) else random.getstate()


def _set_python_state(state: Any) -> None:
    if raw := _raw_state():
        raw[:] = state
    else:
        random.setstate(state)
