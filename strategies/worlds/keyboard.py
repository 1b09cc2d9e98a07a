"""A bot has no keyboard and no screen: asking for either is an error that says so."""

import io
import os
import sys
from collections.abc import Container
from contextlib import suppress
from pkgutil import resolve_name
from types import FrameType
from typing import Any, NoReturn

_WAITING = "it waits for input, and a bot is given none"
_PATIENCE = 200  # requests in one game, after which the bot must be swallowing the error

# By library: the calls that open a window.
WINDOWS = {
    "pygame": ["pygame.display.set_mode"],
    "tkinter": ["tkinter.Tk.__init__"],
    "_tkinter": [],
    "turtle": ["tkinter.Tk.__init__"],
    "customtkinter": ["tkinter.Tk.__init__"],
    **{qt: [f"{qt}.QtWidgets.QApplication.__init__"] for qt in ("PyQt5", "PyQt6", "PySide6")},
}


class WaitsForInput(EOFError):
    pass


class StillWaits(BaseException):
    """Raised inside the handler that keeps swallowing `WaitsForInput`."""


class OpensWindow(BaseException):
    pass


class Keyboard(io.TextIOWrapper):
    """Stands as `sys.stdin`, which `input` reads."""

    def __init__(self) -> None:
        super().__init__(io.FileIO(os.devnull), encoding="utf-8")
        self.asked = 0

    def readline(self, *_: Any) -> NoReturn:  # type: ignore[override]
        self.asked += 1
        if self.asked > _PATIENCE:
            sys.settrace(lambda *_: None)  # raising from a trace function turns tracing off again
            frame: FrameType | None = sys._getframe(1)
            while frame and "playout" not in frame.f_globals.get("__name__", "").split("."):
                frame.f_trace, frame = _break_out, frame.f_back
        raise WaitsForInput(_WAITING)


def _break_out(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise StillWaits(_WAITING)
    return _break_out


def forbid_windows(imported: Container[str]) -> None:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise OpensWindow("it opens a window")

    for call in (call for library in WINDOWS if library in imported for call in WINDOWS[library]):
        with suppress(Exception):  # the bot's own import will tell
            owner, _, name = call.rpartition(".")
            setattr(resolve_name(owner), name, refuse)
