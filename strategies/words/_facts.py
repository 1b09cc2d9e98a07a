"""What `candidates` knows of each word in a batch, and which words need weighing again."""

from typing import Any

import numpy as np

from ...kernels.game import Array
from ...kernels.games.words.batch import FlatView
from ...kernels.games.words.letters import copies, signed
from ...kernels.jit.bits import count_bits, lowest_bit
from ...kernels.jit.compiling import in_place_kernel, inlined
from ._possible_words import fits_finished

SURE = 1 << 55  # as a share. Different fractions of a list's words get different whole numbers
_STALE = -1  # as a count of misses

# For each word in play: what had been seen when it was last weighed, and what came of that.
FACTS = np.dtype(
    [
        ("hidden", np.uint64),
        ("share", np.int64),  # of the possible words, for which the best guess is right; else -1
        ("possible", np.int32),
        ("sole", np.uint32),  # the word, if there is one only
        ("misses", np.int16),
        ("cell", np.int16),  # the best guess
        ("surplus", np.int8),  # positions that the deal hid beyond need, until a letter explains it
        ("listed", np.bool_),  # whether its short list holds the possible words
        ("has_twin", np.bool_),  # whether a finished word has ever fitted it
    ],
    align=True,
)
# The queues: of lanes, of words that have changed or been finished, and of the changed by need.
LIVE_LANES, _CHANGED, _FINISHED, ASKED, UNKNOWN, QUEUES = range(6)


@in_place_kernel
def start_facts(hidden: Array, lengths: Array, to_hide: Array, facts: Array) -> None:
    for word in range(len(facts)):
        known = facts[word]
        known.hidden = hidden[word]
        known.surplus = count_bits(hidden[word]) - to_hide[lengths[word]]
        known.share = known.possible = known.listed = known.has_twin = 0
        known.misses = _STALE


@in_place_kernel
def sort_changed(
    seen: FlatView, facts: Array, over: Array, in_memo: Array, queues: Array, ends: Array
) -> None:
    """To join a queue without a branch, a word is written at its end, which moves on if need be."""
    count, longest = seen.per_lane, seen.longest
    changed, finished = queues[_CHANGED], queues[_FINISHED]
    live = changes = finishes = np.uint64(0)
    for i in range(len(over)):
        queues[LIVE_LANES, live] = i
        live += np.uint64(over[i] == 0)
    lanes, ends[LIVE_LANES] = queues[LIVE_LANES, :live], live
    # A word that has just been finished is no longer possible for the others.
    for i in lanes:
        for number in range(count):
            word = np.uint64(i * count + number)
            finished[finishes] = word
            finishes += np.uint64((seen.hidden[word] == 0) & (facts[word].share >= 0))
    for k in range(signed(finishes)):
        done = finished[k]
        facts[done].share, start = -1, done // np.uint32(count) * count
        for other in range(start, start + count):
            is_like = (seen.lengths[other] == seen.lengths[done]) & (seen.hidden[other] != 0)
            if is_like and fits_finished(seen.shown, longest, other, done):
                facts[other].has_twin, facts[other].misses = True, _STALE
    for i in lanes:
        reached = True  # ties go to the first word, so those after a sure guess can wait
        for number in range(count):
            word = np.uint64(i * count + number)
            known, hidden = facts[word], seen.hidden[word]
            is_stale = (known.hidden != hidden) | (known.misses != seen.misses[word])
            reached &= (hidden == 0) | (known.possible != 1)
            changed[changes] = word
            changes += np.uint64(is_stale & reached & (hidden != 0))
    # A letter with more copies than the surplus explains it. Then more patterns are alike.
    asked = unknown = np.uint64(0)
    for k in range(signed(changes)):
        word = np.uint64(changed[k])
        known, start = facts[word], signed(word) * longest
        fresh = known.hidden & ~seen.hidden[word]
        while (known.surplus > 0) & (count_bits(fresh) > known.surplus):
            letter = seen.shown[start + lowest_bit(fresh)]
            positions = copies(seen.shown, start, longest, letter)
            known.surplus *= count_bits(positions) <= known.surplus
            fresh &= ~positions
        may_ask = in_memo[seen.lengths[word]] & (not known.has_twin) & (not known.listed)
        queues[ASKED, asked] = queues[UNKNOWN, unknown] = word
        asked, unknown = asked + np.uint64(may_ask), unknown + np.uint64(not may_ask)
    ends[ASKED], ends[UNKNOWN] = asked, unknown


@inlined
def note(
    known: Any, hidden: np.uint64, misses: int, possible: int, hits: int, cell: int, sole: int
) -> None:
    known.hidden, known.misses, known.possible, known.cell = hidden, misses, possible, cell
    known.share, known.sole = min(hits / max(possible, 1), 1.0) * SURE, sole
