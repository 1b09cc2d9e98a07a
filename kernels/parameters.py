"""Parameters of games and strategies: declared once, then checked, listed and swept from that."""

import copy
import dataclasses
import inspect
import math
import numbers
import os
import typing
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform

from .errors import InputError


def parameter(
    *,
    default: Any = dataclasses.MISSING,
    help: str,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
) -> Any:
    """A field of type int, float, bool, str or Path (an input file), each perhaps `| None`."""
    metadata = {"help": help, "low": low, "high": high, "choices": choices}
    return dataclasses.field(default=default, metadata=metadata)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(parameter,))
class Configurable:
    """The base of games and strategies. Each subclass is a frozen dataclass of its parameters."""

    name: ClassVar[str]  # its module's or its package's, unless it sets one
    version: ClassVar[int] = 1  # goes up whenever a seed would give other games

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__module__.removesuffix(".game").rpartition(".")[2]
        dataclasses.dataclass(frozen=True, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for declared in declared_parameters(type(self)).values():
            value = declared.convert(self.name, getattr(self, declared.name))
            object.__setattr__(self, declared.name, value)
        self.check()

    def check(self) -> None:
        """Raises `InputError` for settings that do not fit together."""

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in declared_parameters(type(self))}

    def files(self) -> dict[str, Path]:
        """Its input files, by parameter."""
        return {name: value for name, value in self.settings().items() if isinstance(value, Path)}

    def with_files(self, files: dict[str, Path]) -> Self:
        """The same, reading copies of its input files, which need not exist yet."""
        if not files:
            return self
        moved = copy.copy(self)
        vars(moved).update(files)
        return moved

    def __getstate__(self) -> dict[str, Any]:
        return self.settings()  # workers rebuild the cached properties


@dataclasses.dataclass(frozen=True)
class Parameter:
    """One declared parameter."""

    name: str
    kind: Any
    optional: bool
    default: Any  # dataclasses.MISSING when it must be given
    help: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()

    @property
    def wanted(self) -> str:
        """The values that it takes, in words."""
        if self.choices:
            return " or ".join(map(str, self.choices))
        nouns = {int: "a whole number", float: "a number", bool: "True or False", Path: "a file"}
        noun = nouns.get(self.kind, "text")
        if self.low is not None and self.high is not None:
            return f"{noun} from {self.low:_} to {self.high:_}"
        if self.high is not None:
            return f"{noun}, at most {self.high:_}"
        return noun if self.low is None else f"{noun}, at least {self.low:_}"

    def convert(self, owner: str, value: Any) -> Any:
        """The value as this parameter's type, or an `InputError`."""
        if value is None and self.optional:
            return None
        converted = _as_kind(self.kind, value)
        if (
            converted is None
            or (self.choices and converted not in self.choices)
            or (self.low is not None and converted < self.low)
            or (self.high is not None and converted > self.high)
        ):
            raise InputError(f"{owner}: {self.name} must be {self.wanted}, not {value!r}.")
        return converted


def user_path(text: str | os.PathLike[str]) -> Path:
    """`~` and `~ann` stand for home folders that exist, and `~words.txt` is a file."""
    path = Path(text)
    with suppress(RuntimeError, OSError):
        if Path(*path.parts[:1]).expanduser().is_dir():
            return path.expanduser()
    return path


def _as_kind(kind: Any, value: Any) -> Any:
    if kind is Path:
        usable = isinstance(value, os.PathLike) or (isinstance(value, str) and value)
        return user_path(value) if usable else None
    if kind in (int, float):
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            return None
        try:
            number = float(value)
        except OverflowError:
            return None
        whole_enough = kind is float or number.is_integer()
        return kind(value) if math.isfinite(number) and whole_enough else None
    if kind in (bool, str):
        return value if isinstance(value, kind) else None
    return value


def declared_parameters(owner: type[Configurable]) -> dict[str, Parameter]:
    return _declared(typing.cast(Any, owner))


@cache
def _declared(owner: Any) -> dict[str, Parameter]:
    hints = typing.get_type_hints(owner)
    declared = {}
    own = inspect.get_annotations(owner)  # listed before those that it inherits
    for field in sorted(dataclasses.fields(owner), key=lambda field: field.name not in own):
        kinds = typing.get_args(hints[field.name]) or (hints[field.name],)
        optional = type(None) in kinds
        declared[field.name] = Parameter(
            field.name, kinds[0], optional, field.default, **field.metadata
        )
    return declared
