"""From a file's entries to words: which are left out, and how the rest are spelt."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError

if TYPE_CHECKING:
    import polars as pl

LONGEST_WORD = 64  # a set of positions is one machine word
WORD = r"\p{L}[\p{L}\p{M}]*"  # many scripts write their vowels as marks
ONLY_LETTERS = f"^{WORD}$"
_ACCENT = "[\u0300-\u036f]"
# Letters that Unicode does not split into a plain letter and an accent.
_FOLDED = {"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "ß": "ss"}  # noqa: RUF001


class ListOptions(NamedTuple):
    """How to read a list. `WordGame` describes each."""

    proper_names: bool = False
    accents: str = "keep"
    column: int | str | None = None
    encoding: str | None = None


class LeftOut(NamedTuple):
    """The entries of a file that were not taken, for one reason."""

    reason: str
    entries: int
    examples: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.entries:,} {self.reason} (such as {', '.join(map(repr, self.examples))})"


@dataclass
class Reading:
    """One file being read, and what there is to tell its owner."""

    subject: str  # starts an error
    options: ListOptions
    named_as_table: bool  # .csv or .tsv, where a header is the custom
    form: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    def error(self, cause_and_fix: str) -> InputError:
        return InputError(f"{self.subject} {cause_and_fix}.")

    def leave_out(self, entries: list[str], reason: str, count: int | None = None) -> None:
        if entries:
            examples = tuple(entry.strip()[:20] for entry in entries[:3])
            self.left_out.append(LeftOut(reason, count or len(entries), examples))

    def keep(self, entries: pl.Series, usable: pl.Series, reason: str) -> pl.Series:
        if usable.all():
            return entries
        others = entries.filter(~usable)
        examples = others.unique().bottom_k(3).sort().to_list()
        self.leave_out(examples, reason, len(others))
        return entries.filter(usable)


def is_word(entry: str) -> bool:
    return entry.isalpha() or (
        entry[:1].isalpha() and all(unicodedata.category(sign)[0] in "LM" for sign in entry)
    )


def strip_accents(text: str) -> str:
    """Lower-case text as `accents="strip"` spells it."""
    text = unicodedata.normalize("NFC", re.sub(_ACCENT, "", unicodedata.normalize("NFD", text)))
    for letter, plain in _FOLDED.items():
        text = text.replace(letter, plain)
    return text


def usable_words(entries: pl.Series, reading: Reading) -> pl.Series:
    """The different words among these entries, sorted and in lower case."""
    words = entries.str.strip_chars()
    words = words.filter(words != "")
    words = reading.keep(words, words.str.contains(ONLY_LETTERS), "with more than letters")
    capitals = words.str.contains(r"[\p{Lu}\p{Lt}]")
    if capitals.any():
        # Different entries are counted, so that repeats cannot tip the balance.
        names, lower = words.filter(capitals).n_unique(), words.filter(~capitals)
        others = lower.head(5 * names).n_unique()  # enough to settle it, as a rule
        if others <= 4 * names:
            others = lower.n_unique()
        if names <= others and not reading.options.proper_names:
            german = 4 * names > others and 20 * words.str.contains("[äöüß]").sum() > len(words)
            kinds = "them, and German nouns" if german else "them"
            reason = f"with capitals, taken for proper names: proper_names=True keeps {kinds}"
            words = reading.keep(words, ~capitals, reason)
        else:
            words = words.str.replace_all("İ", "i").str.to_lowercase().str.normalize("NFC")
    if reading.options.accents == "strip":
        words = words.str.normalize("NFD").str.replace_all(_ACCENT, "").str.normalize("NFC")
        words = words.str.replace_many(_FOLDED)
    short = words.str.len_chars() <= LONGEST_WORD
    words = reading.keep(words, short, f"of over {LONGEST_WORD} letters").sort()
    return reading.keep(words, words.ne_missing(words.shift()), "repeated")
