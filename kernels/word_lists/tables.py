"""Word lists as tables: finding the separator, the header and the column of words."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from .entries import Reading, is_word

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_SAMPLE_ROWS = 2000
_TOP_ROWS = 12  # a header is no further down
_WORD_HEADING = re.compile(
    r"(the |head|key|target ?)?words?( ?(list|form))?|mots?|wort|wörter|woord(en)?|palabras?"
    r"|palavras?|parol[ae]|słow[oa]|слов[оа]"  # noqa: RUF001
)
_NEAR_HEADING = re.compile(
    r"terms?|lemmas?|tokens?|entry|entries|spelling|ortho|vocabulary|\w+ word"
)
_OTHER_HEADING = re.compile(
    r"id|no|rank|index|count|freq(uency)?|length|score|definition|meaning|description|hint|clue"
    r"|category|type|pos|part of speech|notes?|translation|example|level|difficulty|name|text"
    r"|english|french|german|spanish|italian|polish|russian|language|answer|question|front|back"
)
_NUMBER = re.compile(r"[-+$(#]?[\d.,' \xa0\u202f]*\d(e[-+]?\d+)?[.)%]?", re.IGNORECASE)
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "?"}

Row = Sequence[str]


def heading(cell: str) -> str:
    """A column's name, in the form in which names are compared."""
    return re.sub(r"[\W_]+", " ", cell).strip().lower()


def names_words(cell: str) -> bool:
    return any(names.fullmatch(heading(cell)) for names in (_WORD_HEADING, _NEAR_HEADING))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def find_separator(sample: list[str]) -> str | None:
    """The separator that most lines have, and that sets the most words apart."""

    def merit(separator: str) -> tuple[float, int]:
        rows = [[_bare(cell) for cell in line.split(separator)] for line in sample]
        return sum(any(map(is_word, row)) for row in rows), sum(len(row) > 1 for row in rows)

    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in sample]
    found = [
        separator
        for separator in SEPARATORS
        if sum(separator in line for line in unquoted[1:] or unquoted) * 2
        >= max(len(sample) - 1, 1)
    ]
    best = max(found, key=merit, default=None)
    return best if best and 10 * merit(best)[0] > len(sample) else None  # else it is in numbers


def separated_entries(lines: list[str], separator: str, reading: Reading) -> list[str]:
    """The words of CSV or its like."""
    form, left_out = list(reading.form), list(reading.left_out)

    def read(quoting: bool) -> list[str]:
        reading.form[:] = [*form, f"separated by {SEPARATORS[separator]}"]
        reading.left_out[:] = left_out
        rows: Iterable[Row] = (line.split(separator) for line in lines)
        if quoting:
            ended = (line.replace(f'" {separator}', f'"{separator}') + "\n" for line in lines)
            rows = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
        return table_entries(rows, reading)

    try:
        return read(quoting=True)
    except csv.Error:  # a stray quote, which would swallow the rows after it
        return read(quoting=False)


def table_entries(rows: Iterable[Row], reading: Reading, header: Row | None = None) -> list[str]:
    """The cells that hold the words. Without a `header`, one is looked for."""
    rest = (row for row in rows if any(row))
    top = [[_bare(cell) for cell in row] for row in islice(rest, _SAMPLE_ROWS)]
    if header is None:
        header, top = _split_header(top, reading)
    column = reading.options.column
    named = [heading(cell) for cell in header]
    if isinstance(column, str) and heading(column) in named:
        place = named.index(heading(column))
    elif column == "all" or (column is None and not header and _is_run_of_words(top)):
        reading.form.append("every cell a word")
        return [_bare(cell) for row in chain(top, rest) for cell in row]
    elif column is None:
        place = _word_column(header, top, reading)
    elif isinstance(column, int) and column <= max(map(len, top), default=0):
        place = column - 1
    else:
        width = max(map(len, top), default=0)
        choices = ", ".join(map(repr, header[:8])) or f"1 to {width}"
        raise reading.error(f"has no column {column!r}: choose from {choices}")
    name = f" ({header[place]!r})" if place < len(header) else ""
    reading.form.append(f"the words in column {place + 1}{name}")
    if not header and top and not any(map(is_number, top[0])):
        first = "".join(top[0][place:][:1])
        if is_word(first):
            reading.form.append(f"no header (if {first!r} is one, give column={first!r})")
    cells, wordless = [], []
    for row in chain(top, rest):
        if not (cell := _bare(row[place]) if place < len(row) else ""):
            wordless.append(" ".join(row))
        elif len(header) < 2 or row != header:  # joined files repeat their header
            cells.append(cell)
    reading.leave_out(wordless, "with no word")
    return cells


def _bare(cell: str) -> str:
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] + cell[-1] in ('""', "''", "“”")
    return cell[1:-1].strip() if quoted else cell


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _split_header(rows: list[list[str]], reading: Reading) -> tuple[Row, list[list[str]]]:
    """The header, if there is one, and the rows under it and under any title."""
    if len(rows) < 2:
        alone = rows and reading.named_as_table and _is_header(rows[0], [], reading, first=False)
        return (rows[0], []) if alone else ([], rows)
    widths = sorted(sum(map(bool, row)) for row in rows)
    usual = widths[len(widths) // 2]
    full_rows = 0
    for k, row in enumerate(rows[: min(_TOP_ROWS, len(rows) - 1)]):
        filled = [cell for cell in row if cell]
        if len(filled) < min(usual, 2) or (usual == 1 and len(filled) == 1 and " " in filled[0]):
            continue
        if _is_header(row, rows[k + 1 :], reading, first=not full_rows):
            # Names of groups of columns may stand above the columns' own.
            last = k + _is_header(rows[k + 1], rows[k + 2 :], reading, first=False)
            reading.leave_out([" ".join(above) for above in rows[:last]], "in the title")
            return rows[last], rows[last + 1 :]
        full_rows += 1
    titles = 0
    while usual > 1 and sum(map(bool, rows[titles])) == 1:
        title = "".join(rows[titles])
        lower_below = any(cell.islower() and is_word(cell) for cell in rows[-1])
        if is_word(title) and (title.islower() or not lower_below):
            break
        titles += 1
    reading.leave_out([" ".join(above) for above in rows[:titles]], "in the title")
    return [], rows[titles:]


def _is_header(row: Row, below: Sequence[Row], reading: Reading, first: bool) -> bool:
    labels = {place: cell for place, cell in enumerate(row) if cell}
    if not labels or any(map(is_number, labels.values())):
        return False
    column = reading.options.column
    asked = heading(column) if isinstance(column, str) and column != "all" else None
    if first and asked and asked in map(heading, labels.values()):
        return True
    columns = {place: _column(below[:200], place) for place in labels}
    for_words = any(map(names_words, labels.values()))
    known = sum(
        names_words(cell) or bool(_OTHER_HEADING.fullmatch(heading(cell)))
        for cell in labels.values()
    )
    above_numbers = any(
        labels[place].lower() not in _MISSING and sum(map(is_number, cells)) > 0.7 * len(cells)
        for place, cells in columns.items()
    )
    if not first:
        return for_words and (above_numbers or known == len(labels) > 1)
    above_phrases = any(
        " " not in labels[place] and sum(" " in cell for cell in cells) > max(0.8 * len(cells), 1)
        for place, cells in columns.items()
    )
    if above_numbers or (known and above_phrases) or (known > 1 and 2 * known > len(labels)):
        return True
    if any(labels[place] in cells for place, cells in columns.items()):
        return False
    other_case = all(cell[0].isupper() for cell in labels.values()) and all(
        sum(cell[0].isupper() for cell in cells) < len(cells) / 10 for cells in columns.values()
    )
    short = all(cell.count(" ") < 2 for cell in labels.values())
    return short and ((for_words and reading.named_as_table) or (other_case and len(labels) > 1))


def _is_run_of_words(rows: Sequence[Row]) -> bool:
    """Words with separators between them, on one line or wrapped over several."""
    cells = [cell for row in rows for cell in row if cell]
    if len(rows) == 1:
        return len(cells) > 1
    if sum(map(is_word, cells)) < 0.8 * len(cells) or len(set(cells)) < 0.9 * len(cells):
        return False
    wrapped = not any(row[-1] for row in rows[:-1]) or len(set(map(len, rows))) > 1
    return len(cells) > 2 * len(rows) and (wrapped or len(cells) > 5 * len(rows))


def _word_column(header: Row, rows: Sequence[Row], reading: Reading) -> int:
    width = max(map(len, rows), default=1)
    variety = [len(set(filter(is_word, _column(rows, place)))) for place in range(width)]
    for names in (_WORD_HEADING, _NEAR_HEADING):
        for place, cell in enumerate(header[:width]):
            if variety[place] and names.fullmatch(heading(cell)):
                return place
    likely = [place for place in range(width) if variety[place] > 0.75 * max(variety)]
    if len(likely) > 1:
        choices = [
            f"column={header[place] if place < len(header) else place + 1!r} "
            f"({next(filter(is_word, _column(rows, place)))[:20]!r})"
            for place in likely[:4]
        ]
        raise reading.error(
            f"has words in {len(likely)} columns: choose {' or '.join(choices)}, or column='all'"
        )
    return likely[0] if likely else 0
