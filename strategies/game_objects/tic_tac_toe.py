"""Tic-tac-toe: its rules, as functions of a state, and one game."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ...kernels.errors import InputError
from ...kernels.whole_numbers import as_index
from .turn_taking import Method, read_choice
from .two_players import TwoPlayers

State = dict[str, Any]  # {"board": [nine of "-", "X", "O"], "player_x": bool}

_ROWS = (slice(0, 3), slice(3, 6), slice(6, 9))
_LINES = (*_ROWS, slice(0, 9, 3), slice(1, 9, 3), slice(2, 9, 3), slice(0, 9, 4), slice(2, 7, 2))


class TicTacToeGame(TwoPlayers):
    """The rules, and one game in `state`. A person is asked for a seat that has no player."""

    _name = "tic_tac_toe"
    _method_names = ("choose_action",)

    def __init__(self, player1: Any = None, player2: Any = None) -> None:
        self.state = self.get_initial_state()
        super().__init__((player1, player2), (3, 3, 3))

    def get_initial_state(self) -> State:
        return {"board": ["-"] * 9, "player_x": True}

    def get_actions(self, state: State) -> list[int]:
        """The empty cells: none, once the game is over."""
        return list(_actions("".join(state["board"])))

    def get_next_state(self, state: State, action: int) -> State:
        """A new state. The old one does not change."""
        board = list(state["board"])
        actions, cell = _actions("".join(board)), as_index(action, 9)
        if not actions:
            raise InputError("The game is over: start a new one.")
        if cell not in actions:
            raise InputError(f"{action!r} is not a free cell: choose from {list(actions)}.")
        board[cell] = "X" if state["player_x"] else "O"
        return {"board": board, "player_x": not state["player_x"]}

    def is_over(self, state: State) -> bool:
        return not _actions("".join(state["board"]))

    def board_is_full(self, state: State) -> bool:
        return "-" not in state["board"]

    def check_winner(self, state: State, symbol: str) -> bool:
        """Whether "X" or "O" has a line."""
        return symbol in _winners("".join(state["board"]))

    def get_reward(self, state: State) -> int:
        """1 when X has won, -1 when O has, else 0."""
        winners = _winners("".join(state["board"]))
        return ("X" in winners) - ("O" in winners)

    def get_objective(self, state: State) -> Callable[..., Any]:
        """`max` when X is to move, and `min` when O is."""
        return max if state["player_x"] else min

    def make_move(self, move: int) -> int | None:
        """Marks a cell of this game's `state`, from 0, and gives `winner`."""
        self.state = self.get_next_state(self.state, move)
        self.moves.append(int(move))
        if self.is_over(self.state):
            self.winner = {1: 1, -1: 2, 0: 0}[self.get_reward(self.state)]
        return self.winner

    def __str__(self) -> str:
        board = self.state["board"]
        marks = [str(cell + 1) if mark == "-" else mark for cell, mark in enumerate(board)]
        return "\n".join(" ".join(marks[row]) for row in _ROWS)

    @property
    def _seat(self) -> int:
        return 0 if self.state["player_x"] else 1

    def _own_shape(self, method: Method) -> Callable[[], Any]:
        return lambda: method.call(self.state | {"board": list(self.state["board"])})

    def _rules(self) -> TicTacToeGame:
        return TicTacToeGame()

    def _cells(self) -> list[int]:
        return ["-XO".index(mark) for mark in self.state["board"]]

    def _free(self) -> list[bool]:
        return [mark == "-" for mark in self.state["board"]]

    def _prompt(self) -> str:
        return f"Cell for {'XO'[self._seat]}: "

    def _read(self, typed: str) -> int:
        return read_choice(typed, self.get_actions(self.state), "cell")


@lru_cache(maxsize=3**9)
def _winners(board: str) -> tuple[str, ...]:
    return tuple(mark for mark in "XO" if any(board[line] == mark * 3 for line in _LINES))


@lru_cache(maxsize=3**9)
def _actions(board: str) -> tuple[int, ...]:
    return () if _winners(board) else tuple(i for i, mark in enumerate(board) if mark == "-")
