"""Words and letters as the game objects take them."""

import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from ..errors import InputError


@cache
def built_in_words() -> tuple[str, ...]:
    text = (files("playout.kernels") / "data" / "wbritish.txt").read_text("utf-8")
    return tuple(sorted(text.split()))


def as_word(text: Any) -> str:
    word = _folded(text)
    if not word or not all(map(_is_letter, word)):
        raise InputError(f"{text!r} is not a word: use only letters.")
    return word


def as_letter(text: Any) -> str:
    letter = _folded(text)
    if len(letter) != 1 or not _is_letter(letter):
        raise InputError(f"{text!r} is not a letter: give exactly one.")
    return letter


def _folded(text: Any) -> str:
    return unicodedata.normalize("NFC", text.strip().lower()) if isinstance(text, str) else ""


def _is_letter(character: str) -> bool:
    """Marks count, since many scripts write their vowels with them."""
    return unicodedata.category(character)[0] in "LM"
