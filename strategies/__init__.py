"""Strategies: one folder a game, one module a strategy. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .plain.connect_four import ConnectFourGame
    from .plain.connect_four_board import ConnectFourBoard
    from .plain.hangman import HangmanGame
    from .plain.tic_tac_toe import TicTacToeGame
    from .plain.words import WordsGame

__all__ = ["ConnectFourBoard", "ConnectFourGame", "HangmanGame", "TicTacToeGame", "WordsGame"]
_HOMES = {
    "ConnectFourBoard": "plain.connect_four_board",
    "ConnectFourGame": "plain.connect_four",
    "HangmanGame": "plain.hangman",
    "TicTacToeGame": "plain.tic_tac_toe",
    "WordsGame": "plain.words",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that a command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
