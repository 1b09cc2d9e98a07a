"""Commands for people to paste into their shell."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from .user_text import printable


def shell_line(words: Iterable[str], for_cmd: bool = os.name == "nt") -> str:
    """Quoted for a POSIX shell, or on Windows for `cmd.exe`."""
    return " ".join(map(_for_cmd if for_cmd else _for_posix, words))


def replay_command(folder: Path, matchup: int, index: int) -> str:
    return shell_line(
        [
            "playout",
            "replay",
            _as_argument(folder),
            "--matchup",
            f"{matchup}",
            "--index",
            f"{index}",
        ]
    )


def detail_command(folder: Path) -> str:
    return shell_line(["playout", "summary", _as_argument(folder), "--detail"])


def _as_argument(folder: Path) -> str:
    return f"./{folder}" if str(folder).startswith("-") else str(folder)


def _for_posix(word: str) -> str:
    """What would not be printed as it is, such as a Latin-1 letter in a file's name, is octal."""
    if printable(word) == word:
        return shlex.quote(word)
    spelt = re.sub(rb"[^ -~]|['\\]", lambda byte: b"\\%03o" % ord(byte[0]), os.fsencode(word))
    return f"$'{spelt.decode()}'"


def _for_cmd(word: str) -> str:
    """A quote is doubled, which keeps `cmd.exe` inside the quotes. A % is escaped outside them."""
    if re.fullmatch(r"[\w@+:./\\-]+", word):
        return word
    doubled = re.sub(r'(\\+)(?=["%]|\Z)', r"\1\1", word)  # backslashes that will meet a quote
    return '"' + doubled.replace('"', '""').replace("%", '"^%"') + '"'
