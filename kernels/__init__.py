"""The rules of each game, on arrays. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .boards.board_id import board_ids, boards_from_ids
    from .custom.rules import Rules
    from .errors import InputError
    from .parameters import parameter

__all__ = ["InputError", "Rules", "board_ids", "boards_from_ids", "parameter"]
_HOMES = {
    "InputError": "errors",
    "board_ids": "boards.board_id",
    "boards_from_ids": "boards.board_id",
    "Rules": "custom.rules",
    "parameter": "parameters",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, since Numba takes a second."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
