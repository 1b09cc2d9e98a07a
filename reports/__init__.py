"""Reads a run folder: every game as a table, or one row of statistics a matchup."""

from __future__ import annotations

import os as _os
import typing as _typing
from pathlib import Path as _Path
from warnings import warn as _warn

from .errors import ReportError

# Workers import this package for the folder's format, so polars is imported only on a call.
if _typing.TYPE_CHECKING:
    import polars as pl

__all__ = ["ReportError", "load", "summarize"]


def load(folder: str | _os.PathLike[str]) -> pl.LazyFrame:
    """Every stored game, with its matchup's names and parameters and the game's lookup columns.

    A column that only some games have is null in the others. A damaged chunk is left out, with
    a warning. A tuning's games also have `part` ("pilot", "search" or "answer") and `stage`.
    """

    from .analysis.tuning_parts import with_parts
    from .folder.game_rows import scan_games
    from .folder.manifest import read_manifest
    from .folder.tuning import read_tuning
    from .wording.cautions import damaged_chunks

    games, left_out = scan_games(_Path(folder))
    for caution in damaged_chunks(left_out):
        _warn(caution, stacklevel=2)
    if tuning := read_tuning(_Path(folder)):
        return with_parts(games, read_manifest(_Path(folder)), tuning)
    return games


def summarize(folder: str | _os.PathLike[str]) -> pl.DataFrame:
    """One row a matchup, in the order asked for, with the keys of `summary --format json`.

    A partial run, a damaged chunk, repeated games and forfeits each give a warning.
    """

    from .output.summary import read_frame, summary_frame

    return read_frame(_Path(folder), summary_frame)
