"""A search for every legal play, or the best by a strategy's measure: `list_choices`, and then
`plays.find_plays`.

A *span* is a stretch of a line that a word could fill, and a *choice* is some of the rack's tiles.
The word map gives the words for a span's tiles plus a choice that fits its free squares. For the
best play, spans are tried from the highest upper bound down, and most are never looked up.

A play's value is `per_point * score + per_letter * its word's length + the choice's bonus`. Ties go
to the top-most first tile, then the left-most.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...game import Array
from ...jit.compiling import routine
from .board import ANY_LETTER
from .moves import SIZE
from .tiles import BLANK, EMPTY, RACK_SIZE
from .word_map import WordMap, may_spell

WORST = -(1 << 40)
_MOST_SPANS = 2 * SIZE * SIZE * RACK_SIZE
_MOST_CHOICES = 35  # of one size
BANDS = 64  # of upper bounds, which is sorting enough


def _record(*names: str) -> np.dtype[np.void]:
    return np.dtype([("key", np.uint64), *((name, np.int64) for name in names)], align=True)


# `slots` is a set of places in the sorted rack. `top` and `second` are its two best tiles' points.
_CHOICE = _record("slots", "letters", "blanks", "points", "top", "second", "bonus", "spells")
# A play scores `fixed + factor * its tiles' points`, and more for each tile on a premium or in a
# crossing word: at most `extra` times its top tile, and `other_extra` times its second.
_SPAN = _record(
    *("way", "start", "length", "laid", "fixed", "factor", "extra", "other_extra"),
    *("through", "needs", "bound", "next"),
)
_GOAL = _record("per_point", "per_letter", "lists", "found", "value", "move", "slots")


class Search(NamedTuple):
    """A search's settings, room and result."""

    goal: NDArray[np.void]  # (1,): `found` plays, or the best one's `value`, `move` and `slots`
    rack: NDArray[np.int64]  # sorted
    choices: NDArray[np.void]  # (size, _MOST_CHOICES)
    counts: NDArray[np.int64]  # of choices, by size
    ceilings: NDArray[np.int64]  # (with tiles on the board or not, size, [value, points])
    spans: NDArray[np.void]
    bands: NDArray[np.int64]  # the first span in each
    laid: NDArray[np.int64]  # (RACK_SIZE, [letter, its weight])
    plays: NDArray[np.int64]  # (room, [move, score]), when it lists them


def new_search(per_point: int = 1, per_letter: int = 0, room: int = 0) -> Search:
    """With `room`, it lists that many plays, and counts the rest."""
    goal = np.zeros(1, _GOAL)
    goal["per_point"], goal["per_letter"], goal["lists"] = per_point, per_letter, room > 0
    sizes = RACK_SIZE + 1
    return Search(
        goal,
        np.zeros(RACK_SIZE, np.int64),
        np.zeros((sizes, _MOST_CHOICES), _CHOICE),
        np.zeros(sizes, np.int64),
        np.zeros((2, sizes, 2), np.int64),
        np.zeros(_MOST_SPANS, _SPAN),
        np.zeros(BANDS, np.int64),
        np.zeros((RACK_SIZE, 2), np.int64),
        np.zeros((room, 2), np.int64),
    )


@routine
def list_choices(words: WordMap, points: Array, rack: Array, search: Search) -> int:
    """The first step: each different choice of tiles, with no bonus. Gives the rack's size."""
    size, ordered = 0, search.rack
    for tile in rack:
        if tile != EMPTY:
            place = size
            while place and ordered[place - 1] > tile:
                ordered[place], place = ordered[place - 1], place - 1
            ordered[place], size = tile, size + 1
    twins = 0  # slots that repeat the one before, and are chosen only after it
    for slot in range(1, size):
        twins |= (ordered[slot] == ordered[slot - 1]) << slot
    for laid in range(RACK_SIZE + 1):
        search.counts[laid] = 0
    for slots in range(1, 1 << size):
        if slots & twins & ~(slots << 1):
            continue
        key, laid = np.uint64(0), 0
        letters = blanks = total = top = second = 0
        for slot in range(size):
            if slots >> slot & 1:
                tile = ordered[slot]
                key += words.letter_keys[tile]
                laid, blanks = laid + 1, blanks + (tile == BLANK)
                letters, total = letters | 1 << tile, total + points[tile]
                top, second = max(top, points[tile]), max(second, min(top, points[tile]))
        choice = search.choices[laid, search.counts[laid]]
        search.counts[laid] += 1
        choice["key"], choice["slots"], choice["blanks"], choice["bonus"] = key, slots, blanks, 0
        choice["letters"] = ANY_LETTER if blanks else letters
        choice["points"], choice["top"], choice["second"] = total, top, second
        choice["spells"] = may_spell(words, key, blanks)
    goal = search.goal[0]
    goal["found"], goal["value"], goal["move"], goal["slots"] = 0, WORST, 0, 0
    return size
