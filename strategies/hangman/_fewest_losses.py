"""Branch and bound for the fewest words lost, from a set of possible words and a number of lives.

A state's value is the least, over the letters, of the sum over the groups that the answer leaves,
where the group without the letter has one life fewer. Four facts cut the search:

- Each miss rules out a word, so a set with no more words than lives loses none.
- If all words with one letter have another too, the other is at least as good a guess.
- A run of misses ends the game, so words that the commonest letters cannot cover are lost.
- A hint, such as the letter at one position for free, cannot hurt. So the groups that it leaves
  lose no more between them than the whole set does.
"""

from typing import Any, NamedTuple

import numpy as np

from ...kernels.game import Array
from ...kernels.jit.bits import lowest_member
from ...kernels.jit.compiling import inlined, kernel, routine
from ...kernels.jit.tracing import traced
from ...kernels.word_lists.entries import LONGEST_WORD
from ...kernels.word_lists.word_list import MOST_LETTERS
from ._decision_tree import answer_to

STATE = np.dtype(
    [
        ("key", np.int64),  # 0 in an empty slot
        ("low", np.int32),  # losses that no play within `width` avoids
        ("high", np.int32),  # losses that `letter` is known not to exceed
        ("width", np.int8),
        ("letter", np.int8),  # -1 until there is a `high`
    ]
)
WORD = np.dtype([("key", np.int64), ("letters", np.int64), ("start", np.int64)])
GROUP = np.dtype([(name, np.int64) for name in ("answer", "key", "first", "size", "low")])
CONTROL = np.dtype(
    [
        ("work", np.int64),  # left to spend, in looks at a word
        ("room", np.int64),  # for more states
        ("width", np.int64),  # letters tried in each state
        ("ceiling", np.int64),  # a set of more words is only bounded, by a hint
        ("length", np.int64),
    ]
)
# The rows of `Search.tallies`: two of scratch, then a ranking for each depth.
_COUNTS, _IMPLIED, _RANKINGS = 0, 1, 2
TALLY_ROWS = _RANKINGS + MOST_LETTERS + LONGEST_WORD + 1
_LIFE_KEY = 0x2545F4914F6CDD1D
_STEP_WORK = 16  # what a ranking or a split costs, beside its words
_HINT = -1


class Search(NamedTuple):
    """A set is a stretch of `words`, and its key is the sum of theirs."""

    text: Array
    words: Array  # WORD; reordered within a set as it is split
    spare: Array  # WORD, as many as the largest set
    group_of: Array  # likewise
    groups: Array  # GROUP: a stack, with the groups of each split on the way to this state
    tallies: Array  # (TALLY_ROWS, MOST_LETTERS)
    states: Array  # STATE: a hash table, a power of two long, from which nothing is dropped
    control: Array  # one CONTROL


@kernel
def bound_losses(search: Search, first: int, size: int, key: int, lives: int) -> tuple[int, int]:
    """Searches while there is work. Gives that state's `low` and `high`."""
    zero = np.int64(0)  # not a literal, for which the search would compile again
    low = _solve(search, first, size, key, lives, size + 1, zero, zero, zero)  # type: ignore[arg-type]
    state = search.states[_slot(search.states, key, lives)]
    return low, 0 if size <= lives else state["high"] if state["key"] else size


@kernel
def recall_letters(states: Array, keys: Array, lives: Array, letters: Array) -> None:
    """Overwrites `letters` for those states in which the search has found one."""
    for i in range(len(keys)):
        state = states[_slot(states, keys[i], np.int64(lives[i]))]
        if state["key"] and state["letter"] >= 0:
            letters[i] = state["letter"]


@routine
def _solve(
    search: Search,
    first: int,
    size: int,
    key: int,
    lives: int,
    limit: int,
    tried: int,
    depth: int,
    top: int,
) -> int:
    """A lower bound on the losses.

    It is reached if it is under `limit`, the set is within the ceiling, and work is left.
    """
    if lives == 0:
        return size
    if size <= lives:
        return 0
    control, groups = search.control[0], search.groups
    state = search.states[_slot(search.states, key, lives)]
    if not state["key"]:
        if not control["room"]:
            control["work"] = min(control["work"], 0)
        if control["work"] <= 0:
            return 0
        control["room"] -= 1
        state["key"], state["high"], state["letter"] = _state_key(key, lives), size, -1
    if state["width"] != control["width"]:
        state["width"], state["low"] = control["width"], 0
    low: Any = np.int64(state["low"])
    target = min(limit, state["high"])
    if low >= target or control["work"] <= 0:
        return int(low)

    choices, uncovered, tried = _rank(search, first, size, lives, tried, depth)
    low = max(low, uncovered)
    only_hint = size > control["ceiling"]
    hinted = only_hint or (choices > 1 and control["width"] > 2)
    least, end = size, top
    for choice in range(-np.int64(hinted), 0 if only_hint else min(choices, control["width"])):
        if low >= target:
            least = 0
            break
        letter = search.tallies[_RANKINGS + depth, max(choice, 0)]
        asked = tried | 1 << letter
        if choice == _HINT and choices > 1:  # a lone choice gives less away than a position
            letter, asked = ~_dullest_place(search, first, size), tried
        end = _split(search, first, size, letter, top)
        total = 0
        for g in range(top, end):
            left = lives - (g == top and choice != _HINT)
            groups[g]["low"] = _known_low(search, groups[g]["size"], groups[g]["key"], left)
            total += groups[g]["low"]
        for g in range(end - 1, top - 1, -1):  # the misses last: most work, so the tightest limit
            if total >= target:
                break
            group, left = groups[g], lives - (g == top and choice != _HINT)
            if group["size"] > left:
                total -= group["low"]
                part = group["first"], group["size"], group["key"]
                total += _solve(search, *part, left, target - total, asked, depth + 1, end)
        if choice == _HINT:
            low = max(low, total)
        if only_hint or control["work"] <= 0:
            least = 0
            break
        if choice != _HINT:
            least = min(least, total)
            if total < target:
                state["high"], state["letter"], target = total, letter, total
    state["low"] = min(max(low, least), state["high"])
    return int(state["low"])


@inlined
def _rank(
    search: Search, first: int, size: int, lives: int, tried: int, depth: int
) -> tuple[int, int, int]:
    """Ranks the letters worth a guess, commonest first.

    Gives their number, the words that `lives` of them cannot cover, and `tried` with the letters
    that all the words have in the same places.
    """
    words, tallies, control = search.words, search.tallies, search.control[0]
    control["work"] -= 2 * size + 4 * _STEP_WORK
    some, every = 0, -1
    for i in range(first, first + size):
        some |= words[i]["letters"]
        every &= words[i]["letters"]
    for letter in range(MOST_LETTERS):
        tallies[_COUNTS, letter], tallies[_IMPLIED, letter] = 0, -1
    every &= ~tried
    while every:
        letter = lowest_member(every)
        every &= every - 1
        answer = _answer(search, first, letter)
        for i in range(first + 1, first + size):
            control["work"] -= 1
            if _answer(search, i, letter) != answer:
                tallies[_RANKINGS + depth, 0] = letter
                return 1, 0, tried
        tried |= 1 << letter
    for i in range(first, first + size):
        letters = rest = words[i]["letters"] & ~tried
        while rest:
            letter = lowest_member(rest)
            rest &= rest - 1
            tallies[_COUNTS, letter] += 1
            tallies[_IMPLIED, letter] &= letters
    some &= ~tried
    choices, beaten = 0, 0
    while some:
        letter = lowest_member(some)
        some &= some - 1
        if beaten >> letter & 1:
            continue
        count, others = tallies[_COUNTS, letter], tallies[_IMPLIED, letter] & ~(1 << letter)
        while others and tallies[_COUNTS, lowest_member(others)] == count:  # in the very same words
            beaten |= others & -others
            others &= others - 1
        if others:
            continue
        rank = choices
        while rank and tallies[_COUNTS, tallies[_RANKINGS + depth, rank - 1]] < count:
            tallies[_RANKINGS + depth, rank] = tallies[_RANKINGS + depth, rank - 1]
            rank -= 1
        tallies[_RANKINGS + depth, rank] = letter
        choices += 1
    for rank in range(min(choices, lives)):
        size -= tallies[_COUNTS, tallies[_RANKINGS + depth, rank]]
    return choices, size, tried


@inlined
def _dullest_place(search: Search, first: int, size: int) -> int:
    """The position that tells the fewest pairs of words apart, though some."""
    tallies, control = search.tallies, search.control[0]
    control["work"] -= control["length"] * (size + _STEP_WORK) // 4
    dullest, most_pairs = 0, -1
    for place in range(control["length"]):
        for letter in range(MOST_LETTERS):
            tallies[_COUNTS, letter] = 0
        pairs = 0
        for i in range(first, first + size):
            letter = search.text[search.words[i]["start"] + place]
            pairs += tallies[_COUNTS, letter]
            tallies[_COUNTS, letter] += 1
        if most_pairs < pairs < size * (size - 1) // 2:
            dullest, most_pairs = place, pairs
    return dullest


@inlined
def _split(search: Search, first: int, size: int, letter: int, top: int) -> int:
    """Sorts a set by answer, and stacks its groups from `top`, the misses first. Gives the end.

    A negative `letter` asks what stands at position `~letter`.
    """
    words, groups, control = search.words, search.groups, search.control[0]
    groups[top]["answer"] = groups[top]["key"] = groups[top]["size"] = 0
    end, scanned = top + 1, 0
    for i in range(size):
        g = top
        if letter < 0 or words[first + i]["letters"] >> letter & 1:
            if letter < 0:
                answer = search.text[words[first + i]["start"] + ~letter] + 1
            else:
                answer = _answer(search, first + i, letter)
            while g < end and groups[g]["answer"] != answer:
                g += 1
            scanned += g - top
            if scanned >> 4 > control["work"]:
                control["work"] = 0
                return top
            if g == end:
                groups[g]["answer"], groups[g]["key"], groups[g]["size"] = answer, 0, 0
                end += 1
        groups[g]["key"] += words[first + i]["key"]
        groups[g]["size"] += 1
        search.group_of[i], search.spare[i] = g, words[first + i]
    control["work"] -= size + _STEP_WORK + (scanned >> 4)
    for g in range(top, end):
        first += groups[g]["size"]
        groups[g]["first"] = first
    for i in range(size):
        group = groups[search.group_of[i]]
        group["first"] -= 1
        words[group["first"]] = search.spare[i]
    return end


@inlined
def _known_low(search: Search, size: int, key: int, lives: int) -> int:
    if lives == 0:
        return size
    if size <= lives:
        return 0
    state = search.states[_slot(search.states, key, lives)]
    return int(state["low"] * (state["width"] == search.control[0]["width"]))


@inlined
def _answer(search: Search, word: int, letter: int) -> int:
    start = search.words[word]["start"]
    return answer_to(letter, search.text, start, start + search.control[0]["length"])


@inlined
def _slot(states: Array, key: int, lives: Any) -> int:
    """Where that state is, or else the empty slot in which it belongs."""
    key, last = _state_key(key, lives), len(states) - 1
    slot = key >> 1 & last
    while states[slot]["key"] and states[slot]["key"] != key:
        slot = slot + 1 & last
    return slot


@traced
def _state_key(key: int, lives: int) -> int:
    return key + lives * _LIFE_KEY | 1
