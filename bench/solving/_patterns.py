"""What hangman and Words share: partly shown words, and the listed words that fit them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ...kernels.errors import InputError
from ...kernels.game import Array
from ...kernels.word_lists.entries import LONGEST_WORD
from ...kernels.word_lists.word_list import WordList
from . import Options

BLANK = "_"
_BLANKS = str.maketrans(".-?*", BLANK * 4)
_RECORD = re.compile(r"\[?(\{.*\})[,\]]?")  # alone, or as an item of a list
_NAMED = 10  # words, in an answer


def positions_in(lines: Iterable[str]) -> Iterator[str]:
    """A line of JSON stays whole, since its misses are part of the position."""
    for line in lines:
        if record := _RECORD.fullmatch(line.strip()):
            yield record[1]
        elif text := line.partition("#")[0].strip():
            yield text.strip("\"'\u2018\u2019\u201c\u201d")


def unpack(text: str, options: Options) -> tuple[str, str, Any]:
    """The position, its misses and its lives. An option overrides a key of JSON."""
    given: dict[str, Any] = {"position": text}
    if text.startswith("{"):
        try:
            given = json.loads(text)
        except (ValueError, RecursionError):
            given = {}
    if not isinstance(position := given.get("position"), str):
        raise InputError(f'{text[:40]!r} is not a position: write {{"position": "_a__a_"}}.')
    missed = given.get("missed", "") if options.missed is None else options.missed
    if isinstance(missed, list | tuple | set) and all(isinstance(m, str) for m in missed):
        missed = ",".join(sorted(missed))
    if not isinstance(missed, str):
        raise InputError(f"missed is a {type(missed).__name__}: give the misses as text.")
    return position, missed, given.get("lives") if options.lives is None else options.lives


def read_pattern(text: str, alphabet: str) -> str:
    """From text that is spelt as the list is."""
    pattern = text.translate(_BLANKS)
    if not 1 <= len(pattern) <= LONGEST_WORD:
        raise InputError(
            f"The pattern has {len(pattern)} letters: give 1 to {LONGEST_WORD}, as in _a__a_."
        )
    check_letters(pattern.replace(BLANK, ""), alphabet, f"The pattern {text!r}")
    return pattern


def check_letters(text: str, alphabet: str, subject: str) -> None:
    """A letter that no listed word has is still a letter."""
    if odd := [mark for mark in text if not (mark.isalpha() or mark in alphabet)]:
        raise InputError(f"{subject} holds {odd[0]!r}: write letters, as in _a__a_ --missed es.")


def fitting(words: WordList, pattern: str, missed: str = "") -> tuple[Array, Array]:
    """The words that fit: their places in the list, and their letters (words, length).

    A letter shows with all its copies, so none that is shown is in a blank.
    """
    places = np.flatnonzero(words.lengths == len(pattern))
    may_hide = np.array([letter not in pattern + missed for letter in words.alphabet])
    for at, mark in enumerate(pattern):
        letters = words.text[words.starts[places] + at]
        places = places[
            may_hide[letters] if mark == BLANK else letters == words.alphabet.find(mark)
        ]
    return places, words.text[words.starts[places, None] + np.arange(len(pattern))]


def letter_counts(grid: Array, alphabet: str, tried: str) -> dict[str, int]:
    """How many of the words have each untried letter, from the most down."""
    has = np.zeros((len(grid), len(alphabet)), np.bool_)
    has[np.arange(len(grid))[:, None], grid] = True
    counts = zip(alphabet, has.sum(0).tolist(), strict=True)
    untried = [(letter, count) for letter, count in counts if letter not in tried and len(grid)]
    return dict(sorted(untried, key=lambda item: -item[1]))


def spelt(grid: Array, alphabet: str, all_of_them: bool) -> list[str]:
    rows = grid if all_of_them else grid[:_NAMED]
    return ["".join(alphabet[letter] for letter in row) for row in rows.tolist()]


def say_fitting(count: int, named: list[str]) -> str:
    if not count:
        return "no word of the list fits: check it, or give another list as words=FILE"
    more = f", and {count - len(named):,} more" * (count > len(named))
    found = "1 word fits" if count == 1 else f"{count:,} words fit"
    return f"{found}: {', '.join(named)}{more}" if named else found


def percent(chance: float) -> str:
    """Only certainty is 100.0% or 0.0%."""
    return f"{chance if chance in (0, 1) else min(max(chance, 0.001), 0.999):.1%}"
