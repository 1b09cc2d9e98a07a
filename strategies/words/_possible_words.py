"""Narrowing a list of possible words by what has been seen, and the best guess over it.

The list is the first `count` of `found`, and `text` starts with word 0 of their length.
Unsigned indexes spare the test for negative ones.
"""

import numpy as np

from ...kernels.game import Array
from ...kernels.games.words.batch import HIDDEN, POSITION_SHIFT, WORD_SHIFT
from ...kernels.games.words.letters import copies, only, signed, without_lowest
from ...kernels.jit.bits import lowest_bit
from ...kernels.jit.compiling import inlined
from ...kernels.word_lists.word_list import MOST_LETTERS

CELLS = 1 << WORD_SHIFT  # a cell is a guess without its word: position << 6 | letter


@inlined
def fits_finished(shown: Array, longest: int, word: int, finished: int) -> bool:
    """Whether a word of the batch has the length and the shown letters of a finished one."""
    for position in range(longest):
        letter, other = shown[word * longest + position], shown[finished * longest + position]
        if letter != other and (letter != HIDDEN or other < 0):
            return False
    return True


@inlined
def keep_shown(
    shown: Array, start: int, length: int, fresh: np.uint64, text: Array, found: Array, count: int
) -> int:
    """A letter shows with all its copies, so a word must have it there and nowhere else."""
    while fresh:
        letter = shown[np.uint64(start + lowest_bit(fresh))]
        positions, kept = copies(shown, start, length, letter), np.uint64(0)
        for k in range(count):
            number = found[kept] = found[k]
            kept += np.uint64(copies(text, number * length, length, letter) == positions)
        count, fresh = signed(kept), fresh & ~positions
    return count


@inlined
def drop_missed(
    wrong: Array, start: int, length: int, hidden: np.uint64, text: Array, found: Array, count: int
) -> int:
    while hidden:
        position, hidden = lowest_bit(hidden), without_lowest(hidden)
        letters, kept = wrong[start + position], np.uint64(0)
        if letters:
            for k in range(count):
                number = found[kept] = found[k]
                kept += np.uint64(letters & only(text[np.uint64(number * length + position)]) == 0)
            count = signed(kept)
    return count


@inlined
def keep_overshooting(
    repeats: Array, length: int, hidden: np.uint64, surplus: int, found: Array, count: int
) -> int:
    """Hiding stops once it has enough, so a surplus needs a letter with more copies than that."""
    kept = np.uint64(0)
    for k in range(count):
        number = found[kept] = found[k]
        enough = hidden
        for too_few in range(1, surplus + 1):
            enough &= ~copies(repeats, number * length, length, too_few)
        kept += np.uint64(enough != 0)
    return signed(kept)


@inlined
def drop_word(shown: Array, start: int, length: int, text: Array, found: Array, count: int) -> int:
    kept = 0
    for k in range(count):
        number = found[kept] = found[k]
        for position in range(length):
            if text[number * length + position] != shown[start + position]:
                kept += 1
                break
    return kept


@inlined
def best_cell(
    text: Array, length: int, hidden: np.uint64, hits: Array, found: Array, count: int
) -> tuple[int, int]:
    """The most hits, and the first cell that has them. With no word, any hidden position's.

    `hits` is room to count by cell, and is left as zeros.
    """
    last, position = CELLS - 1, lowest_bit(hidden)
    if count == 1:
        return 1, position << POSITION_SHIFT | text[np.uint64(found[0] * length + position)]
    best = last - (position << POSITION_SHIFT)  # hits << 12 | last - cell
    while hidden and best >> WORD_SHIFT < count:  # no later position can beat a sure guess
        position, hidden = lowest_bit(hidden), without_lowest(hidden)
        row = position << POSITION_SHIFT
        for k in range(count):
            cell = row | text[np.uint64(found[k] * length + position)]
            so_far = hits[np.uint64(cell)] = hits[np.uint64(cell)] + 1
            best = max(best, so_far << WORD_SHIFT | last - cell)
        for letter in range(MOST_LETTERS):
            hits[np.uint64(row + letter)] = 0
    return best >> WORD_SHIFT, last - (best & last)
