"""Makes the sample of format 2. It refuses to touch one that exists."""

import json
import os
import subprocess
import sys
from pathlib import Path

from playout.reports import load

FREE = 'def choose_action(state):\n    free = [c for c in range(9) if state["board"][c] == "-"]\n'
FILES = {
    "class/ann/bot.py": FREE
    + '    print("ann takes the middle")\n    return 4 if 4 in free else free[0]\n',
    "class/bo.py": FREE + "    return free[0]\n",
    "class/cy/bot.py": FREE + "    return free[0] if len(free) > 3 else 1 // 0\n",
    "class/di/bot.py": "import os\n\n\n"
    + FREE
    + "    return free[0] if free[5:] else os._exit(1)\n",
    "class/ed/bot.py": "def choose_action(state:\n",
    "class/flo/notes.txt": "To do.\n",
}
RUN = (
    "run tic_tac_toe class --against random --games 20 --seed 3 --keep-going --out run"
)
KEYS = "matchup game strategy opponent games wins draws losses forfeits score planned_games"
KEYS += " entry status rank seconds_per_move"


def playout(line):
    command = [sys.executable, "-m", "playout.bench", *line.split()]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def summary(arguments):
    rows = json.loads(playout(f"summary {arguments} --format json"))
    return [{key: row[key] for key in KEYS.split() if key in row} for row in rows]


folder = Path(__file__).with_name("2")
folder.mkdir()
os.chdir(folder)
for name, text in FILES.items():
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
playout(RUN)
Path("class/bo.py").write_text(FREE + "    return free[-1]\n")
playout(f"{RUN} --replace")
games = (
    load("run").select("matchup", "game_index", "outcome", "turns", "forfeit").collect()
)
expected = {
    "summaries": {
        each: summary(each) for each in ("run", "run --roster", "run/replaced/1")
    },
    "games": games.sort("matchup", "game_index").to_dict(as_series=False),
}
Path("expected.json").write_text(json.dumps(expected) + "\n")
for path in Path("run/bots").glob("*.json"):  # tracebacks name this machine's folders
    path.write_text(path.read_text().replace(f"{Path.cwd()}/", ""))
for name in "run/report.html", "run/.lock":
    Path(name).unlink(missing_ok=True)
