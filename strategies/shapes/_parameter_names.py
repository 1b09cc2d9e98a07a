"""What a function's parameters say about it, when its own name says nothing."""

from __future__ import annotations

from . import FILLED_IN, Candidate

_PARTS_OF_A_BOARD = ("grid", "window", "line", "row", "col", "column", "cell", "piece", "mark")


def asked_for(candidate: Candidate) -> tuple[str, ...]:
    """The parameters that a turn must give."""
    return tuple(name for name in candidate.parameters if name not in FILLED_IN)


def works_on_cells(candidate: Candidate) -> bool:
    """Like `score(grid, mark)`: it serves a bot, and is not one."""
    return any(name in _PARTS_OF_A_BOARD for name in candidate.required)
