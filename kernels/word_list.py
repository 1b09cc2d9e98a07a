"""Word lists: the record that word games share, and its reader."""

from __future__ import annotations

import hashlib
import sys
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .text_file import read_text

if TYPE_CHECKING:
    import polars as pl

BUILT_IN = Path(__file__).parent / "data" / "wbritish.txt"
MOST_LETTERS = 64  # a set of letters is one machine word
LONGEST_WORD = 64  # and so is a set of positions
_ONLY_LETTERS = r"^\p{L}[\p{L}\p{M}]*$"  # many scripts write their vowels as marks


class LeftOut(NamedTuple):
    """The entries of a file that were not taken, for one reason."""

    reason: str
    entries: int
    examples: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.entries:,} {self.reason} (such as {', '.join(map(repr, self.examples))})"


@dataclass(frozen=True, eq=False)
class WordList:
    """Different words, sorted by code point, as indexes into an alphabet sorted the same way.

    Word `w` is `text[starts[w] : starts[w + 1]]`.
    """

    alphabet: str
    text: NDArray[np.uint8]  # (letters + LONGEST_WORD,): the spare end lets kernels read in blocks
    starts: NDArray[np.uint32]  # (words + 1,)
    left_out: tuple[LeftOut, ...] = ()

    def __post_init__(self) -> None:
        self.text.flags.writeable = self.starts.flags.writeable = False

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def letters(self) -> NDArray[np.uint8]:
        """All the words' letters, end to end."""
        return self.text[:-LONGEST_WORD]

    @cached_property
    def lengths(self) -> NDArray[np.uint8]:
        return np.diff(self.starts).astype(np.uint8)

    @cached_property
    def longest(self) -> int:
        return int(self.lengths.max(initial=0))

    @cached_property
    def digest(self) -> str:
        """A hash of the alphabet and the words, whatever file they came from."""
        content = hashlib.sha256(f"{self.alphabet} {len(self)} ".encode())
        content.update(self.lengths.data)
        content.update(self.letters.data)
        return content.hexdigest()[:32]

    def spellings(self) -> pl.Series:
        """The words as strings."""
        import polars as pl

        line_end = len(self.alphabet)
        lines = np.insert(self.letters, self.starts[1:-1].astype(np.intp), line_end)
        text = str(_code_points(self.alphabet + "\n")[lines].data, "utf-32-le")
        return _lines(text) if len(self) else pl.Series(dtype=pl.String)

    def subset(self, chosen: NDArray[np.bool_]) -> WordList:
        """The words where `chosen` is true, in the same alphabet."""
        letters = self.letters[np.repeat(chosen, self.lengths)]
        return WordList(self.alphabet, _padded(letters), _starts(self.lengths[chosen]))

    def in_alphabet(self, alphabet: str) -> WordList:
        """The same words, as indexes into a sorted alphabet that includes this one."""
        if alphabet == self.alphabet:
            return self
        indexes = np.array([alphabet.index(letter) for letter in self.alphabet], np.uint8)
        return replace(self, alphabet=alphabet, text=_padded(indexes[self.letters]))


def read_word_list(path: Path | None) -> WordList:
    """The words of a UTF-8 file that has one a line, or for None the built-in list."""
    if path is None:
        return _built_in()
    words, left_out = _usable_words(_lines(read_text(path, "word list")))
    if words.is_empty():
        cause = f"has no usable word, only {left_out[0]}" if left_out else "is empty"
        raise InputError(f"The word list {path} {cause}: give it one word a line.")
    codes = _code_points(words.str.join().item())
    present = np.zeros(sys.maxunicode + 1, np.bool_)
    present[codes] = True
    alphabet = "".join(map(chr, np.flatnonzero(present).tolist()))
    if len(alphabet) > MOST_LETTERS:
        raise InputError(
            f"The word list {path} has {len(alphabet):,} different letters, and the limit is "
            f"{MOST_LETTERS}: remove the words with the rarest ones."
        )
    indexes = np.zeros(len(present), np.uint8)
    indexes[_code_points(alphabet)] = np.arange(len(alphabet))
    lengths = words.str.len_chars().to_numpy()
    return WordList(alphabet, _padded(indexes[codes]), _starts(lengths), left_out)


@cache
def _built_in() -> WordList:
    return read_word_list(BUILT_IN)


def _usable_words(lines: pl.Series) -> tuple[pl.Series, tuple[LeftOut, ...]]:
    """The different words among these lines, sorted and in lower case, and what was left out."""
    left_out = []

    def keep(entries: pl.Series, usable: pl.Series, reason: str) -> pl.Series:
        if usable.all():
            return entries
        others = entries.filter(~usable)
        examples = tuple(others.sort().head(3).str.head(20))
        left_out.append(LeftOut(reason, len(others), examples))
        return entries.filter(usable)

    words = lines.str.strip_chars()
    words = words.filter(words != "")
    words = keep(words, words.str.contains(_ONLY_LETTERS), "with more than letters")
    lower_case = ~words.str.contains(r"[\p{Lu}\p{Lt}]")
    if 2 * lower_case.sum() >= len(words):
        words = keep(words, lower_case, "with capitals, taken for proper names")
    else:
        words = words.str.to_lowercase().str.normalize("NFC")
    words = keep(words, words.str.len_chars() <= LONGEST_WORD, f"of over {LONGEST_WORD} letters")
    words = words.sort()
    return keep(words, words.ne_missing(words.shift()), "repeated"), tuple(left_out)


def _lines(text: str) -> pl.Series:
    import polars as pl

    return pl.Series([text]).str.split("\n").item()


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _padded(letters: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.concatenate([letters, np.zeros(LONGEST_WORD, np.uint8)])


def _starts(lengths: NDArray[np.integer]) -> NDArray[np.uint32]:
    starts = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, dtype=np.uint32, out=starts[1:])
    return starts
