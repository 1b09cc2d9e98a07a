"""The spans of a board that a rack could fill, each with a bound on its value. See `search.py`."""

import numpy as np

from ...game import Array
from ...jit.bits import count_bits
from ...jit.compiling import inlined
from ...jit.tracing import traced
from .board import ANY_LETTER, NO_WORD, Boards, worth
from .moves import BINGO, CENTRE, LETTER, LETTER_FACTORS, SIZE, WORD_FACTORS
from .search import WORST, Search
from .tiles import RACK_SIZE
from .word_map import WordMap


@inlined
def set_ceilings(size: int, search: Search) -> None:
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
def list_spans(
    words: WordMap, points: Array, boards: Boards, i: int, size: int, search: Search
) -> int:
    goal, whole, count = search.goal[0], search.choices[size, 0], 0
    is_empty = True
    for tile in boards.tiles[i, 0]:
        is_empty &= tile == 0
    for way in range(1 if is_empty else 2):
        tiles, allowed = boards.tiles[i, way], boards.allowed[i, way]
        crossing = boards.crossing[i, way]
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
                            in_crosses += weight
                            most_in_cross = max(most_in_cross, weight)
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
                    span["way"], span["start"], span["length"] = way, start, end + 1 - start
                    span["laid"], span["key"], span["through"] = laid, key, through
                    span["needs"], span["factor"] = needs, factor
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
