"""Opens a bot that was pickled from a notebook, by this release or an earlier one.

After the pickle's end, its file may have JSON with the source of its functions, for messages.
"""

import hashlib
import io
import json
import linecache
import pickle
import pickletools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, Self

CELL = "<cell>"  # in place of a file's name
_EXCERPTS = b"\nPlayout excerpts, format 1\n"

# The modules in which release 0.1.0 defined what a bot may refer to, and where that is now.
_MOVED = {
    "bench.runner": "bench.running.runs",
    "kernels.boards.board_id": "kernels.games.boards.board_id",
    "kernels.custom.rules": "kernels.games.custom.rules",
    "strategies.plain.kaggle": "strategies.shapes.kaggle",
    "strategies.plain.scrabble": "kernels.games.scrabble.notation",
    **{
        f"strategies.plain.{name}": f"strategies.game_objects.{name}"
        for name in ("connect_four", "connect_four_board", "hangman", "tic_tac_toe", "words")
    },
}


class Excerpt(NamedTuple):
    file: str
    lines: list[str]  # of one function, if they could be had


def code_key(code: CodeType) -> str:
    facts = code.co_qualname, code.co_firstlineno, code.co_names, list(code.co_positions())
    plain = [each for each in code.co_consts if isinstance(each, str | int | float)]
    return hashlib.sha256(ascii((facts, plain)).encode()).hexdigest()[:16]


def with_excerpts(content: bytes, excerpts: dict[str, Excerpt]) -> bytes:
    return content + _EXCERPTS + json.dumps(excerpts).encode()


# Stored pickles call these three by name.
def set_member(owner: Any, name: str, value: Any) -> None:
    if name not in vars(owner) or vars(owner)[name] is not value:
        setattr(owner, name, value)


def beside(module: Any, depth: int, name: str, as_text: bool) -> Path | str:
    path = Path(module.__file__).absolute().parents[depth] / name
    return str(path) if as_text else path


def cached(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content))
        _, found, excerpts = content.rpartition(_EXCERPTS)
        self._excerpts = json.loads(excerpts) if found else {}

    def persistent_load(self, value: Any) -> Any:
        return value

    def _with_source(self, code: CodeType) -> CodeType:
        """Each function has a file of its own, of which messages show only the last part."""
        file, lines = self._excerpts.get(code_key(code), (CELL, []))
        lines = ["\n"] * (code.co_firstlineno - 1) + lines
        path = f"{hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]}/code.pickle/{file}"
        linecache.cache[path] = 0, None, lines, path  # with no time, it is never looked for
        return _moved(code, path)

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("cloudpickle") and name == "_make_function":
            make = super().find_class(module, name)
            return lambda code, *rest: make(self._with_source(code), *rest)
        if module.startswith("playout.") and (moved := _MOVED.get(module.removeprefix("playout."))):
            # A board's tables, which it now builds for itself.
            return _Dropped if name == "_Grid" else super().find_class(f"playout.{moved}", name)
        return super().find_class(module, name)


def _moved(code: CodeType, path: str) -> CodeType:
    inner = (_moved(each, path) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_filename=path, co_consts=tuple(inner))


class _Dropped:
    def __new__(cls, *_: Any) -> Self:
        return super().__new__(cls)


def unpickled(content: bytes) -> Any:
    if "numba" in sys.modules:
        from ...kernels.jit.users.user_functions import forget_pickled_functions

        forget_pickled_functions()
    return _Unpickler(content).load()


def texts_in(content: bytes) -> set[str]:
    """The names and string constants of the code that it holds, among other things."""
    with suppress(ValueError):
        return {value for _, value, _ in pickletools.genops(content) if isinstance(value, str)}
    return set()


def same_bot(one: bytes, other: bytes) -> bool:
    """Whether two pickles differ only in their release, or in the random tags of their classes."""

    def steps(content: bytes) -> Iterator[Any]:
        for step, value, _ in pickletools.genops(content):
            if isinstance(value, str):
                moved = _MOVED.get(value.removeprefix("playout."))
                is_tag = re.fullmatch("[0-9a-f]{12}4[0-9a-f]{19}", value)
                yield f"playout.{moved}" if moved else "" if is_tag else value
            elif step.name != "FRAME":
                yield step.name, value

    with suppress(ValueError):
        return list(steps(one)) == list(steps(other))
    return False
