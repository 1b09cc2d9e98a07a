"""Word lists: the record that word games share, and its reader."""

from __future__ import annotations

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..jit.cache import Tables, cached_tables
from .entries import LONGEST_WORD, LeftOut, ListOptions, Reading, usable_words
from .layout import find_entries, split_lines
from .spelling import BUILT_IN
from .text_file import decode, read_bytes

if TYPE_CHECKING:
    import polars as pl

MOST_LETTERS = 64  # a set of letters is one machine word
_CACHED_FROM = 2**20  # bytes: a smaller list is parsed as fast as it is found on disk
_STRAY_SHARE = 0.01  # of the words, which may be left out to bring the letters within the limit
_DEFAULTS = ListOptions()


@dataclass(frozen=True, eq=False)
class WordList:
    """Different words, sorted by code point, as indexes into an alphabet sorted the same way.

    Word `w` is `text[starts[w] : starts[w + 1]]`.
    """

    alphabet: str
    text: NDArray[np.uint8]  # (letters + LONGEST_WORD,): the spare end lets kernels read in blocks
    starts: NDArray[np.uint32]  # (words + 1,)
    left_out: tuple[LeftOut, ...] = ()
    form: tuple[str, ...] = ()  # how its file was understood; empty for UTF-8 with one word a line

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
    def codes(self) -> NDArray[np.uint32]:
        """The alphabet's code points."""
        return _code_points(self.alphabet)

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
        """The words as strings. Only a short list keeps them, since they are larger than it is."""
        return self._kept_spellings.clone() if len(self.text) < _CACHED_FROM else self._spelt()

    @cached_property
    def _kept_spellings(self) -> pl.Series:
        return self._spelt()

    def as_strings(self) -> list[str]:
        """For plain Python, which must not change it."""
        return self._strings

    @cached_property
    def _strings(self) -> list[str]:
        return self.spellings().to_list()

    def _spelt(self) -> pl.Series:
        import polars as pl

        line_end = len(self.alphabet)
        lines = np.insert(self.letters, self.starts[1:-1].astype(np.intp), line_end)
        text = str(_code_points(self.alphabet + "\n")[lines].data, "utf-32-le")
        return split_lines(text) if len(self) else pl.Series(dtype=pl.String)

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

    def spell(self, words: Sequence[str]) -> WordList:
        """Other words in this alphabet, to be dealt just as they are: so they are not sorted."""
        letters = np.array([*map(self.alphabet.index, "".join(words))], np.uint8)
        return WordList(self.alphabet, _padded(letters), _starts(np.array([*map(len, words)])))


def read_word_list(path: Path | None, options: ListOptions = _DEFAULTS) -> WordList:
    """The words of a file in any ordinary form, or for None the built-in list."""
    if path is None:
        return _built_in()
    data = read_bytes(path, "word list")
    if len(data) < _CACHED_FROM:
        return _parse_short(data, path, options)
    reading = _reading(path, options)
    key = (hashlib.sha256(data).hexdigest(), options, _is_named_as_table(path))
    return _from_tables(cached_tables(__name__, key, lambda: _to_tables(_parse(data, reading))))


def read_words(path: str | Path | None = None) -> list[str]:
    """A word list in any form that the word games take, in lower case. None is the built-in one."""
    return list(read_word_list(None if path is None else Path(path)).as_strings())


def _is_named_as_table(path: Path) -> bool:
    return bool({".csv", ".tsv"} & {suffix.lower() for suffix in path.suffixes})


def _reading(path: Path, options: ListOptions) -> Reading:
    return Reading(f"The word list {path.name}", options, _is_named_as_table(path))


@lru_cache(maxsize=4)
def _parse_short(data: bytes, path: Path, options: ListOptions) -> WordList:
    """Each setting of a sweep asks for the same list."""
    return _parse(data, _reading(path, options))


@cache
def _built_in() -> WordList:
    return read_word_list(BUILT_IN)


def _parse(data: bytes, reading: Reading) -> WordList:
    text, encoding = decode(data, reading.subject, reading.options.encoding)
    if encoding != "UTF-8":
        reading.form.append(f"{encoding} text")
    words = usable_words(find_entries(text, reading), reading)
    del text
    if words.is_empty():
        most = max(reading.left_out, key=lambda left_out: left_out.entries, default=None)
        cause = f"has no usable word, only {most}" if most else "is empty"
        raise reading.error(f"{cause}: give it one word a line")
    codes, alphabet = _spell(words)
    if len(alphabet) > MOST_LETTERS:
        words = _without_rare_letters(words, codes, reading)
        codes, alphabet = _spell(words)
    indexes = np.zeros(sys.maxunicode + 1, np.uint8)
    indexes[_code_points(alphabet)] = np.arange(len(alphabet))
    starts = _starts(words.str.len_chars().to_numpy())
    notes = tuple(reading.left_out), tuple(dict.fromkeys(reading.form))
    return WordList(alphabet, _padded(indexes[codes]), starts, *notes)


def _spell(words: pl.Series) -> tuple[NDArray[np.uint32], str]:
    """The words' code points end to end, and their alphabet."""
    codes = _code_points(words.str.join().item())
    present = np.zeros(sys.maxunicode + 1, np.bool_)
    present[codes] = True
    return codes, "".join(map(chr, np.flatnonzero(present).tolist()))


def _without_rare_letters(
    words: pl.Series, codes: NDArray[np.uint32], reading: Reading
) -> pl.Series:
    counts = np.zeros(sys.maxunicode + 1, np.int64)
    np.add.at(counts, codes, 1)
    letters = np.flatnonzero(counts)
    rare = letters[np.argsort(-counts[letters], kind="stable")[MOST_LETTERS:]]
    stray = words.str.contains_any(list(map(chr, rare.tolist())))
    if stray.sum() > _STRAY_SHARE * len(words):
        raise reading.error(
            f"has {len(letters):,} different letters, and the limit is {MOST_LETTERS}: "
            "use accents='strip', or remove the words with the rarest ones"
        )
    return reading.keep(words, ~stray, f"with letters beyond the commonest {MOST_LETTERS}")


def _to_tables(words: WordList) -> Tables:
    about = json.dumps([words.alphabet, words.left_out, words.form]).encode()
    return {"text": words.text, "starts": words.starts, "about": np.frombuffer(about, np.uint8)}


def _from_tables(tables: Tables) -> WordList:
    alphabet, reasons, form = json.loads(tables["about"].tobytes())
    left_out = tuple(LeftOut(why, count, tuple(examples)) for why, count, examples in reasons)
    return WordList(alphabet, tables["text"], tables["starts"], left_out, tuple(form))


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _padded(letters: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.concatenate([letters, np.zeros(LONGEST_WORD, np.uint8)])


def _starts(lengths: NDArray[np.integer]) -> NDArray[np.uint32]:
    starts = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, dtype=np.uint32, out=starts[1:])
    return starts
