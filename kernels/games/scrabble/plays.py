"""Fills the spans with words, the most promising first. See `search.py`."""

import numpy as np

from ...game import Array
from ...jit.bits import lowest_member
from ...jit.compiling import inlined, routine
from .board import NO_WORD, Boards, turned
from .moves import (
    ACROSS,
    AS_BLANK,
    KIND_SHIFT,
    LETTER,
    LETTER_FACTORS,
    SQUARE_SHIFT,
    TILE_BITS,
    WORD_FACTORS,
)
from .search import BANDS, WORST, Search
from .spans import list_spans, set_ceilings
from .word_map import WordMap, bucket_of, completing, may_spell


@routine
def find_plays(
    words: WordMap, points: Array, boards: Boards, i: int, size: int, search: Search
) -> None:
    """The second step. With no play worth more than the goal's value, its move stays as it is."""
    if not size:
        return
    goal = search.goal[0]
    set_ceilings(size, search)
    count = list_spans(words, points, boards, i, size, search)
    highest, band_width = WORST, 2 * goal["per_point"] + goal["per_letter"]
    for number in range(count):
        highest = max(highest, search.spans[number]["bound"])
    for band in range(BANDS):
        search.bands[band] = -1
    for number in range(count):
        band = min((highest - search.spans[number]["bound"]) // band_width, BANDS - 1)
        search.spans[number]["next"], search.bands[band] = search.bands[band], number
    for band in range(BANDS):
        number = search.bands[band] if highest - band * band_width >= goal["value"] else -1
        while number >= 0:
            if search.spans[number]["bound"] >= goal["value"]:
                _try_span(words, points, boards, i, number, search)
            number = search.spans[number]["next"]


@inlined
def _try_span(
    words: WordMap, points: Array, boards: Boards, i: int, number: int, search: Search
) -> None:
    """Sifts the choices without a branch, so that the filters' cache misses overlap."""
    goal, span = search.goal[0], search.spans[number]
    laid, hopeful, spelling = np.uint64(span["laid"]), 0, 0
    least = goal["value"] - goal["per_point"] * span["fixed"] - goal["per_letter"] * span["length"]
    for place in range(search.counts[laid]):
        choice = search.choices[laid, np.uint64(place)]
        score = span["factor"] * choice["points"]
        score += span["extra"] * choice["top"] + span["other_extra"] * choice["second"]
        fits = (span["through"] | choice["spells"]) & (choice["letters"] & span["needs"] != 0)
        hopeful |= (fits & (goal["per_point"] * score + choice["bonus"] >= least)) << place
    while hopeful:
        place, hopeful = lowest_member(hopeful), hopeful & hopeful - 1
        choice = search.choices[laid, np.uint64(place)]
        spelling |= may_spell(words, span["key"] + choice["key"], choice["blanks"]) << place
    while spelling:
        place, spelling = lowest_member(spelling), spelling & spelling - 1
        choice = search.choices[laid, np.uint64(place)]
        key, blanks = span["key"] + choice["key"], choice["blanks"]
        # The letters that the blanks stand for, `one` then `two`, are 0 where there is no blank.
        ones = completing(words, words.one_short, key) if blanks > 1 else 1
        while ones:
            one, ones = lowest_member(ones), ones & ones - 1
            short = key + words.letter_keys[one]
            twos = completing(words, words.spelling, short) & -1 << one if blanks else 1
            while twos:
                two, twos = lowest_member(twos), twos & twos - 1
                whole = short + words.letter_keys[two]
                _try_words(words, points, boards, i, number, place, whole, one, two, search)


@inlined
def _try_words(
    words: WordMap,
    points: Array,
    boards: Boards,
    i: int,
    number: int,
    place: int,
    key: np.uint64,
    one: int,
    two: int,
    search: Search,
) -> None:
    span, laid = search.spans[number], search.laid
    way, start = span["way"], span["start"]
    first_word, last_word = bucket_of(words, key)
    for word in range(first_word, last_word):
        if words.keys[word] != key:
            continue
        count = first = tiles = 0
        score = span["fixed"]
        for square in range(start, start + span["length"]):
            letter, tile = words.words[word, square - start], boards.tiles[i, way, square]
            if tile:
                if tile & LETTER != letter:
                    break
                continue
            if not boards.allowed[i, way, square] >> letter & 1:
                break
            crosses = boards.crossing[i, way, square] != NO_WORD
            weight = LETTER_FACTORS[square] * (span["factor"] + crosses * WORD_FACTORS[square])
            laid[count, 0], laid[count, 1] = letter, points[letter] * weight
            score += laid[count, 1]
            first, tiles = first if count else square, tiles | letter << TILE_BITS * count
            count += 1
        else:
            move = (
                (turned(first) if way else first) << SQUARE_SHIFT
                | (ACROSS + way) << KIND_SHIFT
                | tiles
            )
            if not two:
                _offer(move, score, number, place, search)
            for here in range(count if two else 0):
                if laid[here, 0] != two:
                    continue
                blanked, rest = move | AS_BLANK << TILE_BITS * here, score - laid[here, 1]
                if not one:
                    _offer(blanked, rest, number, place, search)
                for there in range((here if one == two else count) if one else 0):
                    if laid[there, 0] == one:
                        both = blanked | AS_BLANK << TILE_BITS * there
                        _offer(both, rest - laid[there, 1], number, place, search)


@inlined
def _offer(move: int, score: int, number: int, place: int, search: Search) -> None:
    goal, span = search.goal[0], search.spans[number]
    if goal["lists"]:
        if goal["found"] < len(search.plays):
            search.plays[goal["found"], 0], search.plays[goal["found"], 1] = move, score
        goal["found"] += 1
        return
    choice = search.choices[span["laid"], place]
    value = goal["per_point"] * score + goal["per_letter"] * span["length"] + choice["bonus"]
    if value > goal["value"] or (value == goal["value"] and move < goal["move"]):
        goal["value"], goal["move"], goal["slots"] = value, move, choice["slots"]
