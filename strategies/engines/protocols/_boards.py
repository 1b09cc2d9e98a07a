"""What the protocols of the board games share."""

import re
from typing import Any

from ....kernels.errors import InputError
from ....kernels.game import Game
from ....kernels.games.boards.board import Board
from ....kernels.games.boards.board_game import BoardGame

_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")
_MOST_QUOTED = 60  # characters


def board_of(game: Game[Any], protocol: str) -> Board:
    if not isinstance(game, BoardGame):
        raise InputError(
            f"The protocol {protocol} has no messages for {game.name}: use protocol=lines."
        )
    return game.board


def milliseconds(seconds: float) -> int:
    """At least 1, since engines take 0 for no limit, or divide by it."""
    return max(int(seconds * 1000 + 1e-6), 1)


def number_in(word: str) -> int | None:
    return int(word) if _NUMBER.fullmatch(word) else None


def no_move(text: str) -> str:
    """An answer that names no move. No board takes text, so it forfeits as an illegal one."""
    return text[:_MOST_QUOTED]
