"""The files that a bot needs, found by reading its code and never by running it."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_NEVER_LOCAL = {*sys.stdlib_module_names, "playout", "numpy", "numba"}


def files_of(main: Path) -> dict[str, Path]:
    """The bot's file, the neighbours that it imports, and the files beside it that it names.

    The keys are paths from the bot's folder, with `main` first.
    """
    root, found, waiting = main.parent, {main.name: main}, [main]
    while waiting:
        for path in _needs(waiting.pop(), root):
            if (name := path.relative_to(root).as_posix()) not in found:
                found[name] = path
                waiting.append(path)
    return found


def bot_files_in(folder: Path) -> list[Path]:
    """The Python files in a folder, and in each folder in it that is not a package."""
    paths = [*folder.glob("*.py"), *folder.glob("*/*.py")]
    paths = [p for p in paths if not any(part[0] in "._" for part in p.relative_to(folder).parts)]
    return sorted(p for p in paths if p.parent == folder or not (p.parent / "__init__.py").exists())


def imported_names(path: Path) -> set[str]:
    """The top-level modules that a file imports anywhere."""
    return {name.partition(".")[0] for name in _imports(path)}


def _nodes(path: Path) -> Iterator[ast.AST]:
    if path.suffix == ".py":
        with suppress(OSError, SyntaxError, ValueError, RecursionError):  # loading will tell of it
            yield from ast.walk(ast.parse(path.read_bytes()))


def _imports(path: Path) -> Iterator[str]:
    for node in _nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from [node.module] if node.module else (alias.name for alias in node.names)


def _needs(path: Path, root: Path) -> Iterator[Path]:
    texts = {n.value for n in _nodes(path) if isinstance(n, ast.Constant) and type(n.value) is str}
    for name in sorted(
        (imported_names(path) | {t for t in texts if t.isidentifier()}) - _NEVER_LOCAL
    ):
        if _is_file(root / f"{name}.py"):
            yield root / f"{name}.py"
        elif name in imported_names(path) and (root / name).is_dir():
            yield from sorted((root / name).rglob("*.py"))
    folders = [
        root,
        path.parent,
        *(root / t for t in sorted(texts) if _is_inside(t) and "." not in t),
    ]
    for text in sorted(t for t in texts if _is_inside(t) and "." in t):
        yield from (folder / text for folder in folders if _is_file(folder / text))


def _is_inside(text: str) -> bool:
    path = PurePosixPath(text)
    usable = 0 < len(text) < 200 and text.isprintable() and not set(text) & set(":\\")
    return usable and not path.is_absolute() and ".." not in path.parts


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
