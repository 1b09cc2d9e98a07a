"""`make clocks`: whether clocks hold on a busy machine, and how searchers use their time."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from playout.bench.planning.catalog import make_built_in, make_game
from playout.kernels.game import Deals
from playout.kernels.single_game import plain_games
from playout.kernels.spec import parse_spec
from playout.strategies.clock import Clock, TimeControl
from playout.strategies.player import Seating

HERE = Path(__file__).parent
GAMES, FIRST_MOVES = 200, 10  # no search proves a result so early


def searchers():
    print("| Game | Searcher | Share of 5 ms: median (5% to 95%) |\n|---|---|---|")
    for spec in "connect_four", str(HERE.parents[1] / "examples/games/othello.py"):
        game = make_game(parse_spec(spec))
        for name in "mcts", "alphabeta":
            player, shares = make_built_in(game, parse_spec(name), True).load(game), []
            for number, plain in enumerate(plain_games(game, deals := Deals(0, 0, 41))):
                seating = Seating(game, deals.one(number), 0, clock=Clock(TimeControl(0.005)))
                ask = player.new_game(seating, plain)
                for _ in range(FIRST_MOVES):
                    began, move = time.perf_counter(), ask(plain)
                    shares += [(time.perf_counter() - began) / 0.005] * (number > 0)
                    plain.make_move(move)
            low, *_, high = statistics.quantiles(shares, n=20)
            share = f"{statistics.median(shares):.0%} ({low:.0%} to {high:.0%})"
            print(f"| {game.name} | `{name}` | {share} |", flush=True)


def engines(folder):
    subprocess.run(["cc", "-O2", "-o", folder / "paced", HERE / "bots/paced.c"], check=True)
    print(
        f"\n| Under `--think 20ms`, an engine that | Forfeits, of {GAMES} | Warned |\n|---|---|---|"
    )
    with ExitStack() as busy:
        for _ in range(3 * len(os.sched_getaffinity(0))):
            loop = busy.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            busy.callback(loop.kill)
        for how, ms in ("computes", 20), ("sleeps", 20), ("computes", 100), ("sleeps", 100):
            engine = f'engine(command="./paced {how} {ms}")'
            command = "run", "connect_four", engine, "--against", "random", "--think", "20ms"
            options = "--games", str(GAMES), "--no-report", "--format", "json"
            done = subprocess.run(
                [sys.executable, "-m", "playout.bench", *command, *options],
                cwd=folder,
                capture_output=True,
                text=True,
                check=True,
            )
            [row], is_warned = json.loads(done.stdout), "too busy" in done.stderr
            print(f"| {how} for {ms} ms | {row['forfeits']} | {is_warned} |", flush=True)


if __name__ == "__main__":
    searchers()
    with tempfile.TemporaryDirectory(prefix="playout-clocks-") as scratch:
        engines(Path(scratch))
