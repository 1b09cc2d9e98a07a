"""The commonest letters of a text first."""

from pathlib import Path
from typing import ClassVar

import numpy as np

from ...kernels.errors import InputError
from ...kernels.games.hangman.game import Hangman
from ...kernels.parameters import parameter
from ...kernels.word_lists.entries import strip_accents
from ...kernels.word_lists.text_file import read_text
from ..player import Policy
from ..strategy import Strategy
from ._letter_order import commonest_first, follow, starting_with

_ENGLISH = "etaoihnsrdlumwcyfgpbvkxjqz"  # as in The Adventures of Sherlock Holmes


class Frequency(Strategy[Hangman]):
    """Guesses by how often each letter occurs in a text."""

    corpus: Path | None = parameter(default=None, help="a text to count; else English prose")
    encoding: str | None = parameter(default=None, help="the corpus's; else it is worked out")

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        if self.corpus is None:
            return follow(starting_with(_ENGLISH, game.alphabet))
        text = read_text(self.corpus, "corpus", self.encoding).lower()
        if game.accents == "strip":
            text = strip_accents(text)
        counts = np.array([text.count(letter) for letter in game.alphabet])
        if not counts.any():
            raise InputError(
                f"The corpus {self.corpus.name} has none of the words' letters: "
                "give a text in their language."
            )
        return follow(commonest_first(counts))
