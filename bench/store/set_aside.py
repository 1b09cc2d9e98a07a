"""Moves matchups out of a run folder, into a run folder of their own inside it."""

import itertools
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...reports.folder import telling_games
from ...reports.folder.bot_records import read_faults, record_paths, write_faults
from ...reports.folder.chunks import chunk_folder, list_chunks
from ...reports.folder.judged_moves import judged_name
from ...reports.folder.manifest import FILE_NAME, Manifest, Matchup, read_manifest
from ...reports.folder.matchup_table import write_matchup_table

FOLDER_NAME = "replaced"


def set_aside(folder: Path, numbers: set[int], scratch: Path) -> Path | None:
    """Gives the new folder, or None if those matchups have no games.

    The run's manifest is left for the caller to change afterwards. So wherever this stops, both
    folders are partial runs of the old bots, and each game is in one of them.
    """
    stored = read_manifest(folder)
    old = [each for each in stored.matchups if each.number in numbers]
    aside = None
    if played := [each for each in old if list_chunks(folder, each)]:
        aside = _new_folder(folder, _only(stored, played), scratch / FOLDER_NAME)
    _forget(folder, stored, numbers)
    for matchup in old:
        (folder / judged_name(matchup)).unlink(missing_ok=True)
        if aside and matchup in played:
            chunk_folder(aside, matchup).parent.mkdir(parents=True, exist_ok=True)
            chunk_folder(folder, matchup).rename(chunk_folder(aside, matchup))
    return aside


def _only(stored: Manifest, matchups: list[Matchup]) -> Manifest:
    names = _bots(matchups)
    roster = (replace(x, bots=tuple(n for n in x.bots if n in names)) for x in stored.roster)
    entrants = tuple(each for each in roster if each.bots)
    return replace(stored, matchups=tuple(matchups), unloaded={}, roster=entrants)


def _new_folder(folder: Path, manifest: Manifest, draft: Path) -> Path:
    """With everything but the games. It appears whole, or not at all."""
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    (draft / FILE_NAME).write_text(manifest.to_json(), encoding="utf-8")
    write_matchup_table(draft, manifest)
    needed: set[str | Path] = {telling_games.FILE_NAME}
    for matchup in manifest.matchups:
        needed |= {copy for entry in matchup.entries for copy in entry.inputs.values()}
        needed |= set(filter(None, (judged_name(matchup), matchup.traits.lookup)))
    needed |= {path for bot in _bots(manifest.matchups) for path in record_paths(Path(), bot)}
    for name in needed:
        if (folder / name).is_file():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(folder / name, draft / name)
    (folder / FOLDER_NAME).mkdir(exist_ok=True)
    paths = (folder / FOLDER_NAME / str(number) for number in itertools.count(1))
    return draft.rename(next(path for path in paths if not path.exists()))


def _forget(folder: Path, stored: Manifest, numbers: set[int]) -> None:
    """Removes what tells of those matchups' games."""
    (folder / "report.html").unlink(missing_ok=True)
    if told := telling_games.read_telling_games(folder):
        telling_games.write_telling_games(folder, [x for x in told if x.matchup not in numbers])
    staying = _bots([each for each in stored.matchups if each.number not in numbers])
    for bot in _bots(stored.matchups):
        if bot not in staying:
            for path in record_paths(folder, bot):
                path.unlink(missing_ok=True)
        elif faults := read_faults(folder, bot):
            write_faults(folder, bot, [each for each in faults if each.matchup not in numbers])


def _bots(matchups: Iterable[Matchup]) -> set[str]:
    return {entry.name for matchup in matchups for entry in matchup.players if entry.is_bot}
