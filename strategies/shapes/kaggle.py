"""A Kaggle ConnectX agent."""

from __future__ import annotations

from typing import Any

from ...kernels.games.boards.board_game import BoardGame
from . import Ask, Bot, Candidate
from . import _kaggle as kaggle
from ._board_turns import BoardShape
from ._parameter_names import asked_for, works_on_cells


class Agent(BoardShape):
    games = ("connect_four",)
    usage = "agent(observation, configuration)"
    names = kaggle.AGENT_NAMES
    priority = 2
    arguments = 2

    def fits(self, candidate: Candidate) -> bool:
        if not candidate.takes(2):
            return False
        on_board = asked_for(candidate)[0] == "board" or works_on_cells(candidate)
        return self._observes(candidate) or not (on_board or candidate.takes(1))

    def asker(self, game: BoardGame, bot: Bot, seat: int) -> Ask:
        board = game.board
        agent = kaggle.asker(bot.call, self.arguments, board.columns, board.rows, board.in_a_row)
        cells = [0] * board.cells
        gaps = list(range(board.cells - board.columns, board.cells))  # each column's lowest
        seen = 0

        def ask(moves: list[int]) -> Any:
            nonlocal seen
            for column in moves[seen:]:
                cells[gaps[column]] = seen % 2 + 1
                gaps[column] -= board.columns
                seen += 1
            return agent(cells, seen)

        return ask

    def _observes(self, candidate: Candidate) -> bool:
        return candidate.name in self.names or kaggle.is_observation(asked_for(candidate)[0])


class AgentWithoutConfiguration(Agent):
    usage = "agent(observation)"
    priority = 1
    arguments = 1

    def fits(self, candidate: Candidate) -> bool:
        return candidate.takes(1) and self._observes(candidate)


SHAPES = [Agent(), AgentWithoutConfiguration()]
