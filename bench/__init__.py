"""Plans, plays and stores runs. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from ..kernels.lazy_names import lazy_names as _lazy_names

if TYPE_CHECKING:
    from .runner import Run, run

__all__ = ["Run", "run"]
_HOMES = {"Run": "runner", "run": "runner"}
__getattr__ = _lazy_names(__name__, _HOMES)
