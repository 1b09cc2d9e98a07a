"""Positions, one a line, as people type them and as `playout solve` prints them."""

import re
from collections.abc import Iterable, Iterator

_JSON = re.compile(r"\[?(\{.*\})[,\]]?")  # alone, or as an item of a list
_JSON_POSITION = re.compile(r'"position":\s*"([^"]*)"')
# A position, with spaces only after commas, and then its score or its answer in words.
_ANSWERED = re.compile(r"((?:[^\s,]|,\s*)*[^\s,])\s+(?:[-+]?[1-3]?\d|score\s.*)")
_ANSWERED_IN_WORDS = re.compile(r"(.*?)\s+score\s.*")
_QUOTED = re.compile("[\"'\u2018\u201c](.*)[\"'\u2019\u201d]")


def positions_in(lines: Iterable[str], scores: bool = True) -> Iterator[str]:
    """Each position's text, for its game to read. `""` is the empty board.

    Any other text after a position stays with it, so `4 4 5 3` is refused and never taken for `4`.
    Without `scores`, so does a number.
    """
    for line in lines:
        if record := _JSON.fullmatch(line.strip()):
            yield (_JSON_POSITION.search(line) or record)[1]
        elif text := line.partition("#")[0].strip():
            for around in _ANSWERED if scores else _ANSWERED_IN_WORDS, _QUOTED:
                text = inner[1].strip() if (inner := around.fullmatch(text)) else text
            yield text
