"""`matchups.parquet`: each matchup's names, and a column for each parameter."""

import io
import json
from pathlib import Path
from typing import Any

import polars as pl

from .manifest import Entry, Manifest, as_unicode
from .whole_file import write_whole

FILE_NAME = "matchups.parquet"
ROLES = ("game", "strategy", "opponent")


def write_matchup_table(folder: Path, manifest: Manifest) -> None:
    content = io.BytesIO()
    matchup_table(manifest).write_parquet(content)
    write_whole(folder / FILE_NAME, content.getvalue())


def matchup_table(manifest: Manifest) -> pl.DataFrame:
    """matchup, game, strategy, opponent (the labels); then game.lives, strategy.depth, ..."""
    names = [pl.Series("matchup", [each.number for each in manifest.matchups], pl.Int32)]
    parameters = []
    for role in ROLES:
        entries: list[Entry | None] = [getattr(each, role) for each in manifest.matchups]
        labels = [entry.label if entry else None for entry in entries]
        names.append(pl.Series(role, labels, pl.String))
        settings = [entry.parameters if entry else {} for entry in entries]
        for name in dict.fromkeys(name for setting in settings for name in setting):
            parameters.append(_column(f"{role}.{name}", [each.get(name) for each in settings]))
    return pl.DataFrame(names + parameters)


def _column(name: str, values: list[Any]) -> pl.Series:
    """In the narrowest type that loses nothing. Mixed values and tuples become JSON text."""
    given = [value for value in values if value is not None]
    types = {type(value) for value in given}
    largest = max((abs(value) for value in given if type(value) is int), default=0)
    if types == {bool}:
        return pl.Series(name, values, pl.Boolean)
    if types == {int} and largest < 2**63:
        return pl.Series(name, values, pl.Int64)
    if float in types and types <= {int, float} and largest <= 2**53:
        return pl.Series(name, values, pl.Float64, strict=False)
    texts = [
        each if each is None or isinstance(each, str) else json.dumps(each, ensure_ascii=False)
        for each in values
    ]
    return pl.Series(name, [text and as_unicode(text) for text in texts], pl.String)
