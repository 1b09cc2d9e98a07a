"""How much of some time on the wall was a player's own, and not a wait for a core.

Linux tells, for each thread. Elsewhere all of it counts.
"""

from collections.abc import Iterable, Sequence

from . import usage

Times = dict[int, tuple[float, float]]  # by thread: seconds on a core, and waiting for one
_NONE = 0.0, 0.0


class Stopwatch:
    def __init__(self, worker: int, programs: Sequence[int] = (), in_full: bool = False) -> None:
        """It starts now. `in_full` is slower, and for a clock that counts milliseconds."""
        self._worker, self._programs, self._in_full = worker, programs, in_full
        self._before = self._times()
        self._stolen = usage.seconds_stolen() if in_full else []

    def charged(self, wall: float) -> float:
        """A worker's threads take turns, so their waits add up. A program's run side by side."""
        own, theirs = (
            list(_since(*each)) for each in zip(self._before, self._times(), strict=True)
        )
        waited = sum(wait for _, wait in own) + max((wait for _, wait in theirs), default=0.0)
        worked = max((work for work, _ in own + theirs), default=0.0) if self._in_full else 0.0
        return min(max(wall - waited, worked, 0.0), wall)

    def stolen(self) -> float:
        """The most that a virtual machine's host has kept a core from it, in steps of 10 ms."""
        cores = zip(self._stolen, usage.seconds_stolen(), strict=False)
        return max((now - before for before, now in cores), default=0.0)

    def _times(self) -> tuple[Times, Times]:
        family = usage.with_descendants(self._programs) if self._programs else ()
        own = usage.thread_times(self._worker, None if self._in_full else [self._worker])
        return own, {k: v for pid in family for k, v in usage.thread_times(pid).items()}


def _since(before: Times, now: Times) -> Iterable[tuple[float, float]]:
    for thread, (work, wait) in now.items():
        worked, waited = before.get(thread, _NONE)
        yield work - worked, wait - waited
