"""Specs: games and strategies named in Python's call syntax, parsed and never evaluated."""

from __future__ import annotations

import ast
import glob
import itertools
import math
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .errors import InputError
from .parameters import user_path

_LABELLED = re.compile(r"([^=()]+)=(.*)", re.DOTALL)
_CALL = re.compile(r"(.+?\.(?:py|ipynb)(?::[\w.]+)?|[^()]+?)\s*(?:\((.*)\))?", re.DOTALL)
_NAMED = re.compile(r"(.*\.(?:py|ipynb|pickle)):([\w.]+)", re.DOTALL)
_KEYWORD = re.compile(r"(\w+)\s*=(.*)", re.DOTALL)
_SWEEP_CALL = re.compile(r"(range|linspace|glob)\s*\((.*)\)", re.DOTALL)
_RANGE_CALL = re.compile(r"between\s*\((.*)\)", re.DOTALL)
_COUNT = re.compile(r"(\d+\.?\d*(?:e\+?\d{1,2})?)([kmbg]?)", re.IGNORECASE)
_SIZE = re.compile(r"([0-9]{1,9}(?:\.[0-9]*)?) *([mg])b?", re.IGNORECASE)
_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+) *(ms|s|min|m|h)?", re.IGNORECASE)
_SECONDS, _LONGEST = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600}, 86400
_WORDS = {"true": True, "false": False, "none": None}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
MOST_SWEPT_VALUES = 10**9
MOST_GAMES = 10**12 - 2  # a chunk's name has twelve digits


@dataclass(frozen=True)
class Sweep:
    """The values that one parameter takes in turn."""

    values: Sequence[Any]


@dataclass(frozen=True)
class Between:
    """A range of numbers, for `tune`."""

    low: float
    high: float
    log: bool = False  # searched by ratios


@dataclass(frozen=True)
class Spec:
    """A name and its arguments, of which some may be a `Sweep` or a `Between`."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    label: str | None = None
    folder: Path = Path()  # where its relative paths start

    @property
    def is_user_code(self) -> bool:
        """Whether it names a file or a folder, not something built in."""
        return bool(re.search(r"\.(py|ipynb|pickle)(:[\w.]+)?$|[/\\]|^\.+$", self.name))

    @property
    def path(self) -> Path:
        """The file or folder that it names, if it names one."""
        named = _NAMED.fullmatch(self.name)
        return self.folder / user_path(named[1] if named else self.name)

    @property
    def attribute(self) -> str:
        """The `Player` of `bot.py:Player`, or nothing."""
        return named[2] if (named := _NAMED.fullmatch(self.name)) else ""

    @property
    def text(self) -> str:
        return _call_text(self.name, self.arguments)

    @property
    def sweeps(self) -> dict[str, Sequence[Any]]:
        return {k: v.values for k, v in self.arguments.items() if isinstance(v, Sweep)}

    @property
    def ranges(self) -> dict[str, Between]:
        return {k: v for k, v in self.arguments.items() if isinstance(v, Between)}

    def refuse_ranges(self) -> None:
        if self.ranges:
            raise InputError(
                f"{self.text} has a range, and only the strategy of `playout tune` may: "
                "give a value, or a sweep such as linspace(0, 1, 5)."
            )

    @property
    def size(self) -> int:
        """How many settings it stands for."""
        return math.prod(map(len, self.sweeps.values()))

    def setting(self, number: int) -> Spec:
        """One point of the grid. The last parameter changes fastest."""
        chosen: dict[str, Any] = {}
        for name, values in reversed(self.sweeps.items()):
            number, place = divmod(number, len(values))
            chosen = {name: values[place], **chosen}
        label = self.label and _call_text(self.label, chosen)
        return replace(self, arguments=self.arguments | chosen, label=label)

    def settings(self) -> Iterator[Spec]:
        return map(self.setting, range(self.size))


def parse_spec(text: str, folder: Path = Path()) -> Spec:
    label, call = None, text.strip()
    if _exists(call, folder):  # a folder may have brackets in its name
        return Spec(call, {}, None, folder)
    whole = _CALL.fullmatch(call)
    if (labelled := _LABELLED.fullmatch(call)) and not (whole and _exists(whole[1], folder)):
        label, call = labelled[1].strip(), labelled[2].strip()
    try:
        if not (parts := _CALL.fullmatch(call)):
            raise _Malformed("write it as name or name(parameter=value, ...)")
        arguments: dict[str, Any] = {}
        for argument in _split(parts[2] or ""):
            if not (keyword := _KEYWORD.fullmatch(argument)):
                raise _Malformed(f"write {argument!r} as parameter=value")
            if keyword[1] in arguments:
                raise _Malformed(f"give {keyword[1]} once")
            arguments[keyword[1]] = _argument(keyword[2].strip(), folder)
    except _Malformed as fault:
        raise InputError(f"Cannot read {text!r}: {fault}.") from None
    return Spec(parts[1], arguments, label, folder)


def _exists(name: str, folder: Path) -> bool:
    """So that `runs/lr=0.1/bot.py` is a path, and not a label."""
    spec = Spec(name, folder=folder)
    return spec.is_user_code and os.path.exists(spec.path)  # noqa: PTH110  (it never raises)


def parse_count(value: Any, what: str = "--games") -> int:
    """A number of games: 1000000, 1_000_000, 1e6 or 1M."""
    from decimal import Decimal

    if parts := _COUNT.fullmatch(re.sub(r"(?<=\d)[_,](?=\d{3})", "", str(value).strip())):
        zeros = {"": 0, "k": 3, "m": 6, "b": 9, "g": 9}[parts[2].lower()]
        count = Decimal(parts[1]).scaleb(zeros)
        if 1 <= count <= MOST_GAMES and count == int(count):
            return int(count)
    raise InputError(
        f"{what} must be a whole number from 1 to under 1e12, such as 5000, 1e6 or 1M, "
        f"not {value!r}."
    )


def parse_size(value: Any, what: str = "--memory") -> int | None:
    """Bytes, from 500MB or 2GB."""
    if value is None:
        return None
    parts = _SIZE.fullmatch(str(value).strip())
    if parts and (megabytes := round(float(parts[1]) * (1000 if parts[2] in "gG" else 1))):
        return megabytes * 10**6
    raise InputError(f"{what} must be a size of 1MB or more, such as 500MB or 2GB, not {value!r}.")


def parse_duration(value: Any, what: str) -> float:
    """Seconds, from 10ms, 1.5s, 2min, or a number of them."""
    parts = None if isinstance(value, bool) else _DURATION.fullmatch(str(value).strip())
    if parts and (seconds := float(parts[1]) * _SECONDS[(parts[2] or "s").lower()]) <= _LONGEST:
        return round(seconds, 6)
    raise InputError(f"{what} must be a time of up to 24h, such as 10ms or 1.5s, not {value!r}.")


def size_text(size: int) -> str:
    return f"{size // 10**6}MB" if size % 10**9 else f"{size // 10**9}GB"


class _Malformed(Exception):
    """Its message says how to mend the spec."""


def _call_text(name: str, arguments: dict[str, Any]) -> str:
    listed = ", ".join(f"{key}={value_text(value)}" for key, value in arguments.items())
    return f"{name}({listed})" if arguments else name


def value_text(value: Any) -> str:
    """A value as a spec writes it."""
    if isinstance(value, Sweep):
        swept = value.values
        return repr(swept) if isinstance(swept, range) else f"[{', '.join(map(value_text, swept))}]"
    if isinstance(value, Between):
        return f"between({value.low!r}, {value.high!r}{', log=True' * value.log})"
    if isinstance(value, str | Path):
        text = value.as_posix() if isinstance(value, Path) else value
        return repr(text) if re.search(r'["\\]', text) else f'"{text}"'
    return repr(value)


def _split(text: str) -> list[str]:
    """Splits at the commas that lie outside quotes and brackets."""
    parts, closers, quote, start, last = [], [], "", 0, ","
    characters = enumerate(text)
    for place, character in characters:
        if quote:
            if character == "\\":
                next(characters, None)
            elif character == quote:
                quote = ""
        elif character in "\"'" and last in ",=([{:":  # elsewhere it is an apostrophe
            quote = character
        elif character in _CLOSERS:
            closers.append(_CLOSERS[character])
        elif character in _CLOSERS.values():
            if not closers or closers.pop() != character:
                raise _Malformed(f"a {character} has no opening bracket")
        elif character == "," and not closers:
            parts.append(text[start:place].strip())
            start = place + 1
        last = last if character.isspace() else character
    if quote or closers:
        raise _Malformed(f"a closing {quote or closers[-1]} is missing")
    return [part for part in [*parts, text[start:].strip()] if part]


def _argument(text: str, folder: Path) -> Any:
    if call := _RANGE_CALL.fullmatch(text):
        return _between(_split(call[1]))
    if text.startswith("[") and text.endswith("]"):
        if any(map(_RANGE_CALL.fullmatch, items := _split(text[1:-1]))):
            raise _Malformed("give a parameter either between() or a list of choices")
        values: Sequence[Any] = [_value(item) for item in items]
    elif call := _SWEEP_CALL.fullmatch(text):
        values = _swept(call[1], [_value(item) for item in _split(call[2])], folder)
    else:
        return _value(text)
    if not values:
        raise _Malformed(f"{text} gives no values to sweep")
    return Sweep(values)


def _between(parts: list[str]) -> Between:
    keyword = _KEYWORD.fullmatch(parts[2]) if len(parts) == 3 else None
    log = (
        _value(keyword[2].strip())
        if keyword and keyword[1] == "log"
        else None
        if parts[2:]
        else False
    )
    ends = [_value(part) for part in parts[:2]]
    are_numbers = [type(each) in (int, float) and abs(each) < 1e100 for each in ends] == [True] * 2
    if not (are_numbers and type(log) is bool):
        raise _Malformed("write between(low, high), or between(low, high, log=True)")
    low, high = ends
    if not high - low > 1e-9 * max(abs(low), abs(high), 1e-90):
        raise _Malformed(f"between({low}, {high}) is no range: give the lower end first")
    if log and low < 1e-100:
        raise _Malformed("with log=True, give a range above 0")
    return Between(low, high, log)


def _value(text: str) -> Any:
    """A Python literal, or else the text itself: a plain word or path needs no quotes."""
    if not text:
        raise _Malformed("a value is missing after =")
    if re.fullmatch(r'"[^"]*"|\'[^\']*\'', text) and not re.search(r"\\[\\'\"]", text):
        return text[1:-1]  # so that "C:\new\table.txt" stays a path
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return _WORDS.get(text.lower(), text)


def _swept(function: str, arguments: list[Any], folder: Path) -> Sequence[Any]:
    kinds = [type(argument) for argument in arguments]
    if function == "glob":
        if kinds != [str]:
            raise _Malformed('write glob("pattern")')
        pattern = str(user_path(arguments[0]))
        return sorted(glob.glob(pattern, root_dir=folder, recursive=True), key=_natural)  # noqa: PTH207
    if function == "range":
        if not 1 <= len(kinds) <= 3 or set(kinds) != {int} or arguments[2:] == [0]:
            raise _Malformed("write range(start, stop, step) with whole numbers, or use linspace")
        if (values := range(*arguments))[MOST_SWEPT_VALUES:]:
            raise _Malformed(f"a range may hold up to {MOST_SWEPT_VALUES:,} values")
        return values
    usable = len(kinds) == 3 and set(kinds) <= {int, float} and kinds[2] is int
    if not usable or not 1 <= arguments[2] <= 100_000:
        raise _Malformed("write linspace(start, stop, count), with a count up to 100,000")
    start, stop, count = arguments
    points = (start + (stop - start) * i / max(count - 1, 1) for i in range(count))
    return [float(f"{point:.12g}") for point in points]


def _natural(name: str) -> list[Any]:
    """Sorts ckpt2 before ckpt10."""
    runs = itertools.groupby(name, str.isdecimal)
    return [(digits, int("".join(run)) if digits else "".join(run)) for digits, run in runs]
