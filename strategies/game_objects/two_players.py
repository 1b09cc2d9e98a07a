"""What the tic-tac-toe and connect-four objects share."""

from __future__ import annotations

import inspect
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from ...kernels.errors import InputError
from ..shapes import _open_spiel as open_spiel
from .turn_taking import Method, TurnTaking, method_of


class TwoPlayers(TurnTaking):
    """A game of making lines. `winner` is None until the end, then 1, 2, or 0 for a draw."""

    _name: ClassVar[str]
    _method_names: ClassVar[tuple[str, ...]]

    def __init__(self, players: tuple[Any, Any], size: tuple[int, int, int]) -> None:
        self.winner: int | None = None
        self.moves: list[int] = []
        self._size = size  # columns, rows, and stones in a line
        self._bots = [None if p is None else self._seat_bot(p, s) for s, p in enumerate(players)]

    @property
    def game_finished(self) -> bool:
        return self.winner is not None

    def play_game(self) -> int | None:
        """Plays to the end, and gives `winner`."""
        self._play_out()
        return self.winner

    @property
    def _seat(self) -> int:
        return len(self.moves) % 2

    def _ending(self) -> str:
        return ("A draw.", "X wins.", "O wins.")[self.winner or 0]

    def _seat_bot(self, player: Any, seat: int) -> Callable[[], Any]:
        if inspect.isfunction(player):
            parameters = list(inspect.signature(player).parameters)
            if open_spiel.is_maker(player.__name__, parameters):
                ask = open_spiel.asker(player, open_spiel.load_game(self._name, *self._size), seat)
                return lambda: ask(self.moves)
        makers = {"game": self._rules, "pnum": lambda: seat + 1}
        method = method_of(player, (*self._method_names, "move_batch"), makers)
        if is_batched(method.name, method.parameters):
            return lambda: self._ask_as_batch(method.call)
        return self._own_shape(method)

    def _ask_as_batch(self, move_batch: Callable[..., Any]) -> Any:
        columns, rows, _ = self._size
        signs = np.array([0, -1, 1] if self._seat else [0, 1, -1], np.int8)
        answer = move_batch(
            signs[self._cells()].reshape(1, rows, columns), np.array([self._free()])
        )
        if np.shape(answer) != (1,):
            raise InputError(f"move_batch must give one move for each board, not {answer!r}.")
        return answer[0]

    @abstractmethod
    def _own_shape(self, method: Method) -> Callable[[], Any]:
        """Asks a bot in a shape that only this game has."""

    @abstractmethod
    def _rules(self) -> Any:
        """What a bot's parameter `game` is given."""

    @abstractmethod
    def _cells(self) -> list[int]:
        """Row by row: 0 for empty, else the player."""

    @abstractmethod
    def _free(self) -> list[bool]:
        """For each move, whether it is legal."""


def is_batched(name: str, parameters: tuple[str, ...]) -> bool:
    return name == "move_batch" or parameters[:1] == ("boards",)
