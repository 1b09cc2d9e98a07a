"""Plays a task that has users' bots, trying again in a new process whenever one costs it."""

from dataclasses import replace
from pathlib import Path

from ..playing.task import Task, TaskResult, perform
from ..supervision.faults import BotLost, Rulings
from ..supervision.pipes import Hear
from ..supervision.supervisor import Supervised, supervise

_NO_LIMIT = 1e6  # seconds


class Attempts:
    """One worker's."""

    def __init__(self, worker: Supervised, scratch: Path) -> None:
        self._worker, self._scratch = worker, scratch
        # Bots that have seemed to pass their memory. They have since been loaded in a new
        # process and measured around every call, so that the next time it is certain.
        self._suspects: set[str] = set()

    def perform(self, task: Task, hear: Hear | None) -> TaskResult:
        names, rulings = task.lineup.bot_names, Rulings()
        while True:
            rulings.careful = not self._suspects.isdisjoint(names)
            try:
                done = supervise(
                    self._worker,
                    perform,
                    task,
                    self._scratch,
                    rulings=rulings,
                    names=names,
                    hear=hear,
                )
            except BotLost as lost:
                name = names[lost.side]
                assert name
                if lost.memory and name not in self._suspects:
                    self._suspects.add(name)
                elif not lost.games and not (lost.memory or rulings.loads_once):
                    rulings.loads_once = True  # an earlier load may have left the process unfit
                else:
                    task = _rule(task, rulings, lost)
                continue
            if done.is_spoilt:
                self._worker.kill()
            return done


def _rule(task: Task, rulings: Rulings, lost: BotLost) -> Task:
    """Sees that the call is not made again. Gives the task up to the end of its pair."""
    players = task.lineup.game.players
    deal, call = lost.game // players, lost.call
    if lost.games > 1:
        rulings.too_wide.append(range(deal, deal + lost.games))
        return task
    if before := rulings.fatal.get((lost.side, lost.game)):
        call = min(call, before.call - 1)  # a child process may grow at any time
    if lost.games and call > 0:
        rulings.fatal[lost.side, lost.game] = replace(lost, call=call)
    else:
        deal = task.start // players
        rulings.absent[lost.side] = replace(lost, detail=f"While it loaded: {lost.detail}")
    return replace(task, stop=(deal + 1) * players, seconds=_NO_LIMIT)
