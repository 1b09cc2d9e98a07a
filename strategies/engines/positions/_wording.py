"""What the games' wordings share."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from urllib.parse import quote

from ..program import USE_STDERR, EngineFault

NOTHING = "-"  # stands for an empty word
_NUMBER = re.compile(r"-?[0-9]{1,18}")
_UNSAFE = re.compile(r"[%\s\x00-\x1f\x7f-\x9f\ud800-\udfff]|\A-\Z")


class Wording(NamedTuple):
    """For one seat in one game."""

    write: Callable[[Any], bytes]  # from the plain game to its legal moves, then its position
    read: Callable[[bytes], Any]  # from the line that answers that to the move


def in_text(write: Callable[[Any], str], read: Callable[[str], Any]) -> Wording:
    """`read` gets the answer's first word."""
    return Wording(lambda plain: write(plain).encode(), lambda line: read(first_word(line)))


def first_word(line: bytes) -> str:
    return b"".join(line.split(maxsplit=1)[:1]).decode(errors="replace")


def listed(items: Collection[Any]) -> str:
    """How many there are, and then each."""
    return " ".join(map(str, (len(items), *items)))


def as_word(text: str) -> str:
    """Spaces, control characters and `%` are written as in a URL."""

    def escaped(found: re.Match[str]) -> str:
        return "%2D" if found[0] == NOTHING else quote(found[0], errors="replace")

    return _UNSAFE.sub(escaped, text) or NOTHING


def read_number(word: str) -> int:
    if not _NUMBER.fullmatch(word):
        raise unreadable(word)
    return int(word)


def unreadable(word: str) -> EngineFault:
    return EngineFault(f"It answered {word[:60]!r}, which is not a move.", USE_STDERR)
