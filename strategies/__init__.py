"""Strategies: one folder a game, one module a strategy. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from ..kernels.plugins import lazy_names as _lazy_names

if TYPE_CHECKING:
    from .game_objects.connect_four import ConnectFourGame
    from .game_objects.connect_four_board import ConnectFourBoard
    from .game_objects.hangman import HangmanGame
    from .game_objects.tic_tac_toe import TicTacToeGame
    from .game_objects.words import WordsGame
    from .hangman.planner import hangman_bounds

__all__ = [
    "ConnectFourBoard",
    "ConnectFourGame",
    "HangmanGame",
    "TicTacToeGame",
    "WordsGame",
    "hangman_bounds",
]
_HOMES = {
    "ConnectFourBoard": "game_objects.connect_four_board",
    "ConnectFourGame": "game_objects.connect_four",
    "HangmanGame": "game_objects.hangman",
    "TicTacToeGame": "game_objects.tic_tac_toe",
    "WordsGame": "game_objects.words",
    "hangman_bounds": "hangman.planner",
}
__getattr__ = _lazy_names(__name__, _HOMES)
