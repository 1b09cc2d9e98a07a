"""Strategies: one folder a game, one module a strategy. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from ..kernels.lazy_names import lazy_names as _lazy_names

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
__getattr__ = _lazy_names(__name__, _HOMES)
