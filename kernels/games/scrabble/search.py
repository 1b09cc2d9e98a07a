"""A search for every legal play, or for the best by a strategy's measure.

A *span* is a stretch of a line that a word could fill, and a *choice* is some of the rack's tiles.
The word map gives the words for a span's tiles plus a choice that fits its free squares. For the
best play, spans are tried from the highest upper bound down, and most are never looked up.

A play's value is `per_point * score + per_letter * its word's length + the choice's bonus`. Ties go
to the top-most first tile, then the left-most.
"""

import numpy as np

from ...game import Array
from ...jit.compiling import in_place_kernel
from .board import Boards
from .choices import CHOICES, SUBSETS, list_choices
from .plays import QUEUE, fill_blanks, sift_spans, try_words
from .spans import FREE_SQUARES, SPANS, list_free_squares, list_spans
from .tiles import EMPTY
from .word_map import WordMap

WORST = -(1 << 40)
BEST = np.dtype([("value", np.int64), ("move", np.int64), ("slots", np.int64)], align=True)


class Search:
    """A measure, and room to work in. With `room`, it lists that many plays and counts the rest."""

    def __init__(
        self, words: WordMap, points: Array, per_point: int = 1, per_letter: int = 0, room: int = 0
    ) -> None:
        self._words, self._points = words, points
        choices, free, spans, self._queue = (
            np.empty(1, kind) for kind in (CHOICES, FREE_SQUARES, SPANS, QUEUE)
        )
        choices["per_point"], choices["per_letter"] = per_point, per_letter
        self._queue["found"] = 0
        self._records = choices, free, spans, self._queue
        self.plays = np.empty((room, 2), np.int64)  # [move, score]

    @property
    def found(self) -> int:
        return int(self._queue["found"][0])

    def improve(
        self, best: Array, boards: Boards, racks: Array, over: Array, bonuses: Array | None = None
    ) -> None:
        """Puts each lane's best play in `best`, if it beats the move that is there.

        `racks` come from `in_order`. `bonuses` is (lanes, SUBSETS), by the set of slots played.
        """
        if bonuses is None:
            bonuses = np.zeros((len(best), SUBSETS), np.int32)
        lanes = best, boards, racks, over, bonuses
        _search(self._words, self._points, *lanes, *self._records, self.plays)


def passes(lanes: int) -> Array:
    """Moves that any play beats."""
    best = np.zeros(lanes, BEST)
    best["value"] = WORST
    return best


def in_order(racks: Array) -> Array:
    """Each rack sorted, with its empty slots last."""
    return np.sort(racks.astype(np.uint8)).view(np.int8)


@in_place_kernel
def _search(
    words: WordMap,
    points: Array,
    best: Array,
    boards: Boards,
    racks: Array,
    over: Array,
    bonuses: Array,
    for_choices: Array,
    for_squares: Array,
    for_spans: Array,
    for_queue: Array,
    plays: Array,
) -> None:
    choices, free, spans, queue = for_choices[0], for_squares[0], for_spans[0], for_queue[0]
    for i in range(len(best)):
        if over[i] or racks[i, 0] == EMPTY:
            continue
        goal = best[i]
        list_choices(words, points, racks[i], bonuses[i], choices)
        list_free_squares(words.letter_keys, points, boards, i, free)
        list_spans(choices, free, goal.value, spans)
        while True:
            pairs = sift_spans(words, choices, free, spans, goal.value, queue)
            if not pairs:
                break
            count = fill_blanks(words, choices, queue, pairs)
            try_words(words, points, choices, free, spans, queue, count, goal, plays)
