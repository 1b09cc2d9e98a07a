"""Shows what bots print, under their names, and keeps it in the run folder."""

import sys
import threading
from pathlib import Path

from ...reports.folder.bot_records import output_path
from ...reports.wording.user_text import printable

MOST_KEPT = 1_000_000  # bytes for each bot, in a run folder
_MOST_LINES, _MOST_SHOWN = 100, 10_000  # lines and characters for each bot, in a command
_CUT = b"[The rest is cut.]\n"


class Printouts:
    def __init__(self, folder: Path | None = None) -> None:
        """`folder` is the run's, if it is kept."""
        self._folder = folder
        self._left: dict[str, tuple[int, int] | None] = {}  # lines and characters; None once cut
        self._full: set[str] = set()
        self._lock = threading.Lock()

    def hear(self, bot: str, printed: bytes) -> None:
        """Whole lines, from any thread."""
        with self._lock:
            is_shown = self._left.setdefault(bot, (_MOST_LINES, _MOST_SHOWN)) is not None
            is_kept = self._folder is not None and bot not in self._full
            if is_shown or is_kept:
                text = printed.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n")
                lines = [printable(line.expandtabs()) for line in text.split("\n")]
                self._show(bot, lines)
                if self._folder and is_kept:
                    self._keep(output_path(self._folder, bot), bot, lines)

    def _show(self, bot: str, lines: list[str]) -> None:
        shown = []
        for line in lines:
            if (left := self._left[bot]) is None:
                break
            if min(left) > 0:
                shown.append(line[: left[1]])
            self._left[bot] = left[0] - 1, left[1] - len(line)
            if left[0] == 0 or left[1] < len(line):
                self._left[bot] = None
                kept = f": see {output_path(self._folder, bot)}" if self._folder else ""
                shown.append(printable(f"The rest of what it prints is cut{kept}."))
        if shown:
            sys.stderr.write("".join(f"[{printable(bot)}] {line}\n" for line in shown))
            sys.stderr.flush()

    def _keep(self, path: Path, bot: str, lines: list[str]) -> None:
        path.parent.mkdir(exist_ok=True)
        content = "".join(f"{line}\n" for line in lines).encode()
        with path.open("ab") as file:
            if len(content) > (room := MOST_KEPT - file.tell()):
                self._full.add(bot)
                start = content[:room].decode(errors="ignore").encode()
                content = start + b"\n" + _CUT if room >= 0 else b""
            file.write(content)
