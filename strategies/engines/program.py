"""An engine's process, and the lines that go to it and come from it.

Reading and writing block. It is the guard over a player that interrupts a call which is late.
"""

import os
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

MOST_OUTPUT = 8_000_000  # bytes, between one message to it and the next
_BLOCK, _SHORT_BLOCK = 65536, 400  # bytes; Python finds room for the second much sooner
_WHOLE_LINE, _MOST_KNOWN = re.compile(rb"\S.*\n"), 4096
_KEPT, _WIDEST = 5, 400  # of the last lines: how many each way, and characters of each
_TIME_TO_EXIT = 0.2  # seconds
_MARK = "PLAYOUT_ENGINE"  # in the environment of all that it starts
USE_STDERR = "print only its move to standard output, and all else to standard error"
_numbers = count()

Log = Callable[[int, str, str], None]  # gets its ID, then ">" and lines sent or "<" and one read


class EngineFault(Exception):
    """Its message is one sentence about the engine, such as "It exited with code 1." """

    def __init__(self, message: str, fix: str = "") -> None:
        """`fix` is a clause for its trial to give, where the fault shows what to do."""
        super().__init__(message)
        self.fix = fix


class Program:
    """It inherits standard error, and stays in this process's group, so that it ends with that."""

    def __init__(self, command: Sequence[str], folder: Path, log: Log | None = None) -> None:
        _forbid_core_dumps()
        self._mark, self._log = f"{os.getpid()}-{next(_numbers)}", log
        self._said: deque[str | bytes | list[bytes]] = deque(maxlen=500)  # a list was read
        self._whole_lines: set[bytes] = set()  # answers that are known to be just that
        self._lines: deque[bytes] = deque()
        self._rest, self._received = bytearray(), 0
        self.awaited = ""  # the word of an `expect` that has not been met
        pipe, environment = subprocess.PIPE, os.environ | {_MARK: self._mark}
        try:
            self._process = subprocess.Popen(
                command, 0, stdin=pipe, stdout=pipe, cwd=folder, env=environment
            )
        except OSError as error:
            raise EngineFault(f"It could not be started: {error.strerror}.") from None
        assert self._process.stdin and self._process.stdout
        self.pid = self._process.pid
        self._in, self._out = self._process.stdin.fileno(), self._process.stdout.fileno()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def family(self) -> list[int]:
        return [self.pid, *(each.pid for each in self._descendants())]

    @property
    def awaits_input(self) -> bool:
        """Whether it can only go on once it is sent something, where the system tells."""
        with suppress(OSError, psutil.Error):
            files = (f for pid in self.family for f in Path(f"/proc/{pid}/task").glob("*/wchan"))
            waits = [file.read_text() for file in files]
            reading = sum("pipe_read" in each for each in waits)
            return reading > 0 and reading + waits.count("do_wait") == len(waits)
        return False

    def send(self, lines: str) -> None:
        """One line, or several joined by newlines. The last newline is added here."""
        self._said.append(lines)
        if self._log:
            self._log(self.pid, ">", lines)
        self._write(f"{lines}\n".encode(errors="replace"))

    def ask(self, line: bytes) -> bytes:
        """A line for a line, each with its newline. A trivial engine's move takes microseconds."""
        self._said.append(line)
        if self._log:
            self._log(self.pid, ">", line.decode()[:-1])
        try:
            written = os.write(self._in, line)
        except OSError:
            raise self._gone("input") from None
        if written < len(line):
            self._write(line[written:])
        data = os.read(self._out, _SHORT_BLOCK) if not self._rest else b""
        if data not in self._whole_lines:
            return self._finish(data)
        self._said.append([data])
        return data

    def _finish(self, start: bytes) -> bytes:
        self._received = 0
        self._take(start)
        answer = self.receive()
        if self._lines:
            raise EngineFault("It answered with more than one line.", USE_STDERR)
        if _WHOLE_LINE.fullmatch(start) and len(self._whole_lines) < _MOST_KNOWN and not self._log:
            self._whole_lines.add(start)
        return answer.encode()

    def _write(self, data: bytes) -> None:
        self._received = 0
        try:
            while (written := os.write(self._in, data)) < len(data):
                data = data[written:]
        except OSError:
            raise self._gone("input") from None

    def _take(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > MOST_OUTPUT:
            flood = f"It wrote over {MOST_OUTPUT // 10**6} MB without an answer."
            raise EngineFault(flood, USE_STDERR)
        self._rest += data
        if b"\n" in data:  # or a flood without one would be copied again with each block
            *whole, self._rest[:] = bytes(self._rest).split(b"\n")
            self._lines.extend(filter(bytes.strip, whole))

    def receive(self) -> str:
        """Its next line that is not blank, without the spaces at its ends."""
        lines = self._lines
        while not lines:
            if not (data := os.read(self._out, _BLOCK)):
                if not self._rest.strip():
                    raise self._gone("output")
                data = b"\n"
            self._take(data)
        self._said.append([line := lines.popleft()])
        text = line.strip().decode(errors="replace")
        if self._log:
            self._log(self.pid, "<", text)
        return text

    def expect(self, word: str, skipped: list[list[str]] | None = None) -> list[str]:
        """Skips to a line that starts with this word, and gives the words after that."""
        self.awaited = word
        while (words := self.receive().split())[:1] != [word]:
            if skipped is not None:
                skipped.append(words)
        self.awaited = ""
        return words[1:]

    def last_lines(self) -> str:
        """In their order: `>` went to it, and `<` came from it."""
        unread = [*self._lines, bytes(self._rest)][:_KEPT]
        marked, longest = list[str](), _KEPT
        for said in (*self._said, list(filter(None, unread))):
            if isinstance(said, list):
                marked += [f"< {_text(line[: 4 * _WIDEST])}" for line in said]
            else:
                lines = _text(said).split("\n")
                marked += [f"> {line}" for line in lines]
                longest = max(len(lines), _KEPT)  # the last message is shown whole
        sent = [place for place, line in enumerate(marked) if line[0] == ">"][-longest:]
        read = [place for place, line in enumerate(marked) if line[0] == "<"][-_KEPT:]
        kept = (marked[place] for place in sorted(sent + read))
        return "\n".join(line[:_WIDEST] + "..." * (len(line) > _WIDEST) for line in kept)

    def forget(self) -> None:
        """`last_lines` starts from here."""
        self._said.clear()

    def end(self, patient: bool = False) -> None:
        """Kills it and all that it has started. If `patient`, it first has a moment to exit."""
        process = self._process
        assert process.stdin and process.stdout
        if process.stdout.closed:
            return
        family = self._descendants()
        if patient:
            process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_TIME_TO_EXIT)
        process.kill()
        process.wait()
        for each in family + self._orphans():
            with suppress(psutil.Error):
                each.kill()
        process.stdin.close()
        process.stdout.close()

    def _descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self.is_running and _may_have_children(self.pid):
                return psutil.Process(self.pid).children(recursive=True)
        return []

    def _orphans(self) -> list[psutil.Process]:
        """Those that it started and that have lost their parent, as a wrapper's child does."""
        found = []
        for pid in psutil.pids() if sys.platform != "win32" else ():
            with suppress(OSError, psutil.Error):
                is_near = os.getpgid(pid) == os.getpgrp()
                if is_near and psutil.Process(pid).environ().get(_MARK) == self._mark:
                    found.append(psutil.Process(pid))
        return found

    def _gone(self, stream: str) -> EngineFault:
        try:
            code = self._process.wait(_TIME_TO_EXIT)
        except subprocess.TimeoutExpired:
            return EngineFault(f"It closed its standard {stream}.")
        if code >= 0:
            return EngineFault(f"It exited with code {code}.")
        name = next((each.name for each in signal.Signals if each == -code), f"signal {-code}")
        return EngineFault(f"It was killed by {name}.")


def _text(said: str | bytes) -> str:
    return (said if isinstance(said, str) else said.decode(errors="replace")).rstrip()


def _may_have_children(pid: int) -> bool:
    """Where the system lists them, this saves a look at every process."""
    lists = list(Path(f"/proc/{pid}/task").glob("*/children"))
    with suppress(OSError):
        return not lists or any(each.read_bytes() for each in lists)
    return True


def _forbid_core_dumps() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
