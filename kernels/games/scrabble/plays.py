"""Fills the spans with words, the most promising first. See `search.py`.

Look-ups in the word map miss the processor's cache, so they wait in a queue and go through each
step together. Then no branch waits for one of them, and their misses overlap.
"""

from typing import Any

import numpy as np

from ...game import Array
from ...jit.bits import lowest_member, resize
from ...jit.blocks.in_lanes import in_lanes
from ...jit.compiling import routine
from ...jit.intrinsics import prefetch
from ...jit.tracing import Bits
from .board import LETTERS, NO_WORD
from .choices import LEAST, MOST_CHOICES, ROW
from .moves import ACROSS, AS_BLANK, KIND_SHIFT, SIZE, SQUARE_SHIFT, TILE_BITS
from .spans import BANDS, FIRST_DOWN, LINE, NO_SPAN, STRIDE, at_least, extra_points
from .tiles import RACK_SIZE
from .word_map import WordMap, bucket_of, completing, may_spell, prefetch_spelling

_SIFTED = 32  # lanes
_ENOUGH = 96  # pairs in the queue. More would be tried without the best play among them to beat
_PAIRS = _ENOUGH + MOST_CHOICES
_LOOK_UPS = _PAIRS * LETTERS * (LETTERS + 1) // 2
_NO_BLANK = 1 << RACK_SIZE  # as a set of the tiles laid
_TILES = (1 << KIND_SHIFT) - 1

QUEUE = np.dtype(
    [
        ("found", np.int64),  # plays, when they are listed
        ("earns", np.int64, RACK_SIZE + 1),  # by tile laid
        # By pair of a span and a choice.
        ("span", np.int64, _PAIRS),
        ("choice", np.uint16, _PAIRS),
        ("key", np.uint64, _PAIRS),
        ("spelling", np.uint8, _PAIRS),  # those that the filters let through, listed
        # By look-up: a pair, and the letters that its blanks stand for, 0 where there is no blank.
        ("pair", np.uint8, _LOOK_UPS),
        ("one", np.uint8, _LOOK_UPS),
        ("two", np.uint8, _LOOK_UPS),
        ("whole_key", np.uint64, _LOOK_UPS),
    ],
    align=True,
)


@routine
def sift_spans(
    words: WordMap, choices: Any, free: Any, spans: Any, to_beat: int, queue: Any
) -> int:
    """Queues the next few pairs that may reach `to_beat`, and counts them."""
    count, band, bands = np.uint64(0), spans.band, spans.bands
    span, to_beat = np.int64(bands[band]), max(to_beat, LEAST)
    last_band = min(spans.highest - to_beat >> spans.band_shift, BANDS - 1)
    while count < _ENOUGH:
        if span == NO_SPAN or band > last_band:
            if band >= last_band:
                break
            band += 1
            span = np.int64(bands[band])
            continue
        if spans.bound[np.uint64(span)] >= to_beat:
            laid, first = span // STRIDE, span % STRIDE
            before, after = np.uint64(first - 1), np.uint64(first + laid)
            length = free.place[after] - free.place[before] - 1
            least, through = to_beat - choices.per_letter * length, length > laid
            hopeful, row, size = 0, laid * ROW, choices.counts[laid]
            for skipped in range(0, size, _SIFTED):
                some = _hopeful(choices, free, spans, row + skipped, span, first, through, least)
                hopeful |= some << skipped
            hopeful &= (1 << size) - 1
            on_board = free.key[after] - free.key[before]
            while hopeful:
                choice, hopeful = np.uint64(row + lowest_member(hopeful)), hopeful & hopeful - 1
                key = on_board + choices.key[choice]
                queue.span[count], queue.choice[count], queue.key[count] = span, choice, key
                prefetch_spelling(words, key, choices.blanks[choice])
                count += np.uint64(1)
        span = np.int64(spans.next[np.uint64(span)])
    spans.band, bands[band] = band, span
    return np.int64(count)  # type: ignore[return-value]


@in_lanes(_SIFTED)
def _hopeful(
    choices: Any,
    free: Any,
    spans: Any,
    choice: int,
    span: int,
    first: int,
    through: int,
    least: int,
) -> Bits:
    extra, other, most = (
        each.one(span) for each in (spans.extra, spans.other_extra, spans.most_extra)
    )
    score = spans.fixed.one(span) + spans.factor.one(span) * choices.points[choice]
    score += extra_points(extra, other, most, choices.top[choice], choices.second[choice])
    fits = at_least(choices.per_point * resize(score, 32) + choices.bonus[choice], least)
    for cross in spans.first_cross, spans.last_cross:
        fits &= choices.letters[choice] & free.allowed.one(first + resize(cross.one(span), 64)) != 0
    return fits & (choices.spells[choice] | through != 0)


@routine
def fill_blanks(words: WordMap, choices: Any, queue: Any, pairs: int) -> int:
    """Queues a look-up for each way to read a pair's blanks, and counts them."""
    count = spelling = np.uint64(0)
    for pair in range(pairs):
        queue.spelling[spelling] = pair
        spelling += np.uint64(may_spell(words, queue.key[pair], choices.blanks[queue.choice[pair]]))
    for number in range(np.int64(spelling)):
        pair = queue.spelling[number]
        key, blanks = queue.key[pair], choices.blanks[queue.choice[pair]]
        ones = completing(words.letter_keys, words.one_short, key) if blanks > 1 else 1
        while ones:
            one, ones = lowest_member(ones), ones & ones - 1
            short = key + words.letter_keys[one]
            twos = completing(words.letter_keys, words.spelling, short) & -1 << one if blanks else 1
            while twos:
                two, twos = lowest_member(twos), twos & twos - 1
                queue.pair[count], queue.one[count], queue.two[count] = pair, one, two
                whole = queue.whole_key[count] = short + words.letter_keys[two]
                prefetch(words.starts, bucket_of(whole, len(words.starts)))
                count += np.uint64(1)
    for look_up in range(np.int64(count)):
        word = np.int64(words.starts[bucket_of(queue.whole_key[look_up], len(words.starts))])
        prefetch(words.keys, word)
        prefetch(words.words, word * LINE)
    return np.int64(count)  # type: ignore[return-value]


@in_lanes(LINE)
def _misfits(free: Any, start: int, words: Any, word: int) -> Bits:
    """The letters of a word that their squares do not take."""
    return free.takes[start] >> words[word] & 1 == 0


@routine
def try_words(
    words: WordMap,
    points: Array,
    choices: Any,
    free: Any,
    spans: Any,
    queue: Any,
    count: int,
    goal: Any,
    plays: Array,
) -> None:
    """Lists the look-ups' plays if `plays` has any room, and else keeps the best in `goal`."""
    places, earns = free.place, queue.earns
    earns[RACK_SIZE] = 0
    for look_up in range(count):
        pair, key = queue.pair[look_up], queue.whole_key[look_up]
        span, bucket = queue.span[pair], bucket_of(key, len(words.starts))
        laid, first = span // STRIDE, span % STRIDE
        start = places[first - 1] + 1
        length = places[first + laid] - start
        for word in range(words.starts[bucket], words.starts[bucket + 1]):
            misfits = _misfits(free, start, words.words, np.int64(word) * LINE) & (1 << length) - 1
            if misfits | (words.keys[word] != key):
                continue
            choice, one, two = queue.choice[pair], queue.one[look_up], queue.two[look_up]
            score, tiles, ones, twos = np.int64(spans.fixed[span]), 0, 0, 0
            for tile in range(laid):
                at = first + tile
                letter = words.words[word, places[at] - start]
                factor = spans.factor[span] + (free.crossing[at] != NO_WORD) * free.word_factor[at]
                earns[tile] = points[letter] * free.letter_factor[at] * np.int64(factor)
                score, tiles = score + earns[tile], tiles | letter << TILE_BITS * tile
                ones, twos = ones | (letter == one) << tile, twos | (letter == two) << tile
            way = places[first] // FIRST_DOWN
            line, along = places[first] // LINE - way * SIZE, places[first] % LINE
            square = along * SIZE + line if way else line * SIZE + along
            plain = square << SQUARE_SHIFT | (ACROSS + way) << KIND_SHIFT | tiles
            bonus = choices.per_letter * length + choices.bonus[choice]
            twos = twos if two else _NO_BLANK
            while twos:  # each tile that a blank could be, and each other for the second blank
                here, twos = lowest_member(twos), twos & twos - 1
                others = (ones & twos if one == two else ones) if one else _NO_BLANK
                while others:
                    there, others = lowest_member(others), others & others - 1
                    blanks = AS_BLANK << TILE_BITS * here | AS_BLANK << TILE_BITS * there
                    move, scored = plain | blanks & _TILES, score - earns[here] - earns[there]
                    value = choices.per_point * scored + bonus
                    if len(plays):
                        if queue.found < len(plays):
                            plays[queue.found, 0], plays[queue.found, 1] = move, scored
                        queue.found += 1
                    elif value > goal.value or (value == goal.value and move < goal.move):
                        goal.value, goal.move, goal.slots = value, move, choices.slots[choice]
