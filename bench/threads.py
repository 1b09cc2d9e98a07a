"""Running a call beside the main thread, which then still hears Ctrl-C."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")

OUR_THREADS = "playout"  # in a worker, the name of those that are no bot's


def in_thread(function: Callable[..., T], *arguments: Any) -> Future[T]:
    """Calls a function in a thread that does not hold up the program's exit."""
    future: Future[T] = Future()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    return future


def interruptibly(function: Callable[..., T], *arguments: Any) -> T:
    """Calls a function that may sit in a kernel or the compiler, and still hears Ctrl-C."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # as in a worker process
        return function(*arguments)
    return outcome(in_thread(function, *arguments))


def outcome(future: Future[T]) -> T:
    """Waits for it, and still hears Ctrl-C."""
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()
