"""An order of the user's choice."""

import unicodedata
from typing import ClassVar

from ...kernels.errors import InputError
from ...kernels.games.hangman.game import Hangman
from ...kernels.parameters import parameter
from ..player import Policy
from ..strategy import Strategy
from ._letter_order import follow, starting_with


class Fixed(Strategy[Hangman]):
    """Guesses the given letters in turn, then the rest alphabetically."""

    order: str = parameter(default="aeiou", help="the letters to guess first")

    deterministic: ClassVar = True

    @property
    def _letters(self) -> str:
        return unicodedata.normalize("NFC", self.order.lower())

    def check(self) -> None:
        for letter in self._letters:
            if unicodedata.category(letter)[0] not in "LM":
                raise InputError(f"fixed: order has {letter!r}: give only letters, as in 'etao'.")
            if self._letters.count(letter) > 1:
                raise InputError(f"fixed: order repeats {letter!r}: give each letter once.")

    def policy(self, game: Hangman) -> Policy:
        if self.order and set(self._letters).isdisjoint(game.alphabet):
            raise InputError(
                f"fixed: no word has any letter of {self.order!r}: choose from {game.alphabet}."
            )
        return follow(starting_with(self._letters, game.alphabet))
