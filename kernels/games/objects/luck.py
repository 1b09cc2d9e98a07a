"""Chance for games at Python's speed."""

import random
from functools import cached_property
from hashlib import blake2b


def key_for(*parts: int | str) -> int:
    """64 bits that follow from the parts, and from which they cannot be worked out."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


class Luck:
    """A stream of its own. Seeding costs more than many a move, so it waits for the first draw."""

    def __init__(self, *parts: int | str) -> None:
        self._parts = parts

    @cached_property
    def key(self) -> int:
        return key_for(*self._parts)

    @cached_property
    def stream(self) -> random.Random:
        return random.Random(self.key)
