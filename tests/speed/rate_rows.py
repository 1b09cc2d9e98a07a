"""The rows whose figure is games or positions a second.

The ranges of `mean_turns`, `score` and `mean_points` show that both sides play the same game.
"""

from dataclasses import replace

from builders import (
    ENABLE,
    HERE,
    JSON,
    SCRABBLE,
    SHARED,
    compile_only,
    connect_four,
    peer,
    playout,
    run,
    script,
    two_games,
)
from row import Command, Row, WrongResult, expect
from sources import ROOT

BOTS, EXAMPLES = HERE / "bots", ROOT / "examples"
KAGGLE_BOT, SEARCHING_BOT = BOTS / "kaggle_random.py", EXAMPLES / "bots/connect_four_move.py"
LESSON = SHARED / "hangman_baseline.py"
WRITE_WORDS, WORDS = script("built_in_words.py"), "../words.txt"
BUILD_ENGINE = script("build_engine.py", EXAMPLES / "engines/any_move.c", "any_move")
RANDOM_THREE = {"mean_turns": (7.6, 7.65)}
RANDOM_FOUR = {"mean_turns": (21.1, 21.5)}
OTHELLO = {"mean_turns": (58, 64)}
WORDS_POINTS = {"mean_points": (15.7, 16.7)}


def open_spiel(*rest, **more):
    return peer("OpenSpiel", "open_spiel_games.py", *rest, **more)


def hangman(strategy, games, peer_games, score):
    ours = run(f"Hangman, `{strategy}`", "hangman", strategy, games=games, score=score)
    lesson = "lesson_hangman.py", WORDS, LESSON, strategy
    theirs = peer("plain Python", *lesson, games=peer_games, score=score)
    # A cache of its own, so that every round builds the strategy's tables.
    prepare = [WRITE_WORDS, *compile_only("hangman", strategy, "words.txt")]
    name = f"hangman_{strategy}"
    return Row(name, [ours], [theirs], prepare=prepare, own_cache=True, needs=[LESSON])


def ngram():
    game, games = "hangman(holdout=0.1, lives=6)", 6350
    command = playout("run", game, "ngram", "--exact", "--no-report", *JSON)
    check, warm_up = expect(games=games, score=(0.81, 1)), two_games(game, "ngram")
    step = Command("Hangman, `ngram`, on unseen words", command, check, games, warm_up)
    return Row("hangman_ngram", [step])


def mcts(simulations, games, peer_games, **same):
    title, spec = f"Connect four, `mcts`, {simulations:,} a move", f"mcts({simulations=})"
    theirs = open_spiel("connect_four", simulations, games=peer_games, **same)
    return Row(f"mcts_{simulations}", [connect_four(title, spec, games=games, **same)], [theirs])


def own_random(name, games, **same):
    rules = EXAMPLES / f"games/{name}.py"
    ours = run(f"{name.title()} as `Rules`, `random`", rules, "random", games=games, **same)
    theirs = peer("a bare loop", "bare_rules.py", rules, games=games, **same)
    return Row(f"rules_{name}_random", [ours], [theirs])


def own_mcts(name, games, *more_peers, **same):
    rules, title = EXAMPLES / f"games/{name}.py", f"{name.title()} as `Rules`, `mcts`, 1,000 a move"
    ours = run(title, rules, "mcts(simulations=1000)", games=games, **same)
    theirs = peer("bare playouts", "bare_rules.py", rules, 1000, games=games, **same)
    return Row(f"rules_{name}_mcts", [ours], [theirs, *more_peers])


def solver(test_set, count):
    path = SHARED / f"data/connect-four/Test_{test_set}"
    lines = [line.split() for line in path.read_text().splitlines()] if path.exists() else []

    def check(results):
        if [result["score"] for result in results] != [int(score) for _, score in lines[:count]]:
            raise WrongResult(f"the scores are not those of {path.name}")

    solve = playout("solve", "connect_four", "--no-book", "--score-only", *JSON)
    same = {"check": check, "count": count, "stdin": "\n".join(line[0] for line in lines[:count])}
    title = f"Solving {count:,} positions of {test_set}"
    ours = Command(title, solve, warm_up=(*solve, "112233"), **same)
    theirs = Command("BitBully", script("peers/bitbully_scores.py"), **same)
    return Row(f"solver_{test_set}", [ours], [theirs], needs=[path])


def hangman_bot(name, title, games):
    bot, same = BOTS / f"hangman_{name}.py", {"games": games, "score": (0.3, 0.33)}
    ours = run(f"Hangman, {title}", "hangman", bot, **same)
    theirs = peer("a bare loop", "bare_hangman.py", WORDS, bot, **same)
    return Row(f"bot_{name}", [ours], [theirs], prepare=[WRITE_WORDS])


def against_random(name, title, bot, **more):
    title = f"Connect four, {title}, against `random`"
    return Row(f"bot_{name}", [connect_four(title, bot, "--against", "random", **more)])


def lifted(function, built_in, games):
    bot = f"{EXAMPLES}/compiled/tactical.py:{function}"
    ours = connect_four(f"Connect four, a lifted `{built_in}`", bot, games=games)
    theirs = connect_four("built in", built_in, games=games)
    return Row(f"lifted_{built_in}", [ours], [theirs], agree=["wins", "draws"])


def engine(games):
    same = {"games": games, **RANDOM_FOUR}
    ours = connect_four("Connect four, a trivial C engine", "../any_move", **same)
    theirs = peer("a bare loop", "bare_engine.py", "../any_move", **same)
    return Row("engine", [ours], [theirs], prepare=[BUILD_ENGINE], agree=["wins", "draws"])


def two_jobs(name, title, *match, games, **more):
    ours = connect_four(f"Connect four, {title}, `--jobs 2`", *match, "--jobs", 2, games=games)
    half = connect_four("two runs of one job", *match, "--jobs", 1, games=games // 2)
    return Row(f"two_jobs_{name}", [ours], [replace(half, copies=2, count=games)], cores=2, **more)


RATE_ROWS = [
    Row(
        "connect_four",
        [connect_four("Connect four, `random`", "random", games=100_000_000, **RANDOM_FOUR)],
        [
            open_spiel("connect_four", games=100_000, **RANDOM_FOUR),
            peer("pgx", "pgx_games.py", games=700_000, **RANDOM_FOUR),
        ],
    ),
    Row(
        "tic_tac_toe",
        [run("Tic-tac-toe, `random`", "tic_tac_toe", "random", games=180_000_000, **RANDOM_THREE)],
        [open_spiel("tic_tac_toe", games=400_000, **RANDOM_THREE)],
    ),
    hangman("frequency", games=150_000_000, peer_games=12_000, score=(0.3, 0.34)),
    hangman("candidates", games=20_000_000, peer_games=80, score=(0.95, 1)),
    ngram(),
    Row(
        "words_candidates",
        [run("Words, `candidates`", "words", "candidates", games=1_400_000, **WORDS_POINTS)],
        [peer("NumPy", "numpy_words.py", WORDS, games=3000, **WORDS_POINTS)],
        prepare=[WRITE_WORDS],
    ),
    Row(
        "scrabble",
        [run("Scrabble, `highest_score`", SCRABBLE, "highest_score", games=9000)],
        needs=[ENABLE],
    ),
    Row(
        "scrabble_equity",
        [run("Scrabble, `equity`", SCRABBLE, "equity", games=9000)],
        needs=[ENABLE],
    ),
    mcts(100, games=24_000, peer_games=100, mean_turns=(27, 32)),
    mcts(1000, games=2000, peer_games=20, mean_turns=(28, 36)),
    Row("alphabeta", [connect_four("Connect four, `alphabeta`", "alphabeta", games=600_000)]),
    own_random("kalah", games=15_000_000, mean_turns=(43.8, 44.2)),
    own_random("othello", games=5_000_000, mean_turns=(60.3, 60.5)),
    own_mcts("kalah", 500, mean_turns=(38, 56)),
    own_mcts("othello", 240, open_spiel("othello", 1000, games=4, **OTHELLO), **OTHELLO),
    solver("L2_R2", 1000),
    solver("L1_R1", 1000),
    solver("L1_R2", 60),
    solver("L1_R3", 4),
    hangman_bot("in_order", "a plain bot", games=100_000),
    hangman_bot("by_chance", "a plain bot that uses `random`", games=60_000),
    against_random(
        "any_column", "a plain bot", BOTS / "any_column.py", games=20_000, **RANDOM_FOUR
    ),
    against_random(
        "searching", "a plain bot that searches", SEARCHING_BOT, games=10_000, score=(0.9, 1)
    ),
    Row(
        "bot_kaggle",
        [connect_four("Connect four, a random Kaggle agent", KAGGLE_BOT, games=20_000)],
        [peer("`kaggle_environments`", "kaggle_games.py", KAGGLE_BOT, games=80, forfeits=0)],
    ),
    lifted("tactical", "tactical", games=15_000_000),
    lifted("anything", "random", games=50_000_000),
    engine(games=80_000),
    two_jobs("built_in", "`random`", "random", games=1_000_000_000),
    two_jobs("bot", "a plain bot", BOTS / "any_column.py", games=100_000),
    two_jobs("engine", "a C engine", "../any_move", games=80_000, prepare=[BUILD_ENGINE]),
]
