"""Shares questions out among processes, and gives the answers in order."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from queue import LifoQueue
from tempfile import TemporaryDirectory
from time import monotonic

from ..playing.lineup import Lineup
from ..supervision.faults import BotLost
from ..supervision.guard import Guard
from ..supervision.printouts import Printouts
from ..supervision.supervisor import supervise
from ..threads import in_thread
from ..workers.local import ProcessWorker
from .answers import Answer, NewGame, Question, answer_all, logged_answers

_AT_ONCE = 40  # questions in a task
_ALONE_FOR = 2.0  # seconds of asking; a new process takes about as long to start


class Askers:
    """Built-in strategies play in this process too, and users' bots never do."""

    def __init__(self, new_game: NewGame, seed: int, jobs: int) -> None:
        self._new_game, self._seed, self._jobs = new_game, seed, jobs
        self._workers, self._printouts = [ProcessWorker()], Printouts()
        self._free = LifoQueue[ProcessWorker]()
        self._free.put(self._workers[0])
        self._seconds = 0.0

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    def answers(self, lineup: Lineup, questions: Sequence[Question]) -> Iterator[Answer]:
        """Only a few tasks run ahead of the reader, which may stop at any answer."""
        parts = deque(questions[k : k + _AT_ONCE] for k in range(0, len(questions), _AT_ONCE))
        running = deque[tuple[Sequence[Question], Future[list[Answer]]]]()
        while parts or running:
            while parts and len(running) < len(self._workers):
                running.append((part := parts.popleft(), in_thread(self._ask, lineup, part)))
            part, future = running.popleft()
            began, answers = monotonic(), future.result()
            self._seconds += monotonic() - began
            yield from answers
            if rest := part[len(answers) :]:
                running.appendleft((rest, in_thread(self._ask, lineup, rest)))
            while parts and self._seconds > _ALONE_FOR and len(self._workers) < self._jobs:
                self._workers.append(worker := ProcessWorker())
                worker.start().add_done_callback(lambda _, new=worker: self._free.put(new))  # type: ignore[misc]

    def _ask(self, lineup: Lineup, questions: Sequence[Question]) -> list[Answer]:
        worker, task = self._free.get(), (lineup, self._new_game, self._seed, questions)
        try:
            if worker is self._workers[0] and not lineup.has_bots:
                return answer_all(Guard(), *task, None)[0]
            with TemporaryDirectory() as folder:
                (log := Path(folder, "answers")).touch()
                names, hear = lineup.bot_names, self._printouts.hear
                try:
                    answers, is_spoilt = supervise(
                        worker, answer_all, *task, log, names=names, hear=hear
                    )
                except BotLost as lost:
                    fault = Answer(None, lost.kind, lost.detail, is_strike=True)
                    return [*logged_answers(log), fault][: len(questions)]
            if is_spoilt:
                worker.kill()
            return answers
        finally:
            self._free.put(worker)
