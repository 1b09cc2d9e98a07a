"""Leave tables: what the tiles kept on the rack are worth. docs/scrabble.md has the format.

A leave's value is a sum of parts: one for each tile, one for each two tiles, and one for its count
of vowels and consonants. Some hundred parts can be learnt from far fewer games than 900,000 leaves.
"""

import io
import itertools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.games.scrabble.tiles import BLANK, RACK_SIZE, SYMBOLS
from ...kernels.jit.compiling import inlined

BUILT_IN = Path(__file__).with_name("_leaves.parquet")
FORMAT = 1
MOST_PARTS = RACK_SIZE + RACK_SIZE * (RACK_SIZE - 1) // 2 + 1  # of one leave
_METADATA_KEY = "playout_leaves"
_MOST_POINTS = 10_000

_TWOS = list(itertools.combinations_with_replacement(SYMBOLS, 2))
PARTS = [
    *SYMBOLS,
    *map("".join, _TWOS),
    *(f"{vowels}v{others}c" for vowels in range(RACK_SIZE) for others in range(RACK_SIZE)),
]
NO_LETTERS = PARTS.index("0v0c")
_TWO = np.array([[PARTS.index("".join(sorted(a + b))) for b in SYMBOLS] for a in SYMBOLS])
_IS_VOWEL = np.array([symbol in "AEIOU" for symbol in SYMBOLS])


class LeaveTable(NamedTuple):
    values: Array  # in points, in the order of PARTS
    tiles: str = "english"
    games: int = 0  # that it was learnt from

    def to_parquet(self) -> bytes:
        import polars as pl

        content = io.BytesIO()
        notes = json.dumps({"format": FORMAT, "tiles": self.tiles, "games": self.games})
        frame = pl.DataFrame({"part": PARTS, "value": self.values})
        frame.write_parquet(content, metadata={_METADATA_KEY: notes})
        return content.getvalue()


def read_leaves(path: Path) -> LeaveTable:
    import polars as pl

    try:
        content = path.read_bytes()
        notes = json.loads(pl.read_parquet_metadata(content)[_METADATA_KEY])
        if notes["format"] <= FORMAT:
            given = dict(pl.read_parquet(content).select("part", "value").rows())
            values = np.array([given[part] for part in PARTS], np.float64)
            if not np.abs(values).max() < _MOST_POINTS:
                raise ValueError
            return LeaveTable(values, notes["tiles"], notes["games"])
    except OSError as error:
        raise InputError(
            f"Cannot read the leave table {path} ({error.strerror}): check the path."
        ) from None
    except (KeyError, TypeError, ValueError, pl.exceptions.PolarsError):
        raise InputError(
            f"{path.name} is not a leave table, or is damaged: use `playout train scrabble`."
        ) from None
    raise InputError(f"{path.name} has format {notes['format']}, which is newer: upgrade Playout.")


@inlined
def list_parts(rack: Array, kept: int, parts: Array) -> int:
    """Lists the parts of the leave in this set of a rack's slots, and counts them."""
    count = vowels = others = 0
    for slot in range(RACK_SIZE):
        if kept >> slot & 1:
            tile = rack[slot]
            parts[count], count = tile, count + 1
            vowels += _IS_VOWEL[tile]
            others += (tile != BLANK) - _IS_VOWEL[tile]
            for earlier in range(slot):
                parts[count] = _TWO[tile, rack[earlier]]
                count += kept >> earlier & 1
    parts[count] = NO_LETTERS + vowels * RACK_SIZE + others
    return count + 1
