"""Scrabble's move generator: every legal play, or the best one by a strategy's measure.

A *span* is a stretch of a line that a word could fill, and a *choice* is some of the rack's tiles.
The word map gives the words for a span's tiles plus a choice that fits its free squares. For the
best play, spans are tried from the highest upper bound down, and most are never looked up.

A play's value is `per_point * score + per_letter * its word's length + the choice's bonus`. Ties go
to the top-most first tile, then the left-most.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..bits import count_bits, traced
from ..compiling import inlined, routine
from ..game import Array
from .board import ANY_LETTER, LETTERS, NO_WORD, Boards, turned, worth
from .moves import (
    ACROSS,
    AS_BLANK,
    BINGO,
    CENTRE,
    KIND_SHIFT,
    LETTER,
    LETTER_FACTORS,
    SIZE,
    SQUARE_SHIFT,
    TILE_BITS,
    WORD_FACTORS,
)
from .tiles import BLANK, EMPTY, RACK_SIZE
from .word_map import WordMap, bucket_of, may_hold

WORST = -(1 << 40)
_MOST_SPANS = 2 * SIZE * SIZE * RACK_SIZE
_MOST_CHOICES = 35  # of one size
_BANDS = 64  # of upper bounds, which is sorting enough


def _record(*names: str) -> np.dtype[np.void]:
    return np.dtype([("key", np.uint64), *((name, np.int64) for name in names)], align=True)


# `slots` is a set of places in the sorted rack. `top` and `second` are its two best tiles' points.
_CHOICE = _record("slots", "letters", "blanks", "points", "top", "second", "bonus", "spells")
# A play scores `fixed + factor * its tiles' points`, and more for each tile on a premium or in a
# crossing word: at most `extra` times its top tile, and `other_extra` times its second.
_SPAN = _record(
    *("way", "start", "length", "laid", "fixed", "factor", "extra", "other_extra"),
    *("through", "needs", "bound", "next"),
)
_GOAL = _record("per_point", "per_letter", "lists", "found", "value", "move", "slots")


class Search(NamedTuple):
    """A search's settings, room and result."""

    goal: NDArray[np.void]  # (1,): `found` plays, or the best one's `value`, `move` and `slots`
    rack: NDArray[np.int64]  # sorted
    choices: NDArray[np.void]  # (size, _MOST_CHOICES)
    counts: NDArray[np.int64]  # of choices, by size
    ceilings: NDArray[np.int64]  # (with tiles on the board or not, size, [value, points])
    spans: NDArray[np.void]
    bands: NDArray[np.int64]  # the first span in each
    laid: NDArray[np.int64]  # (RACK_SIZE, [letter, its weight])
    plays: NDArray[np.int64]  # (room, [move, score]), when it lists them


def new_search(per_point: int = 1, per_letter: int = 0, room: int = 0) -> Search:
    """With `room`, it lists that many plays, and counts the rest."""
    goal = np.zeros(1, _GOAL)
    goal["per_point"], goal["per_letter"], goal["lists"] = per_point, per_letter, room > 0
    sizes = RACK_SIZE + 1
    return Search(
        goal,
        np.zeros(RACK_SIZE, np.int64),
        np.zeros((sizes, _MOST_CHOICES), _CHOICE),
        np.zeros(sizes, np.int64),
        np.zeros((2, sizes, 2), np.int64),
        np.zeros(_MOST_SPANS, _SPAN),
        np.zeros(_BANDS, np.int64),
        np.zeros((RACK_SIZE, 2), np.int64),
        np.zeros((room, 2), np.int64),
    )


@routine
def list_choices(words: WordMap, points: Array, rack: Array, search: Search) -> int:
    """The first step: each different choice of tiles, with no bonus. Gives the rack's size."""
    size, ordered = 0, search.rack
    for tile in rack:
        if tile != EMPTY:
            place = size
            while place and ordered[place - 1] > tile:
                ordered[place], place = ordered[place - 1], place - 1
            ordered[place], size = tile, size + 1
    twins = 0  # slots that repeat the one before, and are chosen only after it
    for slot in range(1, size):
        twins |= (ordered[slot] == ordered[slot - 1]) << slot
    for laid in range(RACK_SIZE + 1):
        search.counts[laid] = 0
    for slots in range(1, 1 << size):
        if slots & twins & ~(slots << 1):
            continue
        key, laid = np.uint64(0), 0
        letters = blanks = total = top = second = 0
        for slot in range(size):
            if slots >> slot & 1:
                tile = ordered[slot]
                key, laid, blanks = (
                    key + words.letter_keys[tile],
                    laid + 1,
                    blanks + (tile == BLANK),
                )
                letters, total = letters | 1 << tile, total + points[tile]
                top, second = max(top, points[tile]), max(second, min(top, points[tile]))
        choice = search.choices[laid, search.counts[laid]]
        search.counts[laid] += 1
        choice["key"], choice["slots"], choice["blanks"], choice["bonus"] = key, slots, blanks, 0
        choice["letters"] = ANY_LETTER if blanks else letters
        choice["points"], choice["top"], choice["second"] = total, top, second
        choice["spells"] = blanks > 1 or may_hold(
            words.one_short if blanks else words.spelling, key
        )
    goal = search.goal[0]
    goal["found"], goal["value"], goal["move"], goal["slots"] = 0, WORST, 0, 0
    return size


@routine
def find_plays(
    words: WordMap, points: Array, boards: Boards, i: int, size: int, search: Search
) -> None:
    """The second step. With no play worth more than the goal's value, its move stays as it is."""
    if not size:
        return
    goal = search.goal[0]
    _set_ceilings(size, search)
    count = _list_spans(words, points, boards, i, size, search)
    highest, band_width = WORST, 2 * goal["per_point"] + goal["per_letter"]
    for number in range(count):
        highest = max(highest, search.spans[number]["bound"])
    for band in range(_BANDS):
        search.bands[band] = -1
    for number in range(count):
        band = min((highest - search.spans[number]["bound"]) // band_width, _BANDS - 1)
        search.spans[number]["next"], search.bands[band] = search.bands[band], number
    for band in range(_BANDS):
        number = search.bands[band] if highest - band * band_width >= goal["value"] else -1
        while number >= 0:
            if search.spans[number]["bound"] >= goal["value"]:
                _try_span(words, points, boards, i, number, search)
            number = search.spans[number]["next"]


@inlined
def _set_ceilings(size: int, search: Search) -> None:
    for laid in range(1, size + 1):
        for through in range(2):
            value, total = WORST, 0
            for number in range(search.counts[laid]):
                choice = search.choices[laid, number]
                if through or choice["spells"]:
                    value = max(
                        value, search.goal[0]["per_point"] * choice["points"] + choice["bonus"]
                    )
                    total = max(total, choice["points"])
            search.ceilings[through, laid, 0], search.ceilings[through, laid, 1] = value, total


@inlined
def _list_spans(
    words: WordMap, points: Array, boards: Boards, i: int, size: int, search: Search
) -> int:
    goal, whole, count = search.goal[0], search.choices[size, 0], 0
    is_empty = True
    for tile in boards.tiles[i, 0]:
        is_empty &= tile == 0
    for way in range(1 if is_empty else 2):
        tiles, allowed, crossing = (
            boards.tiles[i, way],
            boards.allowed[i, way],
            boards.crossing[i, way],
        )
        for line in range(0, SIZE * SIZE, SIZE):
            anchors = 0  # squares that join a word to the board
            for place in range(SIZE):
                square = np.uint64(line + place)
                joins = (
                    (tiles[square] != 0)
                    | (crossing[square] != NO_WORD)
                    | (is_empty & (square == CENTRE))
                )
                anchors |= joins << place
            for start in range(line, line + SIZE - 1 if anchors else line):
                if not anchors >> start - line & (2 << size) - 1 or (
                    start > line and tiles[start - 1]
                ):
                    continue
                key, factor, needs = np.uint64(0), 1, ANY_LETTER
                laid = through = main = crosses = joined = 0
                on_letters = most_on_letter = in_crosses = most_in_cross = 0
                for end in range(start, line + SIZE):
                    square = np.uint64(end)
                    joined |= anchors >> end - line & 1
                    if tiles[square]:
                        key += words.letter_keys[tiles[square] & LETTER]
                        main, through = main + worth(points, tiles[square]), 1
                    elif laid == size or not allowed[square] & whole["letters"]:
                        break
                    else:
                        laid, factor = laid + 1, factor * WORD_FACTORS[square]
                        on_letters += LETTER_FACTORS[square] - 1
                        most_on_letter = max(most_on_letter, LETTER_FACTORS[square] - 1)
                        if crossing[square] != NO_WORD:
                            weight = LETTER_FACTORS[square] * WORD_FACTORS[square]
                            crosses += crossing[square] * WORD_FACTORS[square]
                            in_crosses, most_in_cross = (
                                in_crosses + weight,
                                max(most_in_cross, weight),
                            )
                            fitting = allowed[square] & whole["letters"]
                            needs = fitting if _fewer(fitting, needs) else needs
                    if (
                        not (laid and joined)
                        or end == start
                        or (end + 1 < line + SIZE and tiles[end + 1])
                    ):
                        continue
                    # One tile that makes words both ways is listed across.
                    if search.ceilings[through, laid, 0] == WORST or (
                        way and laid == 1 and in_crosses
                    ):
                        continue
                    span, count = search.spans[count], count + 1
                    span["way"], span["start"], span["length"], span["laid"] = (
                        way,
                        start,
                        end + 1 - start,
                        laid,
                    )
                    span["key"], span["through"], span["needs"], span["factor"] = (
                        key,
                        through,
                        needs,
                        factor,
                    )
                    span["fixed"] = main * factor + crosses + BINGO * (laid == RACK_SIZE)
                    span["extra"] = most_on_letter * factor + most_in_cross
                    span["other_extra"] = on_letters * factor + in_crosses - span["extra"]
                    score = span["fixed"] + (factor - 1) * search.ceilings[through, laid, 1]
                    score += span["extra"] * whole["top"] + span["other_extra"] * whole["second"]
                    span["bound"] = goal["per_point"] * score + goal["per_letter"] * span["length"]
                    span["bound"] += search.ceilings[through, laid, 0]
    return count


@traced
def _fewer(letters: int, others: int) -> bool:
    return count_bits(letters) < count_bits(others)


@inlined
def _try_span(
    words: WordMap, points: Array, boards: Boards, i: int, number: int, search: Search
) -> None:
    goal, span = search.goal[0], search.spans[number]
    for place in range(search.counts[span["laid"]]):
        choice = search.choices[span["laid"], place]
        score = span["fixed"] + span["factor"] * choice["points"]
        score += span["extra"] * choice["top"] + span["other_extra"] * choice["second"]
        bound = goal["per_point"] * score + goal["per_letter"] * span["length"] + choice["bonus"]
        fits = ((span["through"] | choice["spells"]) != 0) & (
            choice["letters"] & span["needs"] != 0
        )
        if not fits & (bound >= goal["value"]):
            continue
        # The letters that the blanks stand for, `one` then `two`, are 0 where there is no blank.
        key, blanks = span["key"] + choice["key"], choice["blanks"]
        for one in range(blanks > 1, LETTERS + 1 if blanks > 1 else 1):
            short = key + words.letter_keys[one]
            if blanks and not may_hold(words.one_short, short):
                continue
            for two in range(max(one, 1) if blanks else 0, LETTERS + 1 if blanks else 1):
                whole = short + words.letter_keys[two]
                if may_hold(words.spelling, whole):
                    _try_words(words, points, boards, i, number, place, whole, one, two, search)


@routine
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
                        _offer(
                            blanked | AS_BLANK << TILE_BITS * there,
                            rest - laid[there, 1],
                            number,
                            place,
                            search,
                        )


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
