"""What each guess is worth in one position, by the planner's search."""

from collections.abc import Sequence

import numpy as np

from ...kernels.game import Array
from ...kernels.word_lists.word_list import MOST_LETTERS, WordList
from .planner import _WIDTHS, _Length, _prepare, _search

_WORK = 60_000_000  # counted, so the answer is the same on every machine


def wins_by_letter(words: WordList, letters: Sequence[int], lives: int) -> tuple[list[int], bool]:
    """How many of the words each guess wins with the best play found, and whether that is proven.

    The words have one length, and each letter is in some of them. Earlier letters get more of the
    search when there is not enough for all.
    """
    if len(words) <= lives:
        return [len(words)] * len(letters), True
    work = _WORK + 2000 * len(
        words
    )  # enough for every letter to be followed up as `candidates` would
    keys = np.random.PCG64(0).random_raw(len(words)).view(np.int64)
    search, _ = _prepare(words, keys, work)
    listed, grid = search.words.copy(), words.letters.reshape(len(words), -1)
    splits = [_split(grid == letter, keys, lives) for letter in letters]
    for width in *_WIDTHS, MOST_LETTERS:
        for order, parts in splits:
            search.words[:] = listed[order]
            for part, left in parts:
                if part.low < part.high and work > 0:
                    low, used = _search(search, part, left, work, width, part.size)
                    work -= used
                    if width == MOST_LETTERS:
                        part.low = low
    wins = [len(words) - sum(part.high for part, _ in parts) for _, parts in splits]
    return wins, all(part.low >= part.high for _, parts in splits for part, _ in parts)


def _split(shows: Array, keys: Array, lives: int) -> tuple[Array, list[tuple[_Length, int]]]:
    """The words' order by a guess's answer, and each group that may lose some, with its lives."""
    length = shows.shape[1]
    answers = shows @ (np.uint64(1) << np.arange(length, dtype=np.uint64))
    order, parts = np.argsort(answers, kind="stable"), []
    groups = np.unique(answers[order], return_index=True, return_counts=True)
    for answer, first, size in zip(*(each.tolist() for each in groups), strict=True):
        if size > (left := lives - (not answer)):
            key = int(keys[order[first : first + size]].sum())
            parts.append((_Length(length, first, size, key, 0 if left else size, size), left))
    return order, parts
