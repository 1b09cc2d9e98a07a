"""The book for connect four on 7 x 6, from the `bitbully-databases` package.

It scores positions of twelve stones, each or its mirror image. The file is a sorted list of
five-byte records: a big-endian signed code for the position, then a signed byte that is 0 for a
draw, else 100 less the moves left to play, negative if the first player loses.
"""

import numpy as np

from ..errors import InputError
from ..game import Array
from ..games.boards.board import Board
from ..jit.bits import as_int
from ..jit.compiling import routine
from ..jit.tracing import Bits

BOOK_BOARD = Board(columns=7, rows=6, in_a_row=4, gravity=True)
BOOK_STONES = 12
NOT_IN_BOOK = 100
_RECORD = 5  # bytes
_RECORDS = 4_200_899

NO_BOOK = np.zeros(0, np.uint8)
NO_BOOK.flags.writeable = False  # as the mapped file is, so that one kernel serves both


def open_book() -> Array:
    """The file's bytes, mapped from disk, so that all workers share one copy."""
    try:
        from bitbully_databases import BitBullyDatabases  # type: ignore[import-untyped]

        path = BitBullyDatabases.get_database_path("12-ply-dist")
        return np.asarray(np.memmap(path, np.uint8, "r", shape=_RECORD * _RECORDS))
    except (ImportError, OSError, ValueError):
        raise InputError(
            "The opening book is missing or damaged: "
            "run `pip install --force-reinstall bitbully-databases`."
        ) from None


@routine
def book_score(book: Array, first: Bits, occupied: Bits) -> int:
    """The score of twelve stones, for the first player, whose move it is."""
    for flip in range(2):
        code = 0  # each column from the bottom: 10 or 11 for a player's stone, then 0
        for column in range(7):
            bit = 7 * (6 - column if flip else column)
            while (as_int(occupied) >> bit) & 1:
                code = 4 * code + 3 - ((as_int(first) >> bit) & 1)
                bit += 1
            code *= 2
        wanted = (2 * code) ^ (1 << 31)  # with the sign bit flipped, codes sort as unsigned
        low, high = 0, len(book) // _RECORD
        while low < high:
            middle = (low + high) >> 1
            at, found = _RECORD * middle, 0
            for i in range(4):
                found = 256 * found + int(np.int64(book[at + i]))
            found ^= 1 << 31
            if found == wanted:
                value = np.int64(np.int8(book[at + 4]))
                score = 22 - (BOOK_STONES + 100 - abs(value) + 1) // 2
                return int(np.sign(value) * score)
            low, high = (middle + 1, high) if found < wanted else (low, middle)
    return NOT_IN_BOOK
