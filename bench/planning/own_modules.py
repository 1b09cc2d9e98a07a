"""Tells a user's own modules from libraries."""

import itertools
import sys
import sysconfig
from contextlib import suppress
from enum import Enum, auto
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from pathlib import Path
from typing import NamedTuple

MOST_FILES = 300  # of Python, in a package that is copied


class Kind(Enum):
    LIBRARY = auto()
    UNWIELDY = auto()  # the user's, but too large to copy, or partly compiled
    COPIED = auto()
    UNREACHABLE = auto()  # the user's, but no import would find it


class Package(NamedTuple):
    """A top-level module, with all that is under it."""

    kind: Kind
    files: tuple[tuple[Path, Path], ...] = ()  # each after the folder that imports start from


def is_installed(file: str) -> bool:
    folders = (sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
    return file.startswith(tuple(folders)) or "-packages" in file


def package_named(top: str) -> Package:
    if top in ("", "__main__", "playout", *sys.builtin_module_names):
        return Package(Kind.LIBRARY)
    file = getattr(sys.modules.get(top), "__file__", None)
    if file and is_installed(file):
        return Package(Kind.LIBRARY)
    spec = _found(top)
    if file and not (spec and spec.origin and Path(spec.origin).resolve() == Path(file).resolve()):
        return Package(Kind.UNREACHABLE)
    if not spec:
        return Package(Kind.LIBRARY)
    places = list(spec.submodule_search_locations or ())
    places = places or ([spec.origin] if spec.origin and spec.has_location else [])
    if not places or any(map(is_installed, places)):
        return Package(Kind.LIBRARY)
    found = (
        (place.parent, path)
        for place in (Path(each).absolute() for each in places)
        for path in (place.rglob("*") if place.is_dir() else [place])
        if path.name.endswith((".py", *EXTENSION_SUFFIXES))
    )
    files = sorted(itertools.islice(found, MOST_FILES + 1))
    if not 0 < len(files) <= MOST_FILES or any(path.suffix != ".py" for _, path in files):
        return Package(Kind.UNWIELDY)
    return Package(Kind.COPIED, tuple(files))


def _found(top: str) -> ModuleSpec | None:
    """As a new process would find it, whatever has been imported here."""
    for finder in sys.meta_path:
        with suppress(ImportError, AttributeError, ValueError):
            if spec := finder.find_spec(top, None):
                return spec
    return None
