"""`run_again.py BOT COUNT`: that many small runs in one process, as in a notebook."""

import json
import sys

from playout.bench import run

if __name__ == "__main__":
    bot, count = sys.argv[1], int(sys.argv[2])
    runs = [run("connect_four", bot, against="random", games=1000, seed=k) for k in range(count)]
    print(json.dumps([{"games": each.summary["games"][0]} for each in runs]))
