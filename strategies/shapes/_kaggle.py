"""What a Kaggle ConnectX agent is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

AGENT_NAMES = ("agent", "my_agent", "act")


class Fields(dict[str, Any]):
    """A dictionary whose keys are also its attributes."""

    def __init__(self, values: dict[str, Any]) -> None:
        dict.__init__(self, values)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        return Fields, (dict(self),)


def is_observation(parameter: str) -> bool:
    return parameter.lower().lstrip("_").startswith("obs")


def asker(
    agent: Callable[..., Any], arguments: int, columns: int, rows: int, in_a_row: int
) -> Callable[[Sequence[int], int], Any]:
    """Gives a function of the cells, row by row, and the number of moves made.

    The times are Kaggle's defaults and never run down, so that a seed gives the same games.
    """
    configuration = {
        "columns": columns,
        "rows": rows,
        "inarow": in_a_row,
        "episodeSteps": 1000,
        "actTimeout": 2,
        "agentTimeout": 60,
        "runTimeout": 1200,
        "timeout": 2,
    }

    def ask(cells: Sequence[int], step: int) -> Any:
        observation = Fields(
            {"board": list(cells), "mark": step % 2 + 1, "step": step, "remainingOverageTime": 60}
        )
        return agent(observation) if arguments == 1 else agent(observation, Fields(configuration))

    return ask
