"""Plans, plays and stores runs. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from ..kernels.plugins import lazy_names as _lazy_names

if TYPE_CHECKING:
    from .move_table.loading import load_moves
    from .one_position import ask, solve
    from .running.comparisons import compare
    from .running.runs import Run, run
    from .tuning.tune import tune

__all__ = ["Run", "ask", "compare", "load_moves", "run", "solve", "tune"]
__getattr__ = _lazy_names(
    __name__,
    {
        "Run": "running.runs",
        "ask": "one_position",
        "compare": "running.comparisons",
        "load_moves": "move_table.loading",
        "run": "running.runs",
        "solve": "one_position",
        "tune": "tuning.tune",
    },
)
