"""LIVES PATTERN MISSED."""

from typing import Any

from ....kernels.games.hangman.plain import PlainHangman
from ._wording import NOTHING, Wording, in_text, listed


def wording(game: Any, plain: PlainHangman) -> Wording:
    def write(plain: PlainHangman) -> str:
        untried = [letter for letter in game.alphabet if letter not in plain.moves]
        shown, missed = "".join(plain.discovered), "".join(plain.wrong_letters)
        return f"{listed(untried)} {plain.lives} {shown} {missed or NOTHING}"

    return in_text(write, str)
