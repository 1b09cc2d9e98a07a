"""What a row is made of: commands, and the check of what each prints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


class WrongResult(Exception):
    pass


@dataclass(frozen=True)
class Command:
    title: str
    arguments: Sequence  # Python's
    check: Callable[[list[dict]], None] | None = None  # gets the JSON that the command prints
    count: int | None = None  # games or positions; with it the figure is a rate, else a time
    warm_up: Sequence = ()  # arguments that compile the same code, off the clock
    stdin: str = ""
    copies: int = 1  # run side by side; `count` is their total
    beyond: str = ""  # the title of an earlier step, whose time is taken off this one's
    times: int = 1  # that it does the work; the figure is for one


@dataclass(frozen=True)
class Row:
    name: str  # for ONLY=
    steps: Sequence[Command]  # each round runs them in order, in a new folder
    peers: Sequence[Command] = ()  # set beside the first step
    cores: int = 1
    rounds: int = 3
    prepare: Sequence[Sequence] = ()  # run once, off the clock; a round finds their files in `..`
    own_cache: bool = False  # each round's cache starts with only what `prepare` put in it
    agree: Sequence[str] = ()  # keys of the result in which the peers must match exactly
    needs: Sequence[Path] = ()  # without these files the row is skipped


def expect(records=1, **values):
    """A check of how many records there are (None for any), and of values that each must have.

    A pair stands for a range. A summary must also have all its games, and no forfeit.
    """

    def check(results):
        if not results or records not in (None, len(results)):
            raise WrongResult(f"{len(results)} results, not {records or 'one or more'}")
        for result in results:
            whole = {}
            if "planned_games" in result:
                whole = {"games": result["planned_games"], "forfeits": 0, "opponent_forfeits": 0}
            for key, wanted in [*whole.items(), *values.items()]:
                low, high = wanted if isinstance(wanted, tuple) else (wanted, wanted)
                if result.get(key) is None or not low <= result[key] <= high:
                    raise WrongResult(f"{key} is {result.get(key)}, not {wanted}")

    return check
