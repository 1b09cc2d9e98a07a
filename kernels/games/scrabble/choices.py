"""The different choices of tiles from a rack. See `search.py`."""

from typing import Any

import numpy as np

from ...game import Array
from ...jit.compiling import routine
from .board import ANY_LETTER
from .tiles import BLANK, EMPTY, RACK_SIZE
from .word_map import WordMap, may_spell

SUBSETS = 1 << RACK_SIZE  # sets of a rack's slots
MOST_CHOICES = 35  # of one size
ROW = 64  # choice n of those with k tiles is number `k * ROW + n`, and the empty one is number 0
LEAST = -(1 << 30)  # below any play's value, and fit for 32 bits
NEVER = LEAST - (1 << 28)  # stays below that when a score is added

_SIZES = RACK_SIZE + 1
_ALL = _SIZES * ROW

CHOICES = np.dtype(
    [
        ("per_point", np.int32),
        ("per_letter", np.int32),
        ("size", np.int64),  # of the rack
        ("counts", np.int64, _SIZES),  # by size
        ("made", np.uint16, SUBSETS),  # their numbers, listed
        # By slot: the letters that its tile can be, and its points.
        ("slot_letters", np.uint32, RACK_SIZE),
        ("slot_points", np.uint16, RACK_SIZE),
        # By twice the size, plus 1 for a span that has tiles: the most that a choice is worth.
        ("most_value", np.int32, 2 * _SIZES),
        ("most_points", np.uint16, 2 * _SIZES),
        # By choice.
        ("key", np.uint64, _ALL),
        ("slots", np.uint8, _ALL),
        ("blanks", np.uint8, _ALL),
        ("letters", np.uint32, _ALL),
        ("points", np.uint16, _ALL),
        ("top", np.uint16, _ALL),  # the points of its best tile
        ("second", np.uint16, _ALL),
        ("spells", np.uint16, _ALL),  # whether it may be a word by itself
        ("bonus", np.int32, _ALL),
    ],
    align=True,
)


@routine
def list_choices(words: WordMap, points: Array, rack: Array, bonuses: Array, choices: Any) -> None:
    """Each choice is an earlier one and a tile. Unsigned indexes spare a test for negative ones."""
    keys, slots, blanks, letters = choices.key, choices.slots, choices.blanks, choices.letters
    totals, tops, seconds = choices.points, choices.top, choices.second
    counts, made, count = choices.counts, choices.made, 1
    most_value, most_points = choices.most_value, choices.most_points
    made[0] = keys[0] = slots[0] = blanks[0] = letters[0] = totals[0] = tops[0] = seconds[0] = 0
    for laid in range(_SIZES):
        counts[laid] = 0
    first = 0
    for slot in range(RACK_SIZE):
        tile = rack[slot]
        if tile == EMPTY:
            choices.slot_letters[slot] = 0
            continue
        key, worth = words.letter_keys[tile], points[tile]
        can_be = ANY_LETTER if tile == BLANK else 1 << tile
        choices.slot_letters[slot], choices.slot_points[slot] = can_be, worth
        choices.size = slot + 1
        # A tile that repeats the one before joins only the choices that that one made.
        first, last = first if slot and tile == rack[slot - 1] else 0, count
        for earlier in range(first, last):
            old = made[np.uint64(earlier)]
            size = np.uint64(np.int64(old) // ROW + 1)
            new = made[np.uint64(count)] = np.uint64(np.int64(size) * ROW + counts[size])
            counts[size] += 1
            count += 1
            keys[new], slots[new] = keys[old] + key, slots[old] | 1 << slot
            blanks[new], letters[new] = blanks[old] + (tile == BLANK), letters[old] | can_be
            totals[new], tops[new] = totals[old] + worth, max(tops[old], worth)
            seconds[new] = max(seconds[old], min(tops[old], worth))
        first = last
    for laid in range(1, _SIZES):
        value_alone, points_alone, value_through, points_through = NEVER, 0, NEVER, 0
        for number in range(laid * ROW, laid * ROW + counts[laid]):
            new = np.uint64(number)
            bonus = choices.bonus[new] = bonuses[slots[new]]
            spells = choices.spells[new] = may_spell(words, keys[new], blanks[new])
            value = choices.per_point * totals[new] + bonus
            value_through = max(value_through, value)
            points_through = max(points_through, totals[new])
            value_alone = max(value_alone, NEVER + spells * (value - NEVER))
            points_alone = max(points_alone, spells * totals[new])
        most_value[2 * laid], most_points[2 * laid] = value_alone, points_alone
        most_value[2 * laid + 1], most_points[2 * laid + 1] = value_through, points_through
