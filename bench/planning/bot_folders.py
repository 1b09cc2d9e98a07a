"""The entries of a folder of bots, such as a class's: each folder or file in it."""

import ast
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...strategies.engines.commands import is_binary, is_script
from ...strategies.engines.specs import SPEC_FILE
from ...strategies.worlds.source_file import SUFFIXES, source_file

_DEEPEST = 5
_NOT_ITS_OWN = ("venv", "env", "site-packages", "node_modules", "results")
_ARCHIVES = {".zip", ".tar", ".tgz", ".rar", ".7z"}
_LITTER = ("Thumbs.db", "desktop.ini")
_NO_PROGRAMS = {*SUFFIXES, ".o", ".so", ".dylib", ".dll", ".pyd", ".class", ".sample"}
_SHELL_BOTS = ("bot", "engine", "player")  # any other shell script may build or mark


class FolderEntry(NamedTuple):
    path: Path
    levels: list[list[Path]]  # its scripts, then its notebooks, then those a folder down, and so on
    serves_others: bool  # another entry imports it


def entries_of(folder: Path) -> list[FolderEntry]:
    paths = [path for path in _visible(folder) if not (path / "manifest.json").exists()]
    imported = {name for path in paths if path.is_file() for name in source_file(path).imported}
    return [
        FolderEntry(path, list(_levels(path)), path.name.removesuffix(".py") in imported)
        for path in paths
        if not (path.name in _NOT_ITS_OWN and path.is_dir())
    ]


def misnamed(entry: Path) -> list[str]:
    """Of its files that may hold the bot, but that cannot be read under their names."""
    notes = []
    for path in _visible(entry) if entry.is_dir() else [entry]:
        suffixes = [suffix.lower() for suffix in path.suffixes]
        if path.suffix not in SUFFIXES and (kinds := set(suffixes) & set(SUFFIXES)):
            if suffixes[-1] in (*kinds, ".txt"):
                notes.append(f"{path.name} was not read: rename it to end in {min(kinds)}.")
        elif set(suffixes) & _ARCHIVES and (path == entry or not any(_levels(entry))):
            notes.append(f"{path.name} was not read: unpack it.")
    return notes


def declared_engine(entry: Path) -> Path | None:
    file = entry if entry.name == SPEC_FILE else entry / SPEC_FILE
    return file if file.name == SPEC_FILE and os.access(file, os.F_OK) else None


def programs_in(entry: Path) -> list[Path]:
    """The nearest that may be engines."""
    levels = ([path for path in paths if _is_program(path)] for paths in _depths(entry))
    return next(filter(None, ([p for p in each if os.access(p, os.X_OK)] for each in levels)), [])


def unrunnable(entry: Path) -> list[str]:
    """Unpacking an archive may drop the run bits."""
    files = (path for path in next(_depths(entry)) if _is_program(path) and is_binary(path))
    return [
        f"{f.name} has no run bit: run `chmod +x` on it."
        for f in files
        if not os.access(f, os.X_OK)
    ]


def _is_program(path: Path) -> bool:
    if _NO_PROGRAMS.intersection(path.suffixes) or not path.is_file():
        return False
    is_tool = path.suffix in (".sh", ".bash") and path.stem not in _SHELL_BOTS
    return is_binary(path) or (is_script(path) and not is_tool)


def imported_beside(file: Path) -> bool:
    """Whether a file beside it imports it, and is not merely a driver or a test of it."""
    others = (each for each in file.parent.glob("*.py") if each != file and may_hold_a_bot(each))
    return any(file.stem in source_file(other).imported for other in others)


def may_hold_a_bot(file: Path) -> bool:
    """It defines something, or cannot be read, which its author should hear of."""
    source = source_file(file)
    if not source.nodes:
        return True
    defines = any(isinstance(n, ast.FunctionDef | ast.ClassDef | ast.Lambda) for n in source.nodes)
    names = {node.id for node in source.nodes if isinstance(node, ast.Name)}
    return defines or bool(names & {"agent", "my_agent"})


def _visible(folder: Path) -> list[Path]:
    names = os.listdir(folder) if os.access(folder, os.R_OK | os.X_OK) else []  # noqa: PTH208
    return sorted(folder / name for name in names if name[0] not in "._" and name not in _LITTER)


def _levels(entry: Path) -> Iterator[list[Path]]:
    for paths in _depths(entry):
        for suffix in SUFFIXES:
            if files := [path for path in paths if path.suffix == suffix and path.is_file()]:
                yield files


def _depths(entry: Path) -> Iterator[list[Path]]:
    paths = _visible(entry) if entry.is_dir() else [entry]
    for _ in range(_DEEPEST):
        yield paths
        folders = (path for path in paths if path.is_dir() and path.name not in _NOT_ITS_OWN)
        paths = [path for folder in folders for path in _visible(folder)]
