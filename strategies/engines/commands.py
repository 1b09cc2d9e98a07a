"""An engine's command, and the files that it needs, found by reading and never by running."""

import glob
import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ...kernels.errors import InputError
from ...kernels.parameters import user_path
from ..worlds.sources import files_of

_BINARY = b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
_COMPILED = {".c", ".cc", ".cpp", ".cxx", ".rs", ".go", ".cs", ".hs", ".kt", ".zig", ".swift"}
_RUN_BY = {
    ".js": "node",
    ".mjs": "node",
    ".cjs": "node",
    ".jar": "java -jar",
    ".java": "java",
    ".py": "python3",
    ".rb": "ruby",
    ".lua": "lua",
    ".pl": "perl",
    ".jl": "julia",
    ".sh": "sh",
}
_INTERPRETER = re.compile(
    r"(python|pypy|node|nodejs|deno|bun|java|dotnet|mono|ruby|lua|luajit|perl|php|julia|Rscript"
    r"|racket|sh|bash|dash|zsh)([-\d.]+[a-z]?|w)?(\.(exe|EXE))?"
)
_LAUNCHERS = "env", "nice", "stdbuf", "taskset", "timeout"  # each runs the rest of its command
_CLASS_PATH = "-cp", "-classpath", "--class-path"
_PATH_LIKE = re.compile(r"[\w.][\w./-]{0,200}")
_MOST_FILES, _MOST_READ = 5000, 1_000_000  # for one engine; bytes of a script


class Command(NamedTuple):
    main: str  # the file that it is known by, as it was written; else its program
    text: str  # for the folder that holds `files`
    files: dict[str, Path]  # by their paths in that folder
    installed: dict[str, str]  # the hash of a program that is run where it is, by its word


def split_command(text: str) -> list[str]:
    """At spaces outside quotes. Nothing else is special, so a Windows path stays whole."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise InputError(f"Cannot read {text!r}: a closing quote is missing.") from None


def is_binary(path: Path) -> bool:
    return _start_of(path, 4).startswith(_BINARY)


def is_script(path: Path) -> bool:
    return _start_of(path, 2) == b"#!"


def read_command(
    text: str, folder: Path, patterns: str = "", first: Iterable[Path] = ()
) -> Command:
    """Relative paths start at `folder`. `patterns` are globs of further files, as `first` are."""
    words = [text] if _is_file(folder / user_path(text)) else split_command(text)
    if not words or "\0" in text:
        raise InputError('An engine needs a command: write engine(command="./bot").')
    if shell := next((word for word in words if word in ("|", "&&", ";", "<", ">", "2>")), None):
        raise InputError(f"No shell runs {text!r}, so {shell} cannot work: put it in a script.")
    is_java = Path(words[0]).stem == "java"
    classes = list(_class_path(words, folder)) if is_java else []
    named = [part for word in words[1:] for part in _parts(word) if _is_file(_at(folder, part))]
    if is_own := _is_own(words[0], folder, has_files=bool(named or classes)):
        _check_runs(_at(folder, words[0]), words[0])
        named.insert(0, words[0])
    mains = [
        os.path.relpath(path, folder)
        for word in words[1:]
        for path in classes
        if path.as_posix().endswith(f"/{word.replace('.', '/')}.class")
    ]
    starts = [*map(_absolute, first), *(_at(folder, name) for name in named)]
    paths = dict.fromkeys([*_with_needs(starts), *classes, *_matching(patterns, folder)])
    if len(paths) > _MOST_FILES:
        raise InputError(f"{text!r} would copy {len(paths):,} files: give it a folder of its own.")
    folders = [_at(folder, each) for each in _class_folders(words, folder) if is_java and classes]
    root = Path(os.path.commonpath([*folders, *(p.parent for p in paths)] if paths else [folder]))

    def inside(part: str) -> str:
        path = _at(folder, part.removesuffix("*") or ".")
        holds_some = path.is_relative_to(root) and any(each.is_relative_to(path) for each in paths)
        if not (part and holds_some):
            return part
        place = path.relative_to(root) / ("*" if part[-1] == "*" else "")
        return part if Path(part) == place else place.as_posix()

    def moved(word: str, before: str) -> str:
        if is_java and before in _CLASS_PATH:
            return os.pathsep.join(map(inside, word.split(os.pathsep)))
        option, equals, value = word.partition("=")
        return option + equals + inside(value) if inside(word) == word else inside(word)

    program = words[0]
    if is_own:
        program = f"./{_at(folder, program).relative_to(root).as_posix()}"
    elif _has_folder(program):
        program = str(_at(folder, program))
    return Command(
        (*mains, *named, words[0])[0],
        shlex.join([program, *map(moved, words[1:], words)]),
        {path.relative_to(root).as_posix(): path for path in paths},
        {} if is_own else _installed([program, *words[1:]]),
    )


def hash_of_program(word: str) -> str:
    """Of what this word runs on this machine now. Empty if there is none that can be read."""
    with suppress(OSError):
        if found := shutil.which(word):
            status = (path := Path(found).resolve()).stat()
            return _hash(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    return ""


@lru_cache(maxsize=64)
def _hash(path: Path, *_stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _installed(words: list[str]) -> dict[str, str]:
    """An interpreter is not the engine, and may be upgraded."""
    for word in words:
        is_copied = _has_folder(word) and not Path(word).is_absolute()
        if is_copied or _is_interpreter(Path(word)):
            break
        if Path(word).name not in _LAUNCHERS:
            if digest := hash_of_program(word):
                return {word: digest}
            if word == words[0]:
                break
    return {}


def _is_own(program: str, folder: Path, has_files: bool) -> bool:
    """Not one that is installed, such as an interpreter, which would not run from a copy."""
    path = _at(folder, program)
    if not _has_folder(program) and shutil.which(program):
        return False
    if not _is_file(path):
        if _has_folder(program):
            raise InputError(f"There is no file {folder / program}: check the path.")
        raise InputError(
            f"There is no program {program}, here or on PATH: install it, or give its path."
        )
    is_on_path = user_path(program).is_absolute() and shutil.which(path.name) == str(path)
    is_installed = path.parent.name in ("bin", "Scripts") and any(
        (path.parent.parent / name).is_dir() for name in ("lib", "Lib")
    )
    return not (is_on_path or (is_installed and has_files and _is_interpreter(path)))


def _is_interpreter(path: Path) -> bool:
    return bool(_INTERPRETER.fullmatch(path.name))


def _check_runs(path: Path, name: str) -> None:
    if path.suffix == ".class":
        way = f"java -cp {Path(name).parent.as_posix()} {path.stem}"
        raise InputError(f"{name} does not run by itself: write 'engine(command=\"{way}\")'.")
    if is_binary(path) or is_script(path) or path.suffix in (".bat", ".cmd"):
        if not os.access(path, os.X_OK):
            raise InputError(f"{name} has no run bit: run `chmod +x {shlex.quote(name)}`.")
    elif path.suffix in _RUN_BY:
        way = f"{_RUN_BY[path.suffix]} {shlex.quote(name)}"
        raise InputError(f"{name} does not run by itself: write 'engine(command=\"{way}\")'.")
    elif path.suffix in _COMPILED:
        raise InputError(f"{name} is source code: compile it, and name the program.")
    else:
        raise InputError(
            f"{name} is neither a Python bot nor a program: name a .py file, a compiled program, "
            "or a script that starts with #!."
        )


def _with_needs(starts: list[Path]) -> list[Path]:
    found = list(dict.fromkeys(starts))
    for path in found:
        found += [each for each in dict.fromkeys(_needs(path)) if each not in found]
    return found


def _needs(path: Path) -> Iterator[Path]:
    """What a script imports or names, beside it."""
    if path.suffix == ".py":
        yield from map(_absolute, files_of(path).values())
    elif is_script(path) or (path.suffix in _RUN_BY and path.suffix != ".jar"):
        names = set(_PATH_LIKE.findall(_start_of(path, _MOST_READ).decode(errors="replace")))
        names |= {name.partition("/")[2] for name in names}  # as in $HERE/bot
        endings = ["", path.suffix]
        if _RUN_BY.get(path.suffix) == "node":
            names.add("package.json")
            endings += [".json", "/index.js"]
        for name in sorted(name for name in names if name and name[0] != "/"):
            is_near = name.startswith(".")  # else a word might be any neighbour's name
            tried = endings if is_near or path.suffix in (".lua", ".rb") else [""]
            beside = (_at(path.parent, name + ending) for ending in tried)
            yield from (p for p in beside if _is_file(p) and (is_near or _may_need(path, p)))
            if "java" in names and _is_file(path.parent / f"{name}.class"):
                yield from _under(path.parent, ".class")


def _may_need(script: Path, file: Path) -> bool:
    """A plain word, such as `bot`, names a program only in a shell's script."""
    return bool(file.suffix) or _RUN_BY.get(script.suffix, "sh") == "sh"


def _class_folders(words: list[str], folder: Path) -> list[str]:
    return [each for each in _class_entries(words) if _at(folder, each).is_dir()]


def _class_entries(words: list[str]) -> list[str]:
    given = (word for before, word in pairwise(words) if before in _CLASS_PATH)
    is_whole = "-jar" in words or any(word.endswith(".java") for word in words)
    return [each for each in next(given, "" if is_whole else ".").split(os.pathsep) if each]


def _class_path(words: list[str], folder: Path) -> Iterator[Path]:
    for entry in _class_entries(words):
        path = _at(folder, entry)
        if path.name == "*":
            yield from sorted(path.parent.glob("*.jar"))
        else:
            yield from [path] if _is_file(path) else _under(path, ".class")


def _matching(patterns: str, folder: Path) -> Iterator[Path]:
    for pattern in split_command(patterns):
        names = glob.glob(str(user_path(pattern)), root_dir=folder, recursive=True)  # noqa: PTH207
        paths = (_at(folder, name) for name in sorted(names))
        found = [each for path in paths for each in ([path] if _is_file(path) else _under(path))]
        if not (found := [path for path in found if not _is_stored(path, folder)]):
            raise InputError(f"files={pattern!r} matches no file: check it.")
        yield from found


def _under(folder: Path, suffix: str = "") -> Iterator[Path]:
    """Hidden folders and run folders are left out."""
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and not _is_run(Path(place, f)))
        paths = (Path(place, name) for name in sorted(names) if name.endswith(suffix))
        yield from filter(_is_file, paths)


def _is_stored(path: Path, folder: Path) -> bool:
    return any(map(_is_run, set(path.parents) - {_absolute(folder), *_absolute(folder).parents}))


def _is_run(folder: Path) -> bool:
    return _is_file(folder / "manifest.json") and (folder / "inputs").is_dir()


def _parts(word: str) -> list[str]:
    """Itself, and the file of `--book=FILE`."""
    return [word, word.partition("=")[2]]


def _has_folder(word: str) -> bool:
    return Path(word).name != word


def _at(folder: Path, name: str) -> Path:
    return _absolute(folder / user_path(name))


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  (a link keeps its own name)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (a name that is too long is no error here)


def _start_of(path: Path, size: int) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(size)
    return b""
