"""The letter that wins the most words in the end, found by looking ahead."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...kernels.errors import unknown
from ...kernels.games.hangman.game import Hangman
from ...kernels.games.hangman.word_masks import letter_sets
from ...kernels.jit.cache import Tables, cached_tables
from ...kernels.parameters import declared_parameters, parameter
from ...kernels.word_lists.word_list import MOST_LETTERS, WordList
from ..player import Policy
from ..strategy import Strategy
from ._decision_tree import Level, grow_tree, walk
from ._fewest_losses import (
    CONTROL,
    GROUP,
    STATE,
    TALLY_ROWS,
    WORD,
    Search,
    bound_losses,
    recall_letters,
)
from .candidates import _choose as commonest_letters

_WORK_AN_EFFORT = 40_000_000
_WIDTHS = 1, 2, 3, 4, 6, 9  # a width of 1 plays as `candidates` does
_FIRST_CEILING = 16
_WORK_A_STATE = 128  # sizes the table of states
_MOST_SLOTS = 1 << 26


class Planner(Strategy[Hangman]):
    """Looks ahead, to win the most known words with the lives it has."""

    effort: int = parameter(
        default=10, help="how much to search; the time grows in step with it", low=0, high=300
    )

    deterministic: ClassVar = True

    def policy(self, game: Hangman) -> Policy:
        return walk(self._tree(game))

    def upper_bounds(self, game: Hangman) -> dict[int, int]:
        """For each word length, a count of known words won that no strategy can exceed."""
        most_wins = self._tree(game)["most_wins"].tolist()
        return {length: wins for length, wins in enumerate(most_wins) if wins}

    def _tree(self, game: Hangman) -> Tables:
        known, work = game.known_words, self.effort * _WORK_AN_EFFORT
        key = known.digest, game.lives, work
        return cached_tables(__name__, key, lambda: plan(known, game.lives, work))


def hangman_bounds(effort: int = 10, **settings: Any) -> dict[int, int]:
    """For each word length, a number of the known words that no strategy can win more than.

    The settings are those of `hangman`, and more effort gives closer bounds.
    """
    if misspelt := settings.keys() - (known := declared_parameters(Hangman).keys()):
        raise unknown("hangman parameter", min(misspelt), known)
    return Planner(effort=effort).upper_bounds(Hangman(**settings))


@dataclass
class _Length:
    """The known words of one length: a game of its own, since the player sees the length."""

    length: int
    first: int
    size: int
    key: int
    low: int  # proven losses
    high: int  # losses of the best play found
    ceiling: int = _FIRST_CEILING


def plan(known: WordList, lives: int, work: int) -> Tables:
    """A decision tree, with `most_wins`: for each word length, a count that no player can beat."""
    keys = np.random.PCG64(0).random_raw(len(known)).view(np.int64)
    search, lengths = _prepare(known, keys, work)
    work -= _improve(search, lengths, lives, work // 2)
    _prove(search, lengths, lives, work)

    def choose(level: Level) -> NDArray[np.int8]:
        letters, firsts = commonest_letters(level), level.bounds[:-1]
        found = letters.copy()
        set_keys = np.add.reduceat(keys[level.words], firsts)
        recall_letters(search.states, set_keys, lives - level.misses, found)
        hidden = np.bitwise_or.reduceat(level.hidden, firsts)
        # Even if two states were to share a key, the guess is legal and the tree ends.
        return np.where(hidden >> found.astype(hidden.dtype) & 1, found, letters)

    most_wins = np.zeros(known.longest + 1, np.int64)
    for part in lengths:
        most_wins[part.length] = part.size - part.low
    return {**grow_tree(known, choose), "most_wins": most_wins}


def _prepare(known: WordList, keys: NDArray[np.int64], work: int) -> tuple[Search, list[_Length]]:
    order = np.argsort(known.lengths, kind="stable")
    words = np.empty(len(known), WORD)
    words["key"], words["start"] = keys[order], known.starts[order]
    words["letters"] = letter_sets(known)[order]
    lengths, first = [], 0
    for length, size in enumerate(np.bincount(known.lengths).tolist()):
        if size:
            key = int(words["key"][first : first + size].sum())
            lengths.append(_Length(length, first, size, key, low=0, high=size))
        first += size
    lengths.sort(key=lambda part: part.size)
    largest = lengths[-1].size
    states = min(
        work // _WORK_A_STATE, len(known) << min(largest, 32)
    )  # few words have few subsets
    slots = min(1 << max(states.bit_length(), 10), _MOST_SLOTS)
    control = np.zeros(1, CONTROL)
    control["room"] = slots * 7 // 8
    search = Search(
        known.text,
        words,
        spare=np.empty(largest, WORD),
        group_of=np.empty(largest, np.int32),
        groups=np.empty(largest + 2 * TALLY_ROWS, GROUP),
        tallies=np.empty((TALLY_ROWS, MOST_LETTERS), np.int64),
        states=np.zeros(slots, STATE),
        control=control,
    )
    return search, lengths


def _improve(search: Search, lengths: list[_Length], lives: int, work: int) -> int:
    """Searches the few commonest letters in each state, then more. Gives the work spent."""
    left = work
    for width in _WIDTHS:
        for part in lengths:
            if part.high and left > 0:
                left -= _search(search, part, lives, left, width, part.size)[1]
    return work - left


def _prove(search: Search, lengths: list[_Length], lives: int, work: int) -> None:
    """Solves ever larger sets exactly, always in the length on which least has been spent."""
    spent = {part.length: 0 for part in lengths}
    while work > 0 and search.control["room"][0]:
        unproven = [part for part in lengths if part.low < part.high]
        if not unproven:
            break
        part = min(unproven, key=lambda part: spent[part.length])
        share = min(work, max(spent[part.length] // 2, 1 << 20))
        low, used = _search(search, part, lives, share, MOST_LETTERS, part.ceiling)
        part.low = max(part.low, low)
        if used < share:
            part.ceiling = min(2 * part.ceiling, part.size)
        spent[part.length] += used
        work -= used


def _search(
    search: Search, part: _Length, lives: int, work: int, width: int, ceiling: int
) -> tuple[int, int]:
    """Updates `high`. Gives the least losses within that width, and the work spent."""
    control = search.control[0]
    control["work"], control["width"] = work, width
    control["ceiling"], control["length"] = ceiling, part.length
    low, part.high = bound_losses(search, part.first, part.size, part.key, lives)
    return low, work - int(control["work"])
