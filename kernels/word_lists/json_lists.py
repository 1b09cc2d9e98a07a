"""Word lists as JSON: an array, or an object that holds one or has words as keys."""

import json
import re
import unicodedata
from typing import Any

from .entries import Reading, is_word
from .tables import heading, names_words, table_entries

_COMMENTS = r"(?:\s*(?://|#)[^\n]*\n)*+\s*"
_OPENING = re.compile(_COMMENTS + r"""(?=\[\s*(?:["\[{\]]|//|-?\d+\s*,|null\b)|\{\s*(?:["}]|//))""")
# A string, which stays, or what people leave in JSON by hand: a comment, or a last comma.
_LOOSE = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?\*/|,(?=\s*[\]}])', re.DOTALL)
_FEW_KEYS = 20  # more than this are data, not the fields of a record


def json_entries(text: str, reading: Reading) -> list[str] | None:
    """The entries, or None if the text is not JSON."""
    if not (opening := _OPENING.match(text)):
        return None
    reading.form.append("JSON")
    try:
        try:
            value = _values(text, opening.end())
        except json.JSONDecodeError:
            value = _values(_LOOSE.sub(lambda found: found[1] or "", text[opening.end() :]), 0)
        entries = _entries(value, reading)
    except json.JSONDecodeError as error:
        line = error.lineno + opening[0].count("\n")
        raise reading.error(f"is not valid JSON ({error.msg}): mend line {line}") from None
    except RecursionError:
        raise reading.error("is JSON nested too deeply: give an array of words") from None
    # Escapes can hide decomposed accents, and halves of characters.
    return [
        unicodedata.normalize("NFC", entry).encode(errors="replace").decode() for entry in entries
    ]


def _values(text: str, place: int) -> Any:
    """The one value, or a list where several follow each other, as in JSON Lines."""
    decoder, gap, values = json.JSONDecoder(parse_int=float), re.compile(r"[\s;]*"), []
    while place < len(text):
        value, place = decoder.raw_decode(text, place)
        values.append(value)
        place = space.end() if (space := gap.match(text, place)) else place
    return values[0] if len(values) == 1 else values


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return f"{value:g}" if isinstance(value, float) and abs(value) < 1e300 else f"<{value}>"[:20]


def _entries(value: Any, reading: Reading) -> list[str]:
    if isinstance(value, dict):
        return _object_entries(value, reading)
    items = [item for item in value if item is not None] if isinstance(value, list) else [value]
    if items and all(isinstance(item, list) for item in items):
        return table_entries(([_cell(cell) for cell in item] for item in items), reading)
    records = [item for item in items if isinstance(item, dict)]
    if 2 * len(records) <= len(items):
        return [_cell(item) for item in items]
    named = any(names_words(key) and isinstance(cell, str) for key, cell in records[0].items())
    if len(records) == 1 and not named and any(map(_holds_words, records[0].values())):
        return _object_entries(records[0], reading)
    fields = list(dict.fromkeys(key for record in records for key in record))
    if len(fields) > 1 and len(fields) == sum(map(len, records)) == len(records):
        return fields
    for key in fields:  # groups, each with its own array
        if names_words(key) and isinstance(records[0].get(key), list):
            return [word for group in records for word in _entries(group.get(key, []), reading)]
    reading.leave_out([_cell(item) for item in items if not isinstance(item, dict)], "not objects")
    rows = ([_cell(record.get(key, "")) for key in fields] for record in records)
    return table_entries(rows, reading, header=fields)


def _holds_words(value: Any) -> bool:
    """Whether this is an array, mostly of words or of records, or an object around one."""
    if isinstance(value, dict):
        return any(map(_holds_words, value.values()))
    if not isinstance(value, list):
        return False
    likely = [isinstance(item, dict | list) or is_word(_cell(item).strip()) for item in value[:200]]
    return 2 * sum(likely) > len(likely)


def _is_list(members: dict[str, Any], key: str) -> bool:
    """Whether a key such as "word" heads the list, and is not one word among its like."""
    value = members[key]
    alike = len(members) > 1 and all(type(other) is type(value) for other in members.values())
    return bool(value) and (_holds_words(value) or not alike or heading(key) != "word")


def _object_entries(members: dict[str, Any], reading: Reading) -> list[str]:
    column = reading.options.column
    nested = [key for key, value in members.items() if isinstance(value, dict | list)]
    holders = [key for key in nested if _holds_words(members[key])]
    chosen = [key for key in nested if isinstance(column, str) and heading(key) == heading(column)]
    if not chosen and column not in ("keys", "all") and len(members) <= _FEW_KEYS:
        chosen = [key for key in nested if names_words(key) and _is_list(members, key)]
        if not chosen and (len(holders) == 1 or len(nested) == 1):
            chosen = holders or nested
    if len(chosen) == 1:
        reading.form.append(f"under {chosen[0]!r}")
        return _entries(members[chosen[0]], reading)
    keys_are_words = 2 * sum(len(key) > 1 and is_word(key) for key in members) > len(members)
    if column == "all" or (column != "keys" and not keys_are_words):
        reading.form.append("the words as values")
        values = list(members.values())
        if all(isinstance(value, list) for value in values):
            values = [item for value in values for item in value]
        return _entries(values, reading)
    arrays = [key for key in holders if isinstance(members[key], list)]
    if column != "keys" and arrays and len(members) <= _FEW_KEYS:
        raise reading.error(
            f"has words both as keys and in arrays: choose column='keys', column='all' for "
            f"every array, or one array, such as column={arrays[0]!r}"
        )
    reading.form.append("the words as keys")
    return list(members)
