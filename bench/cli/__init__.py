"""The `playout` command. Each module here is a subcommand: it parses, calls the library and shows.

They import heavy things only when called, so that `--help` is quick.
"""

import atexit
import builtins
import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from typing import NoReturn

import click

from ...kernels.errors import InputError, unknown
from ...kernels.plugins import find_plugin, plugins
from ...reports.errors import ReportError
from ...reports.wording.user_text import printable

BAD_INPUT, CRASHED, INTERRUPTED = 2, 70, 130


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> builtins.list[str]:
        return sorted(plugins(__name__))

    def get_command(self, context: click.Context, name: str) -> click.Command:
        if not (module := find_plugin(__name__, [name])):
            raise unknown("command", name, self.list_commands(context))
        return module.command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="playout")
def playout() -> None:
    """Plays millions of games, and says which strategy is better, by how much, and how surely.

    A GAME is a built-in one, or your own file. A STRATEGY is a built-in one, a bot (your Python
    file or notebook) or an engine (a program in any language). Either may take parameters, as in
    "mcts(simulations=200)". DIR is a run folder, which holds a run's games.

    \b
    Examples:
      playout bench
      playout run connect_four tactical random --games 1M
    """


def main() -> NoReturn:
    # Numba's imports make many objects that last, and searching them for garbage, often and again
    # at the exit, is a fifth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Else each thread of NumPy's, and of SciPy's, spins for 0.1 s as it starts, on a worker's core.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    sys.warnoptions.append("ignore:resource_tracker")  # it tidies up after a stop, and says so
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    _stop_on_signals()
    try:
        with playout.make_context("playout", sys.argv[1:]) as context:
            playout.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        sys.exit(done.exit_code)
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "playout"
        _fail(f"Error: {error.format_message()} See `{where} --help`.", BAD_INPUT)
    except (InputError, ReportError) as error:
        _fail(f"Error: {error}", BAD_INPUT, getattr(error, "__notes__", ()))
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        _fail(f"Error: {error.strerror or error}{where}. Mend that and try again.", BAD_INPUT)
    except (KeyboardInterrupt, click.Abort) as error:
        _fail(str(error) or "Stopped.", INTERRUPTED)
    except BaseException as error:  # Python's own code for it, 1, is a verdict of `compare`
        if isinstance(error, RuntimeError) and isinstance(error.__context__, KeyboardInterrupt):
            _fail("Stopped.", INTERRUPTED)  # it came while `threading` had let go of a lock
        trace = traceback.format_exc().splitlines()
        _fail("Error: Playout has crashed, and gives no result.", CRASHED, trace)
    sys.exit(0)


def _stop_on_signals() -> None:
    """SIGTERM and SIGHUP act as Ctrl-C does, unless they are ignored, as under `nohup`."""
    heard: builtins.list[int] = []

    def stop(number: int, _: object) -> None:
        heard.append(number)
        if len(heard) == 1:  # `timeout` sends two
            raise KeyboardInterrupt

    for name in "SIGTERM", "SIGHUP":
        if (number := getattr(signal, name, None)) and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, stop)


def _fail(line: str, code: int, notes: Iterable[str] = ()) -> NoReturn:
    """Exits without waiting for a thread that is still in a kernel or in the compiler."""
    import psutil

    with suppress(OSError):  # the terminal may be gone
        print(*map(printable, (line, *notes)), sep="\n", file=sys.stderr, flush=True)
    for child in psutil.Process().children():  # a worker that is starting would fail aloud
        with suppress(psutil.Error):
            child.terminate()
    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
    finally:
        os._exit(code)
