"""Where in a text file its words are: under any title, and beside any counts or definitions."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from .entries import ONLY_LETTERS, WORD, Reading, is_word
from .json_lists import json_entries
from .tables import (
    find_separator,
    heading,
    is_number,
    names_words,
    separated_entries,
    table_entries,
)

if TYPE_CHECKING:
    import polars as pl

MOST_LINES = 20_000_000
_SAMPLE_LINES = 1000
_TITLE_LINES = 12
_COMMENT = r'^\s*("?#([^,;\t]|$)|//|;+ |```|%|--\s|<!--|/\*|sep=.$)'
_RULE = r"^[\s|:+]*[-=*_~]{3}[-=*_~\s|:+]*$"
_BEFORE = r"^(?:\d[\d.,]*[.):]?\s+|\d+[.):]|[-*•]\s+)"  # a count, a rank or a bullet
_MARK = r"(?:\s*[:=\t]|\s+(?:[-\u2013\u2014#(\[<{]|//|\d[\d.,e%+-]*(?:\s|$))|\s{2})"
_SMALL_WORDS = frozenset(
    ["a", "an", "the", "of", "to", "or", "and", "in", "that", "with", "for", "is", "it", "as", "on"]
)


def split_lines(text: str) -> pl.Series:
    import polars as pl

    lines: pl.Series = pl.Series([text]).str.split("\n").item()
    return lines


def find_entries(text: str, reading: Reading) -> pl.Series:
    """The pieces of the text that stand where words should."""
    import polars as pl

    if text.count("\n") > MOST_LINES:
        raise reading.error(f"has more than the limit of {MOST_LINES:,} lines: use a part of it")
    if fenced := re.fullmatch(r"\s*```\w*\n(.*)```\s*", text, re.DOTALL):
        text = "\n" + fenced[1]  # as pasted from Markdown, with its lines where they were
    if (entries := json_entries(text, reading)) is not None:
        return pl.Series(entries, dtype=pl.String)
    if re.match(r"\s*<(\?xml|!doctype|html)", text, re.IGNORECASE):
        raise reading.error("is a web page or XML: give the list itself, as text, CSV or JSON")
    if array := re.fullmatch(r"\s*(?:[\w ]+=\s*)?[\[({]\s*(['\"].*)[\])}][;\s]*", text, re.DOTALL):
        text = array[1].replace("\n", " ")  # as pasted from a program
    lines = split_lines(text)
    lines = reading.keep(lines, ~lines.str.contains(_COMMENT), "in comments")
    top = lines.head(200).str.strip_chars().to_list()
    lines = lines.filter(lines.str.contains(r"[^\s,;]") & ~lines.str.contains(_RULE))
    if lines.is_empty():
        return lines
    sample = _sample(lines)
    flagged = sum(bool(re.match(r"[^\s/,;]+/[^\s,;]*(\s|$)", line)) for line in sample)
    counted = len(sample) > 1 and sample[0].isdigit() and not sample[1].isdigit()
    if flagged and (counted or (flagged > 1 and 4 * flagged > len(sample))):
        reading.form.append("a Hunspell dictionary: its stems, without the forms that flags add")
        return lines.slice(int(counted)).str.replace(r"(/|\t|\s+\w\w:).*", "")
    separator = find_separator(lines.gather_every(len(lines) // _SAMPLE_LINES + 1).to_list())
    if separator and (separator == "\t" or not _has_definitions(sample, separator)):
        rows = lines.str.strip_chars(" ").to_list()
        return pl.Series(separated_entries(rows, separator, reading), dtype=pl.String)
    lines = lines.str.strip_chars()
    lines = lines.slice(_count_titles(top, sample, reading))
    return _line_entries(lines, reading)


def _sample(lines: pl.Series) -> list[str]:
    sample: list[str] = lines.gather_every(len(lines) // _SAMPLE_LINES + 1).to_list()
    return [line.strip() for line in sample]


def _has_definitions(sample: list[str], separator: str) -> bool:
    """Whether the separators are only the punctuation of definitions."""
    firsts = [line.partition(separator)[0].split() for line in sample]
    defined = sum(len(first) > 1 and is_word(first[0].rstrip(":")) for first in firsts)
    in_prose = sum(f"{separator} " in line for line in sample)
    return 2 * defined > len(sample) and 2 * in_prose >= sum(separator in line for line in sample)


def _case(line: str) -> str:
    """How the line's first word is written."""
    word = found[0] if (found := re.search(r"[^\W\d_]+", line)) else ""
    return "upper" if word.isupper() else "capital" if word[:1].isupper() else "lower"


def _count_titles(top: list[str], sample: list[str], reading: Reading) -> int:
    """How many lines at the top are a title or a header. `top` still has its blank lines."""
    filled = [k for k, line in enumerate(top) if line.strip(",; \t") and not re.match(_RULE, line)]
    body = sample[1:]
    if not body:
        return 0
    usual, alike = Counter(map(_case, body)).most_common(1)[0]
    single_words = 2 * sum(len(line.split()) == 1 for line in body) >= len(body)
    numbered = 2 * sum(bool(re.search(r"\d", line)) for line in body) > len(body)
    gaps = [k for k in filled[:-1] if k + 1 not in filled]
    column, titles = reading.options.column, 0
    for k in filled[:-1][:_TITLE_LINES]:
        line = top[k].strip('"')
        tokens = line.split()
        unlike = _case(line) != usual and alike >= 0.7 * len(body)
        named = isinstance(column, str) and heading(column) in map(heading, tokens)
        header = any(map(names_words, tokens))
        if numbered and any(map(is_number, tokens)) and len(tokens) == len(body[-1].split()):
            break
        if not (
            line.endswith(":")
            or (re.match(_RULE, top[k + 1]) and len(gaps) < 3)
            or (named and column != "all")
            or (unlike and (header or len(tokens) > 1 or gaps == [k]))
            or (header and reading.named_as_table and not titles)
            or (len(tokens) > 1 and numbered and not any(map(is_number, tokens)) and header)
            or (len(tokens) > 1 and not single_words and gaps == [k] and usual != "lower")
            or (len(tokens) > 1 and single_words and line[0].isupper() and usual == "capital")
            or (single_words and line.isdigit() and not numbered)
        ):
            out_of_order = len(body) > 20 and line > body[0] and body == sorted(body)
            doubtful = header or gaps == [k] or reading.named_as_table or out_of_order
            if doubtful and not titles and is_word(line) and not unlike:
                reading.form.append(f"{line!r} as a word (if it is a title, put # before it)")
            break
        titles += 1
    reading.leave_out([top[k] for k in filled[:titles]], "in the title")
    return titles


def _line_entries(lines: pl.Series, reading: Reading) -> pl.Series:
    """Each line's word, without what stands before and after it."""
    import polars as pl

    plain = lines.str.contains(ONLY_LETTERS)
    words, others = lines.filter(plain), lines.filter(~plain)
    others = others.str.replace(r"[,;]+$", "").str.replace(r"""^"(.*)"$|^'(.*)'$""", "${1}${2}")
    spaced = others.str.contains(r"\s")
    mostly_spaced = 2 * spaced.sum() > len(lines)
    column = reading.options.column
    if mostly_spaced and column == "all":
        reading.form.append("every word of each line")
        return lines.str.extract_all(r"[\w'\u2019-]+").explode().drop_nulls()
    if mostly_spaced and isinstance(column, int):
        return pl.Series(table_entries(map(str.split, lines), reading), dtype=pl.String)
    bare = others.str.replace(f"(?:{_BEFORE})+", "").str.replace(f"^(\\S+?){_MARK}.*", "${1}")
    if 5 * bare.str.contains(r"^\p{Lu}{2,}\s.*\p{Ll}").sum() > len(lines):
        bare = bare.str.replace(r"^(\p{Lu}+)\s.*", "${1}")  # as in Scrabble lists
    if 2 * bare.str.contains(r"\s").sum() > len(lines):
        if len(lines) == 1 and len(bare[0].split()) > 2:
            reading.form.append("separated by spaces")
            return pl.Series(lines[0].split())
        _check_definitions(_sample(bare), reading)
        bare = bare.str.replace(r"\s.*", "")
    if ((bare != others) & bare.str.contains(f"^{WORD}$")).any():
        reading.form.append("one word a line, without the counts or definitions beside it")
    return pl.concat([words, bare.zip_with(bare.str.contains(ONLY_LETTERS), others)])


def _check_definitions(sample: list[str], reading: Reading) -> None:
    """Lines of several words may also be phrases, rows of words, or prose."""
    rows = [line.split() for line in sample if line]
    firsts = [row[0].lower() for row in rows]
    tails = [token for row in rows for token in row[1:]]
    explained = sum(
        any(token in _SMALL_WORDS or not is_word(token) for token in row[1:]) for row in rows
    )
    prose = 8 * sum(first in _SMALL_WORDS for first in firsts) > max(len(rows), 8)
    if prose or (3 * explained < len(rows) and len(set(tails)) > 0.7 * len(tails)):
        raise reading.error(
            f"has several words a line, as in {sample[0][:30]!r}: choose column=1 for the first "
            "of each, or column='all'"
        )
