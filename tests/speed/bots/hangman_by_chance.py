"""Uses `random`, which is therefore seeded before each game."""

import random


def guess(discovered, missed, lives):
    order = "etaoihnsrdlumwcyfgpbvkxjqz" if random.random() < 0.9 else "aeiouybcdfghjklmnpqrstvwxz"
    for letter in order:
        if letter not in discovered and letter not in missed:
            return letter
