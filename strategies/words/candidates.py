"""The likeliest guess over all still-possible words.

A turn takes the batch's words through a few steps, each a short loop over a queue: sort those that
have changed by what they need, ask the memo, weigh the rest, and choose. One loop that did it all
for each word would wait for the memo, and mispredict most of its branches.
"""

from typing import Any, ClassVar

import numpy as np

from ...kernels.game import Array
from ...kernels.games.words.batch import POSITION_SHIFT, REVEAL, WORD_SHIFT, FlatView, WordsView
from ...kernels.games.words.game import Words
from ...kernels.games.words.letters import signed
from ...kernels.jit.bits import lowest_bit, select
from ...kernels.jit.compiling import in_place_kernel
from ...kernels.parameters import parameter
from ..player import Policy, Turn
from ..strategy import Strategy
from ._facts import FACTS, LIVE_LANES, QUEUES, SURE, sort_changed, start_facts
from ._memo import LONGEST_IN_MEMO, MOST_IN_MEMO, new_memo
from ._possible_words import CELLS
from ._weighing import ASK, NO_WORD, SHORT_LIST, ask_memo, weigh
from ._word_index import ROOM, WordIndex, word_index

_WORD_BITS = 7  # of a word's number in its lane


class Candidates(Strategy[Words]):
    """Makes the guess that is right for the largest share of a word's still-possible words."""

    reveal_below: float = parameter(
        default=0.0, help="spend a reveal when the best guess is less likely", low=0, high=1
    )

    deterministic: ClassVar = True

    def policy(self, game: Words) -> Policy:
        index, memo = word_index(game.known_words), new_memo()

        def play(turn: Turn[WordsView]) -> None:
            memory: dict[str, Any] = turn.memory  # Words drops no lanes, so it may hold anything
            if "chooser" not in memory:
                memory["chooser"] = _Chooser(game, index, memo, turn.view)
                memory["facts"] = memory["chooser"].facts.reshape(turn.view.hidden.shape)
            memory["chooser"].choose(turn, self.reveal_below)

        return play


class _Chooser:
    """What is known of one batch, and room to work in."""

    def __init__(self, game: Words, index: WordIndex, memo: Array, view: WordsView) -> None:
        self._index, self._memo, self._view, self._seen = index, memo, view, view.flat()
        lengths, words = np.arange(len(index.sizes)), view.hidden.size
        self._in_memo = (index.sizes <= MOST_IN_MEMO) & (lengths <= LONGEST_IN_MEMO)
        self.facts = np.empty(words, FACTS)
        start_facts(self._seen.hidden_at_start, self._seen.lengths, game.to_hide, self.facts)
        self._lists = np.empty(words * SHORT_LIST, np.uint32)
        self._queues = np.empty((QUEUES, words + 1), np.uint32), np.empty(QUEUES, np.uint64)
        self._chains = np.empty(words, ASK), np.full(2 * len(lengths), NO_WORD, np.int32)
        found = np.zeros(max(index.sizes.max(), SHORT_LIST), np.uint32)
        self._room = np.empty(ROOM, np.uint64), np.zeros(CELLS, np.int32), found

    def choose(self, turn: Turn[WordsView], reveal_below: float) -> None:
        seen = self._seen if turn.view is self._view else turn.view.flat()
        index, memo, in_memo = self._index, self._memo, self._in_memo
        facts, lists, (queues, ends) = self.facts, self._lists, self._queues
        sort_changed(seen, facts, turn.over, in_memo, queues, ends)
        ask_memo(seen, facts, lists, memo, queues, ends, *self._chains)
        weigh(seen, facts, lists, memo, in_memo, index, *self._chains, *self._room)
        lanes, least = queues[LIVE_LANES, : ends[LIVE_LANES]], int(reveal_below * SURE)
        _choose(seen, facts, index.text, index.text_starts, lanes, least, turn.moves)


@in_place_kernel
def _choose(
    seen: FlatView,
    facts: Array,
    text: Array,
    text_starts: Array,
    lanes: Array,
    least: int,
    moves: Array,
) -> None:
    count, last = seen.per_lane, (1 << _WORD_BITS) - 1
    for i in lanes:
        best = 0  # share << 7 | last - number
        for number in range(count):
            share = facts[np.uint64(i * count + number)].share
            best = max(best, share << _WORD_BITS | last - number)
        number = last - (best & last)
        word = np.uint64(i * count + number)
        # A word with one possibility is never weighed again: its next letter is read off.
        is_sole, length = facts[word].possible == 1, seen.lengths[word]
        sole, position = is_sole * facts[word].sole, lowest_bit(seen.hidden[word])
        letter = text[np.uint64(text_starts[length] + signed(sole) * length + position)]
        cell = select(is_sole, position << POSITION_SHIFT | letter, facts[word].cell)
        is_unlikely = (seen.reveals[i] > 0) & (best >> _WORD_BITS < least)
        reveals = (seen.attempts[i] == 0) | is_unlikely
        moves[i] = select(reveals, REVEAL, number << WORD_SHIFT | cell)
