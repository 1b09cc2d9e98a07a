"""What the words that a strategy loses have in common. docs/statistics.md gives the test."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...folder.lookup import Lookup
from ...statistics.intervals import ALPHA
from ...statistics.tally import Integers, Numbers

MOST_WORDS = 1 << 16  # that are studied, evenly spaced among those that came up
_FEWEST_WORDS = 20  # with a feature, for it to be tested
_LEAST_RATIO = 1.5  # many words show differences too small to matter
_MOST_SPELLINGS = 3

Kind = Literal["shorter", "longer", "letter", "start", "ending", "double"]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Feature:
    """Words that are lost clearly more often than others."""

    kind: Kind
    text: str  # the letters, or the length at which the group ends
    words: int
    lost: float  # the mean of their shares of games lost
    usual: float  # the same for the other lengths, or for all words of the same lengths

    @property
    def stands_out(self) -> bool:
        return self.lost > _LEAST_RATIO * self.usual or 1 - self.usual > _LEAST_RATIO * (
            1 - self.lost
        )


class Spellings:
    """The features of a lookup table's words. Strategies meet the same words, and share them."""

    def __init__(self, lookup: Lookup, column: str) -> None:
        self._lookup, self._column = lookup, column
        self._codes: Integers = np.empty(0, np.intp)

    def features_of(self, codes: Integers, lost: Floats) -> tuple[Feature, ...]:
        """Given each word's share of games lost. Length comes first, and then the surest."""
        if len(codes) < 2 * _FEWEST_WORDS or lost.min() == lost.max():
            return ()
        if not np.array_equal(codes, self._codes):
            self._read(codes)
        words, losses = np.bincount(self._lengths), np.bincount(self._lengths, lost)
        needed = math.log((len(self._names) + 2 * np.count_nonzero(words)) / ALPHA)
        usual = (losses / np.maximum(words, 1))[self._lengths]
        return (*_by_length(words, losses, needed), *self._by_spelling(lost, usual, needed))

    def _read(self, codes: Integers) -> None:
        words = self._lookup.values(self._column, codes).fill_null("")
        self._codes, self._lengths = codes, words.str.len_chars().to_numpy().astype(np.intp)
        groups = {name: rows for name, rows in _groups(words) if len(rows) >= _FEWEST_WORDS}
        self._names = sorted(groups)
        self._rows = [groups[name].to_numpy() for name in self._names]

    def _by_spelling(self, lost: Floats, usual: Floats, needed: float) -> list[Feature]:
        found = []
        for (kind, text), rows in zip(self._names, self._rows, strict=True):
            seen, expected = float(lost[rows].sum()), float(usual[rows].sum())
            feature = Feature(kind, text, len(rows), seen / len(rows), expected / len(rows))
            if (
                surprise := _surprise(len(rows), feature.lost, feature.usual)
            ) > needed and feature.stands_out:
                found.append((surprise, feature, rows))
        kept: list[Feature] = []
        is_covered = np.zeros(len(lost), bool)
        for _, feature, rows in sorted(found, key=lambda each: -each[0]):
            if is_covered[rows].mean() < 0.5:  # "-zes" adds nothing to "z"
                is_covered[rows] = True
                kept.append(feature)
        return kept[:_MOST_SPELLINGS]


def _groups(words: pl.Series) -> Iterator[tuple[tuple[Kind, str], pl.Series]]:
    """The rows with each feature, one kind at a time: a table of them all would take 80 MB."""
    letters = set(words.str.join().item())
    for letter in letters:
        yield ("letter", letter), words.str.contains(letter, literal=True).arg_true()
    yield ("double", ""), words.str.contains_any([2 * letter for letter in letters]).arg_true()
    word, numbered = pl.col("word"), pl.DataFrame({"word": words}).with_row_index("row")
    for size in (2, 3):
        longer = numbered.filter(word.str.len_chars() > size)
        ends: dict[Kind, pl.Expr] = {"start": word.str.head(size), "ending": word.str.tail(size)}
        for kind, end in ends.items():
            common = (
                longer.group_by(end).agg("row").filter(pl.col("row").list.len() >= _FEWEST_WORDS)
            )
            for text, rows in zip(common["word"], common["row"], strict=True):
                yield (kind, text), rows


def _by_length(words: Integers, losses: Numbers, needed: float) -> list[Feature]:
    """The surest split of the words into the shorter and the longer."""
    best, usual = [], losses.sum() / words.sum()
    for length in np.flatnonzero(words).tolist():
        groups: dict[Kind, slice] = {"shorter": slice(length + 1), "longer": slice(length, None)}
        for kind, group in groups.items():
            count, seen = int(words[group].sum()), float(losses[group].sum())
            if min(count, words.sum() - count) < _FEWEST_WORDS:
                continue
            others = max(0.0, float((losses.sum() - seen) / (words.sum() - count)))
            feature = Feature(kind, str(length), count, seen / count, others)
            if (surprise := _surprise(count, feature.lost, usual)) > needed and feature.stands_out:
                needed, best = surprise, [feature]
    return best


def _surprise(words: int, lost: float, usual: float) -> float:
    """Hoeffding's bound: chance gives so large a mean of shares under exp(-this) of the time."""
    if not min(lost, 1) > usual > 0:
        return 0.0
    won = (1 - lost) * math.log((1 - lost) / (1 - usual)) if lost < 1 else 0.0
    return words * (lost * math.log(lost / usual) + won)
