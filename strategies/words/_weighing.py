"""Brings the facts of queued words up to date: from the memo, a short list or the index."""

import numpy as np

from ...kernels.game import Array
from ...kernels.games.words.batch import FlatView
from ...kernels.games.words.letters import first, signed
from ...kernels.jit.compiling import in_place_kernel, inlined
from ...kernels.jit.intrinsics import prefetch
from ._facts import ASKED, UNKNOWN, note
from ._memo import LISTED_IN_MEMO, pattern_of, recall, remember, slot_of
from ._possible_words import best_cell, drop_missed, drop_word, keep_overshooting, keep_shown
from ._word_index import WordIndex, list_matches

SHORT_LIST = 16  # longer lists are not kept: the index finds them again
_AHEAD = 16  # words in a queue, whose slots in the memo are on their way

# For each word in this turn: what the memo is asked, and the next word in its chain.
ASK = np.dtype([("pattern", np.uint64), ("slot", np.uint32), ("next", np.int32)], align=True)
NO_WORD = -1


@in_place_kernel
def ask_memo(
    seen: FlatView,
    facts: Array,
    lists: Array,
    memo: Array,
    queues: Array,
    ends: Array,
    asks: Array,
    firsts: Array,
) -> None:
    """Chains all the words that are left to weigh, from `firsts`: by length, and whether listed."""
    asked, count, unknown = queues[ASKED], signed(ends[ASKED]), ends[UNKNOWN]
    for k in range(-_AHEAD, count):
        if k + _AHEAD < count:
            coming = np.uint64(asked[np.uint64(k + _AHEAD)])
            pattern = asks[coming].pattern = pattern_of(seen, coming)
            slot = asks[coming].slot = slot_of(pattern, facts[coming].surplus)
            prefetch(memo, slot)
        if k < 0:
            continue
        word = asked[k]
        known, ask, own = facts[word], asks[word], word * SHORT_LIST
        recalled = recall(memo, ask.slot, ask.pattern, known.surplus, lists, own)
        is_hit, possible, hits, cell = recalled
        # After a miss these are the other pattern's, until `weigh` replaces them.
        note(known, seen.hidden[word], seen.misses[word], possible, hits, cell, lists[own])
        known.listed = is_hit & (possible <= LISTED_IN_MEMO)
        queues[UNKNOWN, unknown] = word
        unknown += np.uint64(not is_hit)
    for k in range(signed(unknown)):
        word = queues[UNKNOWN, k]
        chain = 2 * seen.lengths[word] + facts[word].listed
        asks[word].next, firsts[chain] = firsts[chain], word


@in_place_kernel
def weigh(
    seen: FlatView,
    facts: Array,
    lists: Array,
    memo: Array,
    in_memo: Array,
    index: WordIndex,
    asks: Array,
    firsts: Array,
    room: Array,
    tally: Array,
    found: Array,
) -> None:
    """One length at a time, since the index for that fits the processor's cache."""
    words, longest = seen.per_lane, seen.longest
    for chain in range(2, 2 * len(index.sizes)):
        length, listed, following = chain // 2, chain % 2, firsts[chain]
        firsts[chain] = NO_WORD
        text = index.text[index.text_starts[length] :]
        repeats = index.repeats[index.text_starts[length] :]
        while following != NO_WORD:
            word = signed(np.uint32(following))
            known, ask, hidden = facts[word], asks[word], seen.hidden[word]
            shown, start, own, following = seen.shown, word * longest, word * SHORT_LIST, ask.next
            _look_ahead(seen, facts, lists, asks, following)
            if listed:
                count, fresh = signed(known.possible), known.hidden & ~hidden
                for place in range(SHORT_LIST):
                    found[place] = lists[np.uint64(own + place)]
            else:
                fresh = first(length) & ~hidden
                count, fresh = list_matches(index, shown, start, length, fresh, room, found)
            count = keep_shown(shown, start, length, fresh, text, found, count)
            if seen.misses[word]:
                count = drop_missed(seen.wrong, start, length, hidden, text, found, count)
            if not listed and known.surplus:
                count = keep_overshooting(repeats, length, hidden, known.surplus, found, count)
            if known.has_twin:  # the words of a game are all different
                for other in range(word - word % words, word - word % words + words):
                    if seen.lengths[other] == length and not seen.hidden[other]:
                        count = drop_word(shown, other * longest, length, text, found, count)
            hits, cell = best_cell(text, length, hidden, tally, found, count)
            # A pattern of many words is met more often, and costs more, so it keeps its slot.
            if in_memo[length] and not (listed or known.has_twin or 4 * count < known.possible):
                remember(memo, ask.slot, ask.pattern, known.surplus, count, hits, cell, found)
            note(known, hidden, seen.misses[word], count, hits, cell, found[0])
            known.listed = count <= SHORT_LIST
            for place in range(SHORT_LIST):
                lists[np.uint64(own + place)] = found[place]


@inlined
def _look_ahead(seen: FlatView, facts: Array, lists: Array, asks: Array, word: int) -> None:
    """A chain jumps about the batch, so the processor cannot guess what to load next."""
    prefetch(asks, word)
    prefetch(facts, word)
    prefetch(lists, word * SHORT_LIST)
    prefetch(seen.hidden, word)
    prefetch(seen.shown, word * seen.longest)
