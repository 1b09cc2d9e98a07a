"""A Kaggle ConnectX agent."""

from typing import Any

import numpy as np

from ...kernels.games.boards.plain import PlainBoard
from ..bots.shape import Bot, Candidate, Shape
from ..player import Ask
from ._answers import hiding_steal

# Kaggle's defaults. Without a clock they never run down, so that a seed gives the same games.
_TIMES = {
    "episodeSteps": 1000,
    "actTimeout": 2,
    "agentTimeout": 60,
    "runTimeout": 1200,
    "timeout": 2,
}


class Fields(dict[str, Any]):
    """A dictionary whose keys are also its attributes."""

    def __init__(self, values: dict[str, Any]) -> None:
        dict.__init__(self, values)
        self.__dict__ = self

    def __reduce__(self) -> tuple[Any, ...]:
        return Fields, (dict(self),)


class Agent(Shape):
    games = ("connect_four",)
    tag = "kaggle"
    usage = "agent(observation, configuration)"
    names = ("agent", "my_agent", "act")
    priority = 2
    runs_file_again = True
    is_configured = True

    def fits(self, candidate: Candidate) -> bool:
        if not candidate.takes(2):
            return False
        on_board = candidate.asked_for[0] == "board" or candidate.works_on_cells
        return self._observes(candidate) or not (on_board or candidate.takes(1))

    def caution(self, answer: Any) -> str | None:
        if isinstance(answer, np.integer):
            return "returns a NumPy integer, which Kaggle rejects: return int(column)"
        return None

    def asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        return hiding_steal(lambda seat: self._asker(plain, bot, seat), plain.grid, seat)

    def _asker(self, plain: PlainBoard, bot: Bot, seat: int) -> Ask:
        grid, agent = plain.grid, bot.call
        settings: dict[str, float] = {
            "columns": grid.columns,
            "rows": grid.rows,
            "inarow": grid.in_a_row,
            **_TIMES,
        }
        if clock := bot.clock:
            free = clock.control.think or clock.control.increment
            settings |= {"actTimeout": free, "timeout": free, "agentTimeout": clock.control.first}

        def ask(plain: PlainBoard) -> Any:
            cells, step = plain.cells.tolist(), len(plain.moves)
            spare = max(clock.left - settings["actTimeout"], 0) if clock else 60
            seen = Fields(
                {"board": cells, "mark": seat + 1, "step": step, "remainingOverageTime": spare}
            )
            return agent(seen, Fields(settings)) if self.is_configured else agent(seen)

        return ask

    def _observes(self, candidate: Candidate) -> bool:
        first = candidate.asked_for[0].lower().lstrip("_")
        return candidate.name in self.names or first.startswith("obs")


class AgentWithoutConfiguration(Agent):
    usage = "agent(observation)"
    priority = 1
    is_configured = False

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and self._observes(candidate)


SHAPES = [Agent(), AgentWithoutConfiguration()]
