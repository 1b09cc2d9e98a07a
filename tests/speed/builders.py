"""Short ways to write a row's commands.

They use only Playout's public surface, so that an earlier commit can run them too.
"""

from row import Command, expect
from sources import ROOT

HERE, SHARED = ROOT / "tests/speed", ROOT.parent / "shared"
ENABLE = SHARED / "data/scrabble/enable1.txt"
SCRABBLE = f'scrabble(words="{ENABLE}")'
JSON = "--format", "json"


def playout(*arguments):
    return "-m", "playout.bench", *arguments


def script(name, *arguments):
    return HERE / name, *arguments


def run(title, game, *rest, games, rate=True, **values):
    """`playout run GAME REST...` of one matchup, whose summary must have these values.

    A rate is of a run with no report, and a time is of one with it.
    """
    start = playout("run", game, *rest, *JSON, *["--no-report"] * rate, "--games")
    check = expect(games=games, **values)
    return Command(title, (*start, games), check, games if rate else None, warm_up=(*start, 2))


def peer(title, name, *rest, games, **values):
    """`peers/NAME GAMES REST...`, which prints a record like a summary's, with these values."""
    timed, warm_up = (script(f"peers/{name}", count, *rest) for count in (games, 2))
    return Command(title, timed, expect(games=games, **values), games, warm_up)


def connect_four(title, *rest, **more):
    return run(title, "connect_four", *rest, **more)


def two_games(game, strategy):
    return playout("run", game, strategy, "--games", 2, "--no-report", *JSON)


def compile_only(game, strategy, word_list):
    """Plays with a part of the list, which builds no table that the whole list can use."""
    part = script("thin_out.py", word_list, 100, "part.txt")
    return [part, two_games(f"{game}(words=part.txt)", strategy)]
