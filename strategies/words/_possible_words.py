"""Narrowing a list of possible words by what has been seen, and the best guess over it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.game import Array
from ...kernels.games.words.batch import HIDDEN, POSITION_SHIFT, WORD_SHIFT, WordsView, guess
from ...kernels.games.words.letters import copies, only, signed, without_lowest
from ...kernels.jit.bits import count_bits, lowest_bit
from ...kernels.jit.compiling import inlined
from ...kernels.word_lists.word_list import MOST_LETTERS

CELLS = 1 << WORD_SHIFT  # a cell is a guess without its word: position << 6 | letter


class Room(NamedTuple):
    """Scratch arrays."""

    found: NDArray[np.uint32]  # the possible words
    blocks: NDArray[np.uint64]
    filled: NDArray[np.uint32]
    hits: NDArray[np.int32]  # by cell; left as zeros
    hidden: NDArray[np.uint64]  # the hidden positions, listed


@inlined
def is_twin(view: WordsView, i: int, word: int, other: int) -> bool:
    """Whether `other` is finished, and has the length and the shown letters of `word`."""
    if (view.hidden[i, other] != 0) | (view.lengths[i, other] != view.lengths[i, word]):
        return False
    same = True
    for position in range(view.shown.shape[2]):
        letter = view.shown[i, word, position]
        same &= (letter == HIDDEN) | (letter == view.shown[i, other, position])
    return same


@inlined
def keep_shown(
    view: WordsView, i: int, word: int, letters: np.uint64, text: Array, found: Array, count: int
) -> int:
    """A letter shows with all its copies, so a word must have it there and nowhere else."""
    _, words, longest = view.shown.shape
    length = signed(view.lengths[i, word])
    while letters:
        letter, letters = lowest_bit(letters), without_lowest(letters)
        positions = copies(view.shown, (i * words + word) * longest, length, letter)
        kept = np.uint64(0)
        for k in range(count):
            number = found[k]
            found[kept] = number
            kept += np.uint64(copies(text, number * length, length, letter) == positions)
        count = signed(kept)
    return count


@inlined
def drop_missed(view: WordsView, i: int, word: int, text: Array, found: Array, count: int) -> int:
    length, hidden = signed(view.lengths[i, word]), view.hidden[i, word]
    while hidden:
        position, hidden = lowest_bit(hidden), without_lowest(hidden)
        wrong = view.wrong[i, word, position]
        if wrong:
            kept = 0
            for k in range(count):
                number = found[k]
                found[kept] = number
                kept += wrong & only(text[number * length + position]) == 0
            count = kept
    return count


@inlined
def keep_overshooting(
    text: Array, length: int, at_start: np.uint64, surplus: int, room: Room, count: int
) -> int:
    """Hiding stops once it has enough, so a surplus needs a letter with more copies than that."""
    kept = 0
    for k in range(count):
        number, most, positions = room.found[k], 0, at_start
        while positions:
            letter = text[np.uint64(number * length + lowest_bit(positions))]
            most = max(most, count_bits(copies(text, number * length, length, letter)))
            positions = without_lowest(positions)
        room.found[kept] = number
        kept += most > surplus
    return kept


@inlined
def drop_twins(view: WordsView, i: int, word: int, text: Array, found: Array, count: int) -> int:
    """The words of a game are all different."""
    length = signed(view.lengths[i, word])
    for other in range(view.hidden.shape[1]):
        if is_twin(view, i, word, other):
            kept = 0
            for k in range(count):
                number, differs = found[k], False
                for position in range(length):
                    differs |= text[number * length + position] != view.shown[i, other, position]
                found[kept] = number
                kept += differs
            count = kept
    return count


@inlined
def best_cell(
    text: Array, length: int, hidden: np.uint64, room: Room, count: int
) -> tuple[int, int]:
    """The most hits, and the first cell that has them. With no word, any hidden position's."""
    if count == 1:
        position = lowest_bit(hidden)
        return 1, guess(0, position, text[room.found[0] * length + position])
    last = CELLS - 1
    best = last - guess(0, lowest_bit(hidden), 0)  # hits << 12 | last - cell
    places, stride = count_bits(hidden), np.uint64(length)
    for place in range(places):
        room.hidden[place], hidden = lowest_bit(hidden), without_lowest(hidden)
    for k in range(count):
        start = room.found[k] * stride
        for place in range(places):
            position = room.hidden[place]
            cell = position << np.uint64(POSITION_SHIFT) | np.uint64(text[start + position])
            room.hits[cell] += 1
            best = max(best, signed(room.hits[cell]) << WORD_SHIFT | last - signed(cell))
    for place in range(places):
        start = room.hidden[place] << np.uint64(POSITION_SHIFT)
        for letter in range(np.uint64(MOST_LETTERS)):
            room.hits[start + letter] = 0
    return best >> WORD_SHIFT, last - best % CELLS
