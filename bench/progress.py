"""Progress on standard error: a bar on a terminal, else a line a minute."""

import sys
import threading
from collections.abc import Callable
from time import monotonic
from typing import Any, Self, TextIO, TypeVar

from ..reports.wording.user_text import printable
from .threads import interruptibly

T = TypeVar("T")

_QUIET_FOR = 0.5  # seconds; quicker work shows no bar
_LINE_EVERY = 60.0
_REDRAW_EVERY = 0.2


class Progress:
    """Use it in a `with`, and call `update`. A thread of its own draws it."""

    def __init__(
        self,
        doing: str,
        total: int | None = None,
        unit: str = "",
        seconds_left: Callable[[], float | None] | None = None,
        stream: TextIO | None = None,
    ) -> None:
        self._stream = stream  # by default, whatever `sys.stderr` is
        self._doing, self._total, self._unit = doing, total, unit
        self._seconds_left = seconds_left
        self._done, self._note = 0, ""
        self._began = monotonic()
        self._ended = threading.Event()
        draw = self._draw_bar if (stream or sys.stderr).isatty() else self._print_lines
        self._thread = threading.Thread(target=draw, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: Any) -> None:
        self._ended.set()
        self._thread.join()

    def update(self, done: int, total: int | None = None, note: str | None = None) -> None:
        self._done, self._total = done, total or self._total
        self._note = self._note if note is None else note

    def _status(self) -> str:
        elapsed = monotonic() - self._began
        parts = [self._note] if self._note else []
        if self._unit:
            of_total = f" of {short_count(self._total)}" if self._total else ""
            parts.append(f"{short_count(self._done)}{of_total} {self._unit}")
        left = self._seconds_left() if self._seconds_left else None
        if self._done:
            parts.append(f"{short_count(self._done / elapsed)}/s")
            if self._total and not self._seconds_left:
                left = (self._total - self._done) * elapsed / self._done
        parts.append(f"{duration(elapsed)} so far" if left is None else f"{duration(left)} left")
        return ", ".join(parts)

    def _print_lines(self) -> None:
        while not self._ended.wait(_LINE_EVERY):
            print(f"{self._doing}: {self._status()}", file=self._stream or sys.stderr, flush=True)

    def _draw_bar(self) -> None:
        if self._ended.wait(_QUIET_FOR):
            return
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=20),
            progress.TextColumn("{task.fields[status]}", markup=False),
            console=Console(file=self._stream, stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=self._stream is None,
        ) as bar:
            row = bar.add_task(self._doing, total=self._total, status="")
            while not self._ended.is_set():
                state: dict[str, Any] = {"completed": self._done, "status": self._status()}
                bar.update(row, total=self._total, refresh=True, **state)
                self._ended.wait(_REDRAW_EVERY)


def short_count(number: float) -> str:
    for size, suffix in (1e9, "B"), (1e6, "M"), (1e3, "k"):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{suffix}" if number < 1e12 else f"{number / size:,.0f}B"
    return f"{number:.3g}"


def duration(seconds: float) -> str:
    for size, unit in (86_400, "days"), (3_600, "h"), (60, "min"):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def warn(line: str) -> None:
    print(f"Warning: {printable(line)}", file=sys.stderr, flush=True)


def waiting(doing: str, function: Callable[..., T], *arguments: Any) -> T:
    """Calls a function, with a sign of life, and still hears Ctrl-C."""
    with Progress(doing):
        return interruptibly(function, *arguments)
