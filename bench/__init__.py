"""Plans, plays and stores runs. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from ..kernels.plugins import lazy_names as _lazy_names

if TYPE_CHECKING:
    from .running.runs import Run, run

__all__ = ["Run", "run"]
__getattr__ = _lazy_names(__name__, {"Run": "running.runs", "run": "running.runs"})
