"""The files that a bot needs, found by reading its code and never by running it."""

import ast
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from ...kernels.games.user_files.game_file import root_of as root_of
from .source_file import SourceFile, source_file

FILE_LIST = "files.json"  # beside a new pickle: where the files that it needs are
_NEVER_LOCAL = {*sys.stdlib_module_names, "playout", "numpy", "numba"}
_MOST_LEVELS_UP = 3
_WRITERS = re.compile(r"write_\w+|to_csv|save\w*|\w*FileHandler|basicConfig|touch")


def files_of(main: Path) -> dict[str, Path]:
    """The bot's file, the neighbours that it imports, and the files beside it that it names.

    The keys are paths from its root (see `root_of`), with `main` first. A pickle's
    files are wherever the program that made it has them.
    """
    if main.suffix == ".pickle":
        listed = json.loads(path.read_bytes()) if exists(path := main.parent / FILE_LIST) else {}
        return {main.name: main} | {k: Path(v) for k, v in listed.items() if k != main.name}
    up = _levels_up(main)
    root = Path(os.path.normpath(main.parent / ("../" * up)))
    home = root.joinpath(*main.absolute().parts[-1 - up : -1]) if up else main.parent
    root = root if up else home
    found, waiting = {(home / main.name).relative_to(root).as_posix(): main}, [home / main.name]
    while waiting:
        for path in _needs(waiting.pop(), root, home):
            if (name := path.relative_to(root).as_posix()) not in found:
                found[name] = path
                waiting.append(path)
    return found


def files_reached(modules: Iterable[tuple[Path, Path]]) -> dict[str, Path]:
    """As `files_of`, for modules that each come after the folder that imports start from."""
    found, waiting = dict[str, Path](), list(modules)[::-1]
    while waiting:
        root, path = waiting.pop()
        if (name := path.relative_to(root).as_posix()) not in found:
            found[name] = path
            waiting += [(root, each) for each in _needs(path, root, root)]
    return found


def files_named(texts: set[str], home: Path, *others: Path) -> Iterator[Path]:
    """The files that some texts name, in these folders or in those of `home` that they name."""
    names = _paths_among(texts)
    inner = (home / name for name in names if "." not in name and exists(home / name))
    folders = [home, *others, *inner]
    for name in names:
        for file in (folder / name for folder in folders if _is_file(folder / name)):
            if "." in name or os.access(file, os.X_OK):
                yield file


def named_paths(source: SourceFile) -> list[str]:
    return _paths_among(source.texts)


def _paths_among(texts: set[str]) -> list[str]:
    """Those that may be relative paths, and the first words of those that may be commands."""
    texts = texts | {text.partition(" ")[0] for text in texts if text[:2] == "./"}
    return sorted(text for text in texts if _is_inside(text))


def exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110  (a name that is too long is no error here)


def _levels_up(main: Path) -> int:
    """Beyond its own folder only if an import cannot be found otherwise."""
    source, folders = source_file(main), Path(os.path.abspath(main)).parents  # noqa: PTH100
    packages = next(n for n, each in enumerate(folders) if not exists(each / "__init__.py"))
    levels = [node.level for node in source.nodes if isinstance(node, ast.ImportFrom)]
    up = max(packages, *levels) if any(levels) else 0
    for name in sorted(source.imported - _NEVER_LOCAL):
        for level, folder in enumerate(folders[: max(_MOST_LEVELS_UP, packages) + 1]):
            is_there = exists(folder / f"{name}.py") or any((folder / name).glob("**/*.py"))
            if is_there and (not level or not _is_installed(name)):
                up = max(up, level)
            if is_there:
                break
    return min(up, len(folders) - 1)


def _is_installed(name: str) -> bool:
    with suppress(ImportError, ValueError):
        spec = find_spec(name)
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        return any("-packages" in (place or "") for place in places)
    return False


def _needs(path: Path, root: Path, home: Path) -> Iterator[Path]:
    source = source_file(path)
    names = (
        source.imported | {text for text in source.texts if text.isidentifier()}
    ) - _NEVER_LOCAL
    if path.suffix == ".pickle":
        return
    for folder in dict.fromkeys((home, root)):
        for name in sorted(names):
            if _is_file(folder / f"{name}.py"):
                yield folder / f"{name}.py"
            elif name in source.imported and (folder / name).is_dir():
                yield from sorted((folder / name).rglob("*.py"))
    if root != home and any(getattr(node, "level", 0) for node in source.nodes):
        yield from sorted((root / home.relative_to(root).parts[0]).rglob("*.py"))
    yield from files_named(source.texts - only_written(source.nodes), home, root, path.parent)


def only_written(nodes: list[ast.AST]) -> set[str]:
    """Names of logs and results: each of their uses, or their variable's, is in a writing call."""
    writing = {
        id(inner)
        for node in nodes
        if isinstance(node, ast.Call) and _writes(node)
        for inner in ast.walk(node)
    }
    reads = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
    uses: dict[str, bool] = {}
    for node in reads:
        uses[node.id] = uses.get(node.id, True) and id(node) in writing
    for each in (node for node in nodes if isinstance(node, ast.Assign)):
        if all(uses.get(getattr(target, "id", "")) for target in each.targets):
            writing.update(map(id, ast.walk(each)))
    constants = (node for node in nodes if isinstance(node, ast.Constant))
    texts = [(node.value, id(node)) for node in constants if type(node.value) is str]
    return {text for text, _ in texts} - {text for text, node in texts if node not in writing}


def _writes(call: ast.Call) -> bool:
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    modes = (each.value for each in given if isinstance(each, ast.Constant))
    if name == "open":
        return any(re.fullmatch("[wax][bt]?", str(mode)) for mode in modes)
    return bool(_WRITERS.fullmatch(name))


def _is_inside(text: str) -> bool:
    path = PurePosixPath(text)
    usable = 0 < len(text) < 200 and text.isprintable() and not set(text) & set(":\\")
    return usable and bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113
