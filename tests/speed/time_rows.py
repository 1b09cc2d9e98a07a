"""The rows whose figures are the time and memory of a command, on two cores."""

from functools import partial
from pathlib import Path

from builders import (
    ENABLE,
    HERE,
    JSON,
    SCRABBLE,
    compile_only,
    connect_four,
    playout,
    script,
    two_games,
)
from row import Command, Row, expect

POLISH = Path("/usr/share/dict/polish")  # Debian's wpolish

row = partial(Row, cores=2)


def with_report(title, games):
    return connect_four(f"{title}, with the report", "random", games=games, rate=False)


def bench(state):
    return Command(f"`playout bench`, {state}", playout("bench", *JSON), expect(None))


def sweep():
    specs = "hangman(lives=range(1, 101))", "fixed(order=[a, e, i, o, u])"
    command, check = playout("run", *specs, "--games", 1000, *JSON), expect(500, games=1000)
    warm_up = playout("run", "hangman", "fixed", "--games", 2)
    return row("sweep", [Command("500 matchups, with the report", command, check, warm_up=warm_up)])


def summary():
    play = playout("run", "tic_tac_toe", "random", "--games", "1B", "--no-report", "--out", "run")
    command, check = playout("summary", "../run", *JSON), expect(games=10**9)
    return row(
        "summary", [Command("The summary of a billion games", command, check)], prepare=[play]
    )


def learner():
    match = 'learner(database="bot.sqlite")', "--against", "random"
    train = playout("train", "connect_four", *match, "--games")
    title = "200,000 games of that learner, with the report"
    steps = [
        Command("Training `learner` on a million games", (*train, "1M")),
        connect_four(title, *match, games=200_000, rate=False, score=(0.78, 1)),
    ]
    prepare = [(*train, 2), playout("run", "connect_four", *match, "--games", 2)]
    return row("learner", steps, prepare=prepare, own_cache=True)


def planner(lives, least_wins):
    command = playout("run", f"hangman({lives=})", "planner", "--exact", "--no-report", *JSON)
    check = expect(games=63_500, wins=(least_wins, 63_500))
    step = Command(f"`planner` from an empty cache, {lives} lives", command, check)
    return row(f"planner_{lives}", [step], own_cache=True)


def word_map(name, state, prepare=()):
    title = f"Scrabble's word map for ENABLE, {state}"
    step = Command(title, two_games(SCRABBLE, "highest_score"), expect(games=2))
    return row(f"word_map_{name}", [step], prepare=prepare, own_cache=True, needs=[ENABLE])


def load_words(title, path, least):
    game = f'hangman(words="{path}")'
    command = playout("run", game, "alphabetical", "--exact", "--dry-run", *JSON)
    return Command(title, command, expect(games=(least, float("inf"))))


def tuning(games):
    bot = f"{HERE}/bots/fifty_microseconds.py:move"
    ranges = ", ".join(f"{name}=between(0, 1.0)" for name in "abcde")
    command = playout("tune", "connect_four", f"{bot}({ranges})", *JSON, "--games")
    steps = [
        Command(f"Tuning five parameters in {games:,} games", (*command, games)),
        connect_four("A plain run of as many", bot, games=games, rate=False),
    ]
    return row("tune", steps)


def settings(count):
    bot = f"{HERE.parents[1]}/examples/compiled/careful.py:careful(playouts=range(1, {count + 1}))"
    command = playout("run", "connect_four", bot, "--against", "random", "--games", 2, *JSON)
    title = f"{count} {'settings' if count > 1 else 'setting'} of an `@njit` bot, two games each"
    step = Command(title, (*command, "--no-report"), expect(count, games=2))
    prepare = [two_games("connect_four", "random")]  # so that each round compiles only the bot
    return row(f"settings_{count}", [step], prepare=prepare, own_cache=True)


TIME_ROWS = [
    row("help", [Command("`playout --help`", playout("--help"))], rounds=9),
    row("memory", [with_report(f"{n} million games", n * 10**6) for n in (50, 500)]),
    row("bench", [bench("from an empty cache"), bench("compiled")], own_cache=True),
    sweep(),
    settings(1),
    settings(20),
    tuning(20_000),
    summary(),
    learner(),
    planner(10, least_wins=63_100),
    planner(6, least_wins=59_500),
    word_map("cold", "from an empty cache"),
    word_map("compiled", "compiled", compile_only("scrabble", "highest_score", ENABLE)),
    row(
        "polish",
        [
            load_words("Loading Debian's Polish word list", POLISH, least=3_000_000),
            load_words("The same, from the cache", POLISH, least=3_000_000),
            load_words("Loading a quarter of it", "../quarter.txt", least=750_000),
        ],
        prepare=[
            script("thin_out.py", POLISH, 4, "quarter.txt"),
            two_games("hangman", "alphabetical"),
        ],
        own_cache=True,
        needs=[POLISH],
    ),
]
