"""The planner's build from an empty cache, compiling included."""

import os
import subprocess
import sys
import time

import pytest

BUILD = """
import sys
from playout.bench.engine import Seat, Table
from playout.kernels.game import WON, Deals
from playout.kernels.games.hangman import Hangman
from playout.strategies.hangman.planner import Planner

game = Hangman(lives=int(sys.argv[1]))
table = Table(game, [Seat(Planner().player(game))])
played = table.play(Deals(0, 0, game.exact_games(), exact=True), False)
print((played.columns["status"] == WON).sum())
"""


@pytest.mark.parametrize(("lives", "at_least"), [(10, 63_100), (6, 59_500)])
def test_planner_builds_from_cold(table, tmp_path, lives, at_least):
    began = time.perf_counter()
    cold = {**os.environ, "PLAYOUT_CACHE": str(tmp_path)}
    wins = int(subprocess.check_output([sys.executable, "-c", BUILD, str(lives)], env=cold))
    seconds = time.perf_counter() - began
    assert wins >= at_least
    work = f"planner from cold, {lives} lives"
    table(work, f"{wins:,} wins", "", f"{seconds:.1f} s", "under 30 s", seconds < 30)
