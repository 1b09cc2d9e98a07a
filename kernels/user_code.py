"""Loading a user's file, a bot or a game, and telling of its faults in the user's terms."""

import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

from .errors import InputError

_PLAYOUT = Path(__file__).resolve().parents[1]
_OURS = tuple(str(_PLAYOUT / part) for part in ("bench", "kernels", "strategies"))


def new_module(path: Path, name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)  # dataclasses and pickle look for it there
    module.__file__, module.__spec__ = str(path), spec_from_file_location(name, path)
    module.__package__ = name.rpartition(".")[0]
    return module


def run_file(path: Path, name: str, source: bytes | None = None) -> ModuleType:
    """As a module of that name. No bytecode is written beside a run folder's copies."""
    module, sys.dont_write_bytecode = new_module(path, name), True
    exec(compile(source or path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


@contextmanager
def loading(title: str) -> Iterator[None]:
    """Turns whatever the code raises into one line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise _load_failure(title, error) from error


@contextmanager
def running(title: str, member: str) -> Iterator[None]:
    """As `loading`, for a plain method of a game."""
    try:
        yield
    except (Exception, SystemExit) as error:
        places = [f for f in users_traceback(error).stack if "-packages" not in f.filename]
        where = f"{Path(places[-1].filename).name}, line {places[-1].lineno}" if places else title
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"{where}: {member} failed ({cause}): mend the game.") from error


def quoted_line(file: str, line: int | None) -> str:
    """To follow a line's number, where it is in no file that the user could look it up in."""
    text = "" if Path(file).exists() else linecache.getline(file, line or 0).strip()
    return text and f" (`{text:.120}`)"


def is_playouts(file: str) -> bool:
    return file.startswith(_OURS)


def users_traceback(error: BaseException) -> traceback.TracebackException:
    """Without Playout's own frames."""
    trace = traceback.TracebackException.from_exception(error)
    theirs = (f for f in trace.stack if not f.filename.startswith((*_OURS, "<frozen")))
    trace.stack = traceback.StackSummary.from_list(list(theirs))
    return trace


def _load_failure(title: str, error: BaseException) -> InputError:
    if isinstance(error, InputError):
        return error if title.partition(":")[0] in str(error) else InputError(f"{title}: {error}")
    places = [
        (f.filename, f.lineno)
        for f in users_traceback(error).stack
        if "site-packages" not in f.filename
    ]
    cause = str(error).strip().partition("\n")[0]
    if isinstance(error, SyntaxError) and error.filename:
        places, cause = [(error.filename, error.lineno)], error.msg
    where = f" at {Path(places[-1][0]).name} line {places[-1][1]}" if places else ""
    where += quoted_line(*places[-1]) if places else ""
    fix = "mend that"
    if isinstance(error, EOFError | SystemExit):
        fix = 'put what starts a game under `if __name__ == "__main__":`'
    return InputError(f"{title} failed to load{where} ({type(error).__name__}: {cause}): {fix}.")
