"""Opens a bot that was pickled from a notebook, by this release or an earlier one."""

import io
import pickle
import pickletools
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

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


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("playout.") and (moved := _MOVED.get(module.removeprefix("playout."))):
            # A board's tables, which it now builds for itself.
            return _Dropped if name == "_Grid" else super().find_class(f"playout.{moved}", name)
        return super().find_class(module, name)


class _Dropped:
    def __new__(cls, *_: Any) -> Self:
        return super().__new__(cls)


def unpickled(content: bytes) -> Any:
    if "numba" in sys.modules:
        from ...kernels.jit.user_functions import forget_pickled_functions

        forget_pickled_functions()
    return _Unpickler(io.BytesIO(content)).load()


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
