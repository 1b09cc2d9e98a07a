"""The stored form of a table: a line with the version, then JSON that is packed past reading."""

import base64
import json
import re
import zlib
from pathlib import Path

from ...kernels.errors import InputError
from ...kernels.games.scrabble.tiles import SYMBOLS
from .table import Move, Table, parse_move

VERSION = 1  # also covers the shuffle and the order of draws, as tiles are not stored


def encode(table: Table) -> bytes:
    record = {
        "players": table.players,
        "tiles": table.tiles,
        "key": table.key.hex(),
        "moves": [[turn.move.seat, turn.move.kind, _typed(turn.move)] for turn in table.turns],
    }
    packed = base64.encodebytes(zlib.compress(json.dumps(record).encode()))
    return b"playout table %d\n" % VERSION + packed


def _typed(move: Move) -> str:
    if move.kind == "play":
        return "".join(SYMBOLS[tile] for tile in move.items)
    return ",".join(str(slot + 1) for slot in move.items)


def read_table(path: Path) -> Table:
    damaged = InputError(f"{path} is damaged: put back a copy of it, or deal in a new folder.")
    heading, _, packed = path.read_bytes().partition(b"\n")
    if not (found := re.fullmatch(rb"playout table (\d{1,9})\r?", heading)):
        raise damaged
    if (version := int(found[1])) != VERSION:
        raise InputError(
            f"{path} has format {version}, and this Playout reads {VERSION}: "
            "use the Playout that dealt it."
        )
    try:
        record = json.loads(zlib.decompress(base64.decodebytes(packed)))
        table = Table(tuple(record["players"]), record["tiles"], bytes.fromhex(record["key"]))
        for seat, kind, typed in record["moves"]:
            if seat not in range(len(table.players)) or kind not in ("play", "trade"):
                raise damaged
            table.make(parse_move(seat, kind, typed))
    except (ValueError, LookupError, TypeError, AttributeError, zlib.error):
        raise damaged from None
    return table
