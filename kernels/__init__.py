"""The rules of each game, on arrays. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from .plugins import lazy_names as _lazy_names

if TYPE_CHECKING:
    from .errors import InputError
    from .games.boards.board_id import board_ids, boards_from_ids
    from .games.custom.rules import Rules
    from .parameters import parameter
    from .word_lists.word_list import read_words

__all__ = ["InputError", "Rules", "board_ids", "boards_from_ids", "parameter", "read_words"]
_HOMES = {
    "InputError": "errors",
    "board_ids": "games.boards.board_id",
    "boards_from_ids": "games.boards.board_id",
    "Rules": "games.custom.rules",
    "parameter": "parameters",
    "read_words": "word_lists.word_list",
}
__getattr__ = _lazy_names(__name__, _HOMES)
