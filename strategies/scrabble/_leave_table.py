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
from ...kernels.jit.bits import count_bits
from ...kernels.jit.compiling import in_place_kernel, routine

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


@in_place_kernel
def list_parts(racks: Array, kept: Array, parts: Array) -> None:
    """Lists the parts of each leave, which is a set of its rack's slots. Then come -1s."""
    for i in range(len(racks)):
        count = vowels = others = 0
        for slot in range(RACK_SIZE):
            if kept[i] >> slot & 1:
                tile = racks[i, slot]
                parts[i, count], count = tile, count + 1
                vowels += _IS_VOWEL[tile]
                others += (tile != BLANK) - _IS_VOWEL[tile]
                for earlier in range(slot):
                    parts[i, count] = _TWO[tile, racks[i, earlier]]
                    count += kept[i] >> earlier & 1
        parts[i, count] = NO_LETTERS + vowels * RACK_SIZE + others
        for place in range(count + 1, MOST_PARTS):
            parts[i, place] = -1


@routine
def value_leaves(worths: Array, rack: Array, size: int, values: Array) -> None:
    """Sums the parts of every leave short of the whole rack, by its set of slots.

    Two tiles add to a leave what each adds alone, and their own part. So each sum takes one step.
    """
    values[0] = vowels = others = 0
    for slot in range(size):
        tile, this = rack[slot], 1 << slot
        vowels |= _IS_VOWEL[tile] << slot
        others |= ((tile != BLANK) - _IS_VOWEL[tile]) << slot
        values[this] = worths[tile]
        for earlier in range(slot):
            together, that = worths[_TWO[tile, rack[earlier]]], 1 << earlier
            for rest in range(that):
                each = values[np.uint64(rest | this)] + values[np.uint64(rest | that)]
                values[np.uint64(rest | this | that)] = each - values[rest] + together
    for kept in range((1 << size) - 1):
        mix = count_bits(kept & vowels) * RACK_SIZE + count_bits(kept & others)
        values[kept] += worths[np.uint64(NO_LETTERS + mix)]
