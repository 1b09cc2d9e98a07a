"""Makes the sample of tunings, engines, time controls and users' games, unless it exists."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from playout.reports import load

FILES = {
    "first": "#!/bin/sh\necho ready\nwhile read -r a b c d e f count move rest; do echo $move; done\n",
    "bot.py": """import random


def move(board, greed=0.0, style="left"):
    legal = board.get_move_list()
    return legal[0 if style == "left" else -1] if random.random() < greed else random.choice(legal)
""",
    "goal.py": "GOAL = 7\n",
    "race.py": """from goal import GOAL


class Race:
    def __init__(self):
        self.total, self.turns = 0, 0

    def legal_moves(self):
        return [1, 2] if self.total < GOAL else []

    def play(self, move):
        self.total, self.turns = self.total + move, self.turns + 1

    def winner(self):
        return (self.turns - 1) % 2 if self.total >= GOAL else None

    def points(self, seat):
        return self.turns / 4 * (1 if seat == self.winner() else -1)
""",
}
COMMANDS = {
    "timed": "run connect_four ./first --against random --clock 5s+10ms --games 10",
    "race": "run race.py random --games 10",
    "tuned": "tune connect_four 'bot.py:move(greed=between(0, 1), style=[left, right])' --games 400",
}
KEYS = "matchup game strategy opponent games wins draws losses score mean_points"
COLUMNS = "matchup game_index outcome turns forfeit points moves strategy.greed"


def playout(line):
    command = [
        sys.executable,
        "-m",
        "playout.bench",
        *shlex.split(line),
        "--format",
        "json",
    ]
    return json.loads(
        subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    )


folder = Path(__file__).with_name("2_more")
folder.mkdir()
os.chdir(folder)
for name, text in FILES.items():
    Path(name).write_text(text)
Path("first").chmod(0o755)
expected = {}
for name, line in COMMANDS.items():
    printed = playout(f"{line} --seed 3 --jobs 1 --no-report --out {name}")
    Path(name, ".lock").unlink(missing_ok=True)
    games = load(name).collect().sort("matchup", "game_index")
    summary = playout(f"summary {name}")
    expected[name] = {
        "command": line,
        "summary": [
            {key: row[key] for key in KEYS.split() if key in row} for row in summary
        ],
        "games": {key: games[key].to_list() for key in COLUMNS.split() if key in games},
        "answer": printed if name == "tuned" else None,
    }
Path("expected.json").write_text(json.dumps(expected) + "\n")
