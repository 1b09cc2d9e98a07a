"""The spans of a board that a rack could fill, each with a bound on its value. See `search.py`.

The board's 30 lines are laid end to end, each with one more *place* for its edge, and the free
places are listed. A span is then some neighbours in that list, with the tiles beside and between
them. So all spans that lay k tiles take the same k steps, and vector code weighs 16 at once.

    line   . . C A T . . S . edge
    list   0 1       2 3   4 5       span 1 with two tiles laid is .CAT. and with three .CAT..S
"""

from typing import Any

import numpy as np

from ...game import Array
from ...jit.bits import as_int, literal, lowest_member, resize, select
from ...jit.blocks.in_lanes import in_lanes
from ...jit.compiling import routine
from ...jit.intrinsics import bit_length, equal_bytes
from ...jit.tracing import Bits, traced
from .board import NO_WORD, Boards
from .choices import LEAST, NEVER, ROW
from .moves import AS_BLANK, BINGO, LETTER, LETTER_FACTORS, SIZE, WORD_FACTORS
from .tiles import RACK_SIZE

LINE = SIZE + 1  # places
FIRST_DOWN = SIZE * LINE  # the first place of the columns
STRIDE = 544  # the span that lays k tiles from free place n is number `k * STRIDE + n`
BANDS = 128  # of upper bounds, which is sorting enough
NO_SPAN = 0

_BLOCK, _SCANNED = 16, 64  # lanes
_CLOSED = -1
_NO_PLACE = -2
_CENTRE = SIZE // 2 * (LINE + 1)
_ALL = (RACK_SIZE + 1) * STRIDE

FREE_SQUARES = np.dtype(
    [
        ("count", np.int64),
        ("centre", np.int16),  # its place, if the board is empty
        ("takes", np.uint32, STRIDE),  # by place: the letters that a word may have there
        # By free place. The first is an edge.
        ("place", np.int16, STRIDE),
        ("key", np.uint64, STRIDE),  # summed over all the tiles before it
        ("points", np.uint16, STRIDE),  # likewise
        ("allowed", np.uint32, STRIDE),
        ("crossing", np.int16, STRIDE),
        ("letter_factor", np.uint16, STRIDE),
        ("word_factor", np.uint16, STRIDE),
        ("top", np.int16, STRIDE),  # the points of the best tile that it allows, or _CLOSED
    ],
    align=True,
)
# A play scores `fixed + factor * its tiles' points`, and more for each tile on a premium or in a
# crossing word: at most `extra` times its top tile and `other_extra` times its second, and at most
# `most_extra` in all.
SPANS = np.dtype(
    [
        ("highest", np.int64),
        ("band_shift", np.int64),
        ("band", np.int64),  # the one being tried
        ("bands", np.uint16, BANDS),  # the first untried span in each
        ("listed", np.uint16, _ALL),
        # By span.
        ("bound", np.int32, _ALL),
        ("next", np.uint16, _ALL),  # in its band
        *((name, np.uint16, _ALL) for name in ("fixed", "factor")),
        *((name, np.uint16, _ALL) for name in ("extra", "other_extra", "most_extra")),
        # Which of its free squares, from 0, are the first and the last in a crossing word.
        *((name, np.uint8, _ALL) for name in ("first_cross", "last_cross")),
    ],
    align=True,
)


@routine
def list_free_squares(letter_keys: Array, points: Array, boards: Boards, i: int, free: Any) -> None:
    """Of the lines in reach of a tile.

    To spare a branch, each square is written down, and the next overwrites it if it is taken.
    """
    key, total, n = np.uint64(0), 0, np.uint64(1)
    free.place[0], free.key[0], free.points[0] = -1, 0, 0
    rows = columns = 0  # that have tiles
    for row in range(SIZE):
        taken = ~as_int(equal_bytes(boards.tiles[i], row * SIZE, 0, np.uint16(0))) & (1 << SIZE) - 1
        rows, columns = rows | (taken != 0) << row, columns | taken
    free.centre = _NO_PLACE if rows else _CENTRE
    for way in range(2):
        lines = columns if way else rows or 1 << SIZE // 2  # the first play is listed across only
        in_reach = lines | lines << 1 | lines >> 1
        tiles, allowed = boards.tiles[i, way], boards.allowed[i, way]
        crossing = boards.crossing[i, way]
        for line in range(SIZE):
            start = (way * SIZE + line) * LINE
            for along in range(SIZE if in_reach >> line & 1 else 0):
                square, place = np.uint64(line * SIZE + along), np.uint64(start + along)
                tile, letters = tiles[square], allowed[square]
                letter = np.uint64(tile & LETTER)
                free.takes[place] = select(tile == 0, letters, 1 << (tile & LETTER))
                free.place[n], free.key[n], free.points[n] = place, key, total
                free.allowed[n], free.crossing[n] = letters, crossing[square]
                free.letter_factor[n] = LETTER_FACTORS[square]
                free.word_factor[n] = WORD_FACTORS[square]
                key += letter_keys[letter]
                total += points[letter] * (tile < AS_BLANK)
                n += np.uint64(tile == 0)
            free.place[n], free.key[n], free.points[n] = start + SIZE, key, total
            free.allowed[n] = 0
            n += np.uint64(1)
    free.count = n


@routine
def list_spans(choices: Any, free: Any, to_beat: int, spans: Any) -> None:
    """Those that may reach `to_beat`, in bands of about two points."""
    for first in range(1, free.count, _BLOCK):
        _fit_tiles(choices, free, first)
    for first in range(1, free.count, _BLOCK):
        _weigh_spans(choices, free, spans, first)
    bounds, listed, bands = spans.bound, spans.listed, spans.bands
    least, highest, count = max(to_beat, LEAST), LEAST, 0
    for laid in range(1, choices.size + 1):
        for first in range(1, free.count, _SCANNED):
            row = laid * STRIDE + first
            reaching = _reaching(spans, row, least) & _first(free.count - first)
            while reaching:
                span, reaching = np.uint64(row + lowest_member(reaching)), reaching & reaching - 1
                listed[np.uint64(count)], count = span, count + 1
                highest = max(highest, bounds[span])
    shift = bit_length(2 * choices.per_point + choices.per_letter) - 1
    spans.highest, spans.band_shift, spans.band = highest, shift, 0
    for number in range(BANDS):
        bands[number] = NO_SPAN
    for number in range(count):
        span = listed[number]
        band = np.uint64(min(highest - bounds[span] >> shift, BANDS - 1))
        spans.next[span], bands[band] = bands[band], span


@traced
def _first(lanes: int) -> Any:
    """As a set. It is all of them from 64 on."""
    return as_int(~(~literal(0, resize(lanes, 64)) << lanes))


def at_least(value: Bits, least: Bits) -> Bits:
    """In a traced function: compares 32 bits with a sign, which `Bits` do not have."""
    return (value - least) >> 31 == 0


def extra_points(extra: Bits, other: Bits, most: Bits, top: Bits, second: Bits) -> Bits:
    """In a traced function: the most that two such best tiles can gain on a span."""
    points = extra * top + other * second
    return select(points < most, points, most)


def _larger(one: Bits, other: Bits) -> Bits:
    return select(one > other, one, other)


@in_lanes(_SCANNED)
def _reaching(spans: Any, first: int, least: int) -> Bits:
    return at_least(spans.bound[first], least)


@in_lanes(_BLOCK)
def _fit_tiles(choices: Any, free: Any, first: int) -> None:
    allowed = free.allowed[first]
    above_top = literal(0, free.top[first])
    for slot in range(RACK_SIZE):
        fits = allowed & choices.slot_letters.one(slot) != 0
        above_top = _larger(above_top, select(fits, choices.slot_points.one(slot) + 1, 0))
    free.top[first] = above_top + _CLOSED


@in_lanes(_BLOCK)
def _weigh_spans(choices: Any, free: Any, spans: Any, first: int) -> None:
    """All the spans from these free places. One that cannot be played gets the bound NEVER."""
    whole = choices.size * ROW
    rack_top, rack_second = choices.top.one(whole), choices.second.one(whole)
    start, points_before = free.place[first - 1] + 1, free.points[first - 1]
    zero = literal(0, start)
    factor, is_open, on_centre = zero + 1, zero == 0, zero != 0
    crossing_points = first_cross = last_cross = zero
    # How many more times tiles count, on letter premiums and in crossing words: in all, the most
    # on one square, and times the points of each square's best tile.
    on_letters = most_on_letter = tops_on_letters = zero
    in_crosses = most_in_cross = tops_in_crosses = zero
    for laid in range(1, RACK_SIZE + 1):
        last, span = first + laid - 1, first + laid * STRIDE
        top, crossing = free.top[last], free.crossing[last]
        letter_factor, word_factor = free.letter_factor[last], free.word_factor[last]
        is_open &= top != _CLOSED
        on_centre |= free.place[last] == free.centre
        factor *= word_factor
        on_letters += letter_factor - 1
        most_on_letter = _larger(most_on_letter, letter_factor - 1)
        tops_on_letters += top * (letter_factor - 1)

        crosses = crossing != NO_WORD
        first_cross = select(in_crosses == 0, laid - 1, first_cross)
        last_cross = select(crosses, laid - 1, last_cross)
        cross_factor = select(crosses, word_factor, 0)
        crossing_points += crossing * cross_factor
        weight = letter_factor * cross_factor
        in_crosses += weight
        most_in_cross = _larger(most_in_cross, weight)
        tops_in_crosses += top * weight

        length = free.place[last + 1] - start
        through = length != laid
        if laid == 1:  # one tile that makes words both ways is listed across
            joins = through & ~(crosses & (start >= FIRST_DOWN))
        else:
            joins = through | (in_crosses != 0) | on_centre
        fixed = (free.points[last + 1] - points_before) * factor + crossing_points
        fixed += BINGO * (laid == RACK_SIZE)
        extra = most_on_letter * factor + most_in_cross
        other_extra = on_letters * factor + in_crosses - extra
        most_extra = tops_on_letters * factor + tops_in_crosses

        most_value, most_points = (
            select(through, most.one(2 * laid + 1), most.one(2 * laid))
            for most in (choices.most_value, choices.most_points)
        )
        score = fixed + (factor - 1) * most_points
        score += extra_points(extra, other_extra, most_extra, rack_top, rack_second)
        bound = choices.per_point * resize(score, 32) + choices.per_letter * length + most_value
        spans.bound[span] = select(is_open & joins, bound, NEVER)
        spans.fixed[span], spans.factor[span] = fixed, factor
        spans.extra[span], spans.other_extra[span] = extra, other_extra
        spans.most_extra[span] = most_extra
        spans.first_cross[span], spans.last_cross[span] = first_cross, last_cross
