"""ATTEMPTS REVEALS, the patterns, then the guesses that missed."""

import re
from typing import Any

from ....kernels.games.words.plain import PlainWords
from ._wording import Wording, in_text, listed, unreadable

_GUESS = re.compile(r"([0-9]{1,9}),([0-9]{1,9}),(.+)")


def wording(game: Any, plain: PlainWords) -> Wording:
    def write(plain: PlainWords) -> str:
        missed = [f"{w},{p},{letter}" for w, each in enumerate(plain.missed) for p, letter in each]
        guesses = (
            f"{word},{position},{letter}"
            for word, shown in enumerate(plain.discovered if plain.attempts else ())
            for position, seen in enumerate(shown)
            if seen == "_"
            for letter in game.alphabet
        )
        known = set(missed)
        legal = [*(each for each in guesses if each not in known), *["r"] * (plain.reveals > 0)]
        patterns = ["".join(shown) for shown in plain.discovered]
        left = f"{plain.attempts} {plain.reveals}"
        return f"{listed(legal)} {left} {listed(patterns)} {listed(missed)}"

    return in_text(write, _read)


def _read(word: str) -> Any:
    if guess := _GUESS.fullmatch(word):
        return int(guess[1]), int(guess[2]), guess[3]
    if word != "r":
        raise unreadable(word)
    return word
