"""Plans, plays and stores runs. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from ..kernels.plugins import lazy_names as _lazy_names

if TYPE_CHECKING:
    from .one_position import ask, solve
    from .running.comparisons import compare
    from .running.runs import Run, run
    from .tuning.tune import tune

__all__ = ["Run", "ask", "compare", "run", "solve", "tune"]
__getattr__ = _lazy_names(
    __name__,
    {
        "Run": "running.runs",
        "ask": "one_position",
        "compare": "running.comparisons",
        "run": "running.runs",
        "solve": "one_position",
        "tune": "tuning.tune",
    },
)
