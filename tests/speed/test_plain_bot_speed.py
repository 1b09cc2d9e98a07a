import random

from playout.bench import run
from playout.kernels.word_lists.word_list import read_word_list

BOT = """
def guess(discovered, missed, lives):
    for letter in "etaoihnsrdlumwcyfgpbvkxjqz":
        if letter not in discovered and letter not in missed:
            return letter
"""


def test_a_plain_hangman_player(race, ratio, tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    exec(BOT, bot := {})
    words = read_word_list(None).spellings().to_list()
    rates = []

    def bare_loop():
        for word in random.Random(0).choices(words, k=20_000):
            shown, missed, lives = ["_"] * len(word), [], 10
            while lives and "_" in shown:
                letter = bot["guess"](shown, missed, lives)
                if letter in word:
                    shown = [w if w == letter else s for w, s in zip(word, shown, strict=True)]
                else:
                    missed.append(letter)
                    lives -= 1
        return 20_000

    def in_playout():
        out = tmp_path / f"out{len(rates)}"
        summary = run(
            "hangman", [tmp_path / "bot.py"], games=60_000, jobs=1, out=out, report=False
        ).summary
        rates.append(summary["games_per_second"][0])  # without the start of the worker process
        return summary["games"][0]

    _, peer = race(in_playout, bare_loop)
    ratio("Hangman, a plain Python bot", max(rates), "a bare loop", peer, 0.6)
