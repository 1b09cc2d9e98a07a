"""The rows of a user's loop: edit a bot, run it, and read the verdict. Each has two cores."""

from dataclasses import replace
from functools import partial

from builders import HERE, JSON, connect_four, playout, run, script
from row import Command, Row, expect
from sources import ROOT

EXAMPLES = ROOT / "examples"
TACTICAL, NIM = EXAMPLES / "compiled/tactical.py", EXAMPLES / "nim.py"

row = partial(Row, cores=2, rounds=7)


def against_random(title, bot, games=1000):
    return connect_four(title, bot, "--against", "random", games=games, rate=False)


def edited():
    """Each round's cache has seen the file only as it was before the edit."""
    title = "The same, just edited"
    before = against_random(title, "tactical.py:tactical").warm_up
    prepare = [script("edit.py", TACTICAL, "tactical.py"), before]
    prepare.append(script("edit.py", TACTICAL, "tactical.py", "blocks if blocks else ", ""))
    step = against_random(title, "../tactical.py:tactical")
    return row("wait_edited", [step], prepare=prepare, own_cache=True)


def second_run(more=8):
    """The mean of several, since one is shorter than the noise in a process's start."""

    def runs(title, count):
        arguments = script("run_again.py", f"{TACTICAL}:tactical", count)
        return Command(title, arguments, expect(count, games=1000), warm_up=arguments)

    first = runs("One `run()` of that bot from Python", 1)
    later = runs("Each further one, in the same process", 1 + more)
    later = replace(later, beyond=first.title, times=more, warm_up=())
    return row("wait_second_run", [first, later], rounds=3)


def round_robin(players):
    spec = f"mcts(simulations=range(1, {players + 1}))"
    play = playout("run", "tic_tac_toe", spec, "--games", 20, "--no-report", "--out", "run", *JSON)
    step = Command(f"The summary of a round robin of {players}", playout("summary", "../run"))
    return row("wait_round_robin", [step], prepare=[play], rounds=3)


WAIT_ROWS = [
    row(
        "wait_built_ins",
        [against_random("1,000 games of two built-ins, with the report", "tactical")],
    ),
    row(
        "wait_plain_bot",
        [against_random("100 games of a plain bot", HERE / "bots/any_column.py", 100)],
    ),
    row("wait_compiled", [against_random("An `@njit` bot, unchanged", f"{TACTICAL}:tactical")]),
    edited(),
    row(
        "wait_nim",
        [
            run(
                "Nim and its bot, unchanged",
                *(NIM, f"{NIM}:perfect", "--against", "random"),
                games=1000,
                rate=False,
            )
        ],
    ),
    second_run(),
    round_robin(100),
]
