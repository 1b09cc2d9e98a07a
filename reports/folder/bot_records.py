"""`bots/`: what each bot printed, and its first fault of each kind."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from .whole_file import write_whole

FORMAT = 1


@dataclass(frozen=True)
class FirstFault:
    forfeit: int  # as in the `forfeit` column
    matchup: int
    game_index: int
    detail: str  # the traceback, or what it returned


def output_path(folder: Path, bot: str) -> Path:
    """`bot` is its `Entry.name`, here and below. The file is UTF-8 text."""
    digest = hashlib.sha256(bot.encode(errors="backslashreplace")).hexdigest()[:8]
    return folder / "bots" / f"{re.sub('[^A-Za-z0-9]+', '-', bot)[-60:].strip('-')}-{digest}.txt"


def record_paths(folder: Path, bot: str) -> tuple[Path, Path]:
    """Its output and its faults."""
    return output_path(folder, bot), output_path(folder, bot).with_suffix(".json")


def rename_records(folder: Path, names: dict[str, str]) -> None:
    """For bots that are now reached by other paths. Two may swap names."""
    held = {new: (read_output(folder, old), read_faults(folder, old)) for old, new in names.items()}
    for path in (path for old in names for path in record_paths(folder, old)):
        path.unlink(missing_ok=True)
    for bot, (output, faults) in held.items():
        if output:
            write_whole(output_path(folder, bot), output.encode())
        if faults:
            write_faults(folder, bot, faults)


def read_output(folder: Path, bot: str) -> str:
    try:
        return output_path(folder, bot).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def write_faults(folder: Path, bot: str, faults: list[FirstFault]) -> None:
    path = output_path(folder, bot).with_suffix(".json")
    path.parent.mkdir(exist_ok=True)
    stored = {"format": FORMAT, "bot": bot, "faults": [asdict(fault) for fault in faults]}
    write_whole(path, (json.dumps(stored, indent=1) + "\n").encode())


def read_faults(folder: Path, bot: str) -> list[FirstFault]:
    """They only explain the rows, so a missing, damaged or newer file holds none."""
    try:
        stored = json.loads(output_path(folder, bot).with_suffix(".json").read_bytes())
        return [FirstFault(**fault) for fault in stored["faults"] if stored["format"] <= FORMAT]
    except (OSError, ValueError, KeyError, TypeError):
        return []
