"""Tic-tac-toe: its rules, as functions of a state, and one game."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from ...kernels.errors import InputError
from ...kernels.games.boards.board import TIC_TAC_TOE
from ...kernels.games.boards.plain import PlainBoard
from ...kernels.plain_game import game_over
from ...kernels.whole_numbers import as_index
from .turn_taking import TwoPlayers

State = dict[str, Any]  # {"board": [nine of "-", "X", "O"], "player_x": bool}

_ROWS = (slice(0, 3), slice(3, 6), slice(6, 9))


class TicTacToeGame(TwoPlayers):
    """The rules, and one game in `state`. A person is asked for a seat that has no player."""

    _families = "tic_tac_toe", "boards"

    def __init__(
        self, player1: Any = None, player2: Any = None, *, seed: int | None = None
    ) -> None:
        self.state = self.get_initial_state()
        super().__init__(player1, player2, seed)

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
            raise game_over()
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
    def _plain(self) -> PlainBoard:
        plain = _as_plain(self.state["board"])
        plain.curr_player, plain.moves = 1 if self.state["player_x"] else 2, tuple(self.moves)
        return plain


def _as_plain(marks: Iterable[str]) -> PlainBoard:
    plain = PlainBoard(TIC_TAC_TOE)
    plain.set_cells(map("-XO".find, marks))
    return plain


@lru_cache(maxsize=3**9)
def _winners(board: str) -> tuple[str, ...]:
    return tuple("-XO"[player] for player in (1, 2) if _as_plain(board).in_line(player))


@lru_cache(maxsize=3**9)
def _actions(board: str) -> tuple[int, ...]:
    return () if _winners(board) else tuple(i for i, mark in enumerate(board) if mark == "-")
