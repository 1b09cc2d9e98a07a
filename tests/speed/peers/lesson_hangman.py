"""GAMES WORD_LIST BASELINE STRATEGY: hangman as a lesson would write it."""

import json
import random
import runpy
import sys
from pathlib import Path

games, word_list, baseline, strategy = sys.argv[1:]
words, lesson = Path(word_list).read_text().split(), runpy.run_path(baseline)


def guesser():
    return lesson["candidates"](words) if strategy == "candidates" else lesson["frequency"]


won = [lesson["play"](word, guesser()) for word in random.Random(0).choices(words, k=int(games))]
print(json.dumps([{"games": len(won), "score": sum(won) / len(won)}]))
