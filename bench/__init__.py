"""Plans, plays and stores runs. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .runner import Run, run

__all__ = ["Run", "run"]
_HOMES = {"Run": "runner", "run": "runner"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `playout --help` loads neither Numba nor polars."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
