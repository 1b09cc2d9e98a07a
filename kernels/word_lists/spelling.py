"""Words and letters as plain Python writes them."""

import string
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..plain_game import IllegalMove

BUILT_IN = Path(__file__).parents[1] / "data" / "wbritish.txt"
ENGLISH_LETTERS = frozenset(string.ascii_lowercase)  # which need no folding


@cache
def built_in_words() -> tuple[str, ...]:
    return tuple(sorted(BUILT_IN.read_text("utf-8").split()))


def as_word(text: Any) -> str:
    word = _folded(text)
    if not word or not all(map(_is_letter, word)):
        raise InputError(f"{text!r} is not a word: use only letters.")
    return word


def as_letter(text: Any) -> str:
    letter = _folded(text)
    if len(letter) != 1 or not _is_letter(letter):
        raise IllegalMove(f"{text!r} is not a letter: give exactly one.", text)
    return letter


def _folded(text: Any) -> str:
    return unicodedata.normalize("NFC", text.strip().lower()) if isinstance(text, str) else ""


def _is_letter(character: str) -> bool:
    """Marks count, since many scripts write their vowels with them."""
    return unicodedata.category(character)[0] in "LM"
