"""Scrabble's tiles, and the one bag and rack that the game and the dealer share.

A tile is 0 for a blank, or 1 to 26 for a letter. A rack is `RACK_SIZE` slots, each a tile or
`EMPTY`. A bag is a sequence whose first `left` items are in it, in random order, the last on top.
The functions are plain Python: the dealer calls them on lists, and the game compiles them.
"""

from typing import Any, NamedTuple

BLANK, EMPTY = 0, -1
RACK_SIZE = 7
SYMBOLS = "?ABCDEFGHIJKLMNOPQRSTUVWXYZ"  # by tile


class TileSet(NamedTuple):
    counts: tuple[int, ...]  # by tile
    points: tuple[int, ...]

    @property
    def tiles(self) -> list[int]:
        return [tile for tile, count in enumerate(self.counts) for _ in range(count)]


def _tile_set(by_points: dict[int, str]) -> TileSet:
    groups = {
        g[0]: (int(g[1:] or 1), points) for points, text in by_points.items() for g in text.split()
    }
    return TileSet(*zip(*(groups[symbol] for symbol in SYMBOLS), strict=True))


TILE_SETS = {
    "english": _tile_set(
        {
            0: "?2",
            1: "E12 A9 I9 O8 N6 R6 T6 L4 S4 U4",
            2: "D4 G3",
            3: "B2 C2 M2 P2",
            4: "F2 H2 V2 W2 Y2",
            5: "K",
            8: "J X",
            10: "Q Z",
        }
    ),
    "french": _tile_set(
        {
            0: "?2",
            1: "E15 A9 I8 N6 O6 R6 S6 T6 U6 L5",
            2: "D3 M3 G2",
            3: "B2 C2 P2",
            4: "F2 H2 V2",
            8: "J Q",
            10: "K W X Y Z",
        }
    ),
}


def put_in_bag(bag: Any, left: int, tile: int, place: int) -> int:
    """Gives the new `left`. With `place` uniform from 0 to `left`, the bag stays shuffled."""
    bag[left] = bag[place]
    bag[place] = tile
    return left + 1


def refill(rack: Any, bag: Any, left: int) -> int:
    """Fills the rack's empty slots for as long as the bag lasts. Gives the new `left`."""
    for slot in range(RACK_SIZE):
        if rack[slot] == EMPTY and left > 0:
            left -= 1
            rack[slot] = bag[left]
    return left


def take_from_rack(rack: Any, tile: int) -> bool:
    """Empties the first slot that holds the tile, if one does."""
    for slot in range(RACK_SIZE):
        if rack[slot] == tile:
            rack[slot] = EMPTY
            return True
    return False


def rack_points(rack: Any, points: Any) -> int:
    total = 0
    for slot in range(RACK_SIZE):
        if rack[slot] != EMPTY:
            total += points[rack[slot]]
    return total
