"""The likeliest guess over all still-possible words."""

from typing import ClassVar, NamedTuple

import numpy as np

from ...kernels.chance import draw
from ...kernels.game import Array
from ...kernels.games.words.batch import PAST_END, REVEAL, WORD_SHIFT, WordsView, guess
from ...kernels.games.words.game import Words
from ...kernels.games.words.letters import only, signed, without_lowest
from ...kernels.jit.bits import count_bits, lowest_bit
from ...kernels.jit.compiling import in_place_kernel, inlined
from ...kernels.jit.intrinsics import prefetch
from ...kernels.parameters import parameter
from ...kernels.word_lists.entries import LONGEST_WORD
from ...kernels.word_lists.word_list import MOST_LETTERS
from ..player import Policy, Turn
from ..strategy import Strategy
from ._possible_words import (
    CELLS,
    Room,
    best_cell,
    drop_missed,
    drop_twins,
    is_twin,
    keep_overshooting,
    keep_shown,
)
from ._word_index import WordIndex, list_matches, word_index

_SHORT_LIST = 16  # longer lists are not kept: the index finds them again
_MEMO_SLOTS = 1 << 21  # of 16 bytes: the facts for a pattern, shared by all games
_LONGEST_IN_MEMO = 10  # letters of a pattern that fit in 64 bits
_LANES_AHEAD = 4
_COUNT_BITS = 20  # of a count of words, in the memo


class Candidates(Strategy[Words]):
    """Makes the guess that is right for the largest share of a word's still-possible words."""

    reveal_below: float = parameter(
        default=0.0, help="spend a reveal when the best guess is less likely", low=0, high=1
    )

    deterministic: ClassVar = True

    def policy(self, game: Words) -> Policy:
        index = word_index(game.known_words)
        most = max(int(index.sizes.max()), _SHORT_LIST)
        memo = np.zeros((_MEMO_SLOTS, 2), np.uint64)

        def play(turn: Turn[WordsView]) -> None:
            if "facts" not in turn.memory:
                shape = turn.view.hidden.shape
                turn.memory["facts"] = np.zeros(shape, _FACTS)
                turn.memory["lists"] = np.empty((*shape, _SHORT_LIST), np.uint32)
            room = Room(
                np.empty(most, np.uint32),
                np.empty(most // 64 + 1, np.uint64),
                np.empty(most // 64 + 1, np.uint32),
                np.zeros(CELLS, np.int32),
                np.empty(LONGEST_WORD, np.uint64),
            )
            notes = _Notes(index, game.to_hide, memo, turn.memory["facts"], turn.memory["lists"])
            _choose(self.reveal_below, turn.view, turn.over, turn.moves, notes, room)

        return play


# For each word in play: what had been seen when it was last weighed, and what came of that.
_FACTS = np.dtype(
    [
        ("hidden", np.uint64),  # 0 until it is first weighed
        ("letters_shown", np.uint64),
        ("misses", np.int16),
        ("twins", np.int16),
        ("cell", np.int16),  # the best guess
        ("hits", np.int32),  # possible words for which that is right
        ("possible", np.int32),
        ("listed", np.int8),  # whether its short list holds the possible words
    ],
    align=True,
)


class _Notes(NamedTuple):
    known: WordIndex
    to_hide: Array
    memo: Array
    facts: Array  # (lanes, words)
    lists: Array  # (lanes, words, _SHORT_LIST)


@in_place_kernel
def _choose(
    reveal_below: float, view: WordsView, over: Array, moves: Array, notes: _Notes, room: Room
) -> None:
    """Ties go to the first word, so those after a sure guess need not be weighed yet."""
    facts = notes.facts
    for i in range(len(moves)):
        if i + _LANES_AHEAD < len(moves) and not over[i + _LANES_AHEAD]:
            _look_ahead(view, i + _LANES_AHEAD, notes.to_hide, notes.memo, facts)
        moves[i] = REVEAL
        if over[i] or not view.attempts[i]:
            continue
        hits, possible, move, finished_lengths = -1, 1, 0, np.uint64(0)
        for word in range(view.hidden.shape[1]):
            finished = np.uint64(view.hidden[i, word] == 0)
            finished_lengths |= finished << np.uint64(view.lengths[i, word] - 1)
        for word in range(view.hidden.shape[1]):
            hidden, misses, known = view.hidden[i, word], view.misses[i, word], facts[i, word]
            if not hidden:
                continue
            twins = 0
            if finished_lengths & only(view.lengths[i, word] - 1):
                twins = _count_twins(view, i, word)
            is_stale = (known["hidden"] != hidden) | (known["misses"] != misses)
            if is_stale | (known["twins"] != twins):
                known["twins"] = twins
                _weigh(view, i, word, notes, room)
                known["hidden"], known["misses"] = hidden, misses
                known["letters_shown"] = view.letters_shown[i, word]
            if known["hits"] * possible > hits * max(known["possible"], 1):
                hits, possible = known["hits"], max(known["possible"], 1)
                move = guess(word, 0, 0) | known["cell"]
                if hits == possible:
                    break
        if not (view.reveals[i] and hits / possible < reveal_below):
            moves[i] = move


@inlined
def _look_ahead(view: WordsView, i: int, to_hide: Array, memo: Array, facts: Array) -> None:
    """The memo is too large for the processor's cache, so this asks early for a lane's slots."""
    changed, reached = np.uint64(0), True  # words after a sure guess will not be weighed
    for word in range(min(view.hidden.shape[1], 64)):
        known, hidden = facts[i, word], view.hidden[i, word]
        is_stale = (known["hidden"] != hidden) | (known["misses"] != view.misses[i, word])
        reached &= (hidden == 0) | (known["possible"] != 1)
        changed |= np.uint64(is_stale & reached & (hidden != 0)) << np.uint64(word)
    while changed:
        word, changed = lowest_bit(changed), without_lowest(changed)
        prefetch(memo, 2 * _slot(_pattern(view, i, word), _setup(view, i, word, to_hide)))


@inlined
def _setup(view: WordsView, i: int, word: int, to_hide: Array) -> int:
    """The positions hidden at the start if there were more than enough. Else they tell nothing."""
    at_start = view.hidden_at_start[i, word]
    return signed(at_start) * (count_bits(at_start) > to_hide[view.lengths[i, word]])


@inlined
def _slot(pattern: np.uint64, setup: int) -> int:
    return signed(draw(pattern, setup)) & _MEMO_SLOTS - 1


@inlined
def _count_twins(view: WordsView, i: int, word: int) -> int:
    twins = 0
    for other in range(view.hidden.shape[1]):
        twins += is_twin(view, i, word, other)
    return twins


@inlined
def _weigh(view: WordsView, i: int, word: int, notes: _Notes, room: Room) -> None:
    """Brings a word's facts and its short list up to date."""
    index, to_hide, memo, facts, lists = notes
    known, length = facts[i, word], signed(view.lengths[i, word])
    text = index.text[index.text_starts[length] :]
    hidden, at_start = view.hidden[i, word], view.hidden_at_start[i, word]
    count, pattern, slot, surplus = signed(known["possible"]), np.uint64(0), 0, 0
    setup = _setup(view, i, word, to_hide)
    if count == 1:
        position = lowest_bit(hidden)
        known["cell"] = guess(0, position, text[lists[i, word, 0] * length + position])
        return
    letters = view.letters_shown[i, word]
    if known["listed"]:
        letters &= ~known["letters_shown"]
        for k in range(_SHORT_LIST):
            room.found[k] = lists[i, word, k]
    else:
        surplus = count_bits(at_start) - to_hide[length]
        if not known["twins"] and length <= _LONGEST_IN_MEMO:
            pattern = _pattern(view, i, word)
            slot = _slot(pattern, setup)
            # The key is stored mixed with the value, so a slot that two threads tear is a miss.
            value = signed(memo[slot, 1])
            is_hit = memo[slot, 0] ^ draw(np.uint64(value), 0) == pattern
            if is_hit and _unpack(value, setup, i, word, facts, lists):
                return
        count = list_matches(index, view, i, word, room.blocks, room.filled, room.found)
    count = keep_shown(view, i, word, letters, text, room.found, count)
    if view.misses[i, word]:
        count = drop_missed(view, i, word, text, room.found, count)
    if surplus:
        count = keep_overshooting(text, length, at_start, surplus, room, count)
    if known["twins"]:
        count = drop_twins(view, i, word, text, room.found, count)
    hits, cell = best_cell(text, length, hidden, room, count)
    known["possible"], known["hits"], known["cell"] = count, hits, cell
    known["listed"] = count <= _SHORT_LIST
    for k in range(_SHORT_LIST):
        lists[i, word, k] = room.found[k]
    if pattern and index.sizes[length] < 1 << _COUNT_BITS:
        # The setup, the count, the hits or else the only word, and the cell.
        value = (setup << _COUNT_BITS | count) << _COUNT_BITS
        value = (value | (signed(room.found[0]) if count == 1 else hits)) << WORD_SHIFT | cell
        memo[slot, 0], memo[slot, 1] = pattern ^ draw(np.uint64(value), 0), value


@inlined
def _unpack(value: int, setup: int, i: int, word: int, facts: Array, lists: Array) -> bool:
    """Takes a word's facts from a value in the memo, if that is for the same setup."""
    known, mask = facts[i, word], (1 << _COUNT_BITS) - 1
    hits_or_word, rest = value >> WORD_SHIFT & mask, value >> WORD_SHIFT + _COUNT_BITS
    if rest >> _COUNT_BITS != setup:
        return False
    known["possible"], known["cell"] = rest & mask, value & CELLS - 1
    known["hits"] = 1 if rest & mask == 1 else hits_or_word
    lists[i, word, 0] = hits_or_word
    return True


@inlined
def _pattern(view: WordsView, i: int, word: int) -> np.uint64:
    """The shown word as digits, after a 1 that keeps it from being 0.

    Wrong guesses are hashed in, which confuses two patterns once in 2^64 look-ups.
    """
    digits = 1
    for position in range(min(view.shown.shape[2], _LONGEST_IN_MEMO)):
        digits = digits * (MOST_LETTERS + 2) + view.shown[i, word, position] - PAST_END
    pattern, hidden = np.uint64(digits), view.hidden[i, word]
    if view.misses[i, word]:
        for position in range(min(view.shown.shape[2], _LONGEST_IN_MEMO)):
            wrong = view.wrong[i, word, position] * np.uint64(hidden & only(position) != 0)
            pattern = draw(pattern, position) ^ wrong
    return pattern
