"""GAMES WORD_LIST BOT: the least that calls a hangman bot, and seeds it if it uses `random`."""

import json
import random
import runpy
import sys
from pathlib import Path


def play(word, guess):
    shown, missed, lives = ["_"] * len(word), [], 10
    while lives and "_" in shown:
        letter = guess(shown, missed, lives)
        if letter in word:
            shown = [w if w == letter else s for w, s in zip(word, shown, strict=True)]
        else:
            missed.append(letter)
            lives -= 1
    return lives > 0


games, word_list, path = sys.argv[1:]
words, bot, won = Path(word_list).read_text().split(), runpy.run_path(path), []
for seed, word in enumerate(random.Random(0).choices(words, k=int(games))):
    if "random" in bot:
        random.seed(seed)
    won.append(play(word, bot["guess"]))
print(json.dumps([{"games": len(won), "score": sum(won) / len(won)}]))
