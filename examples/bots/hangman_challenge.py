"""playout run hangman examples/bots/hangman_challenge.py frequency --games 100"""

import re
from collections import Counter


class Narrower:
    """Guesses the commonest letter of the words that fit the pattern."""

    def __init__(self, words):
        self.full_dictionary = words

    def guess(self, word):
        hidden = f"[^_{''.join(self.guessed_letters)}]"
        fits = re.compile(word[::2].replace("_", hidden)).fullmatch
        self.current_dictionary = list(filter(fits, self.current_dictionary))
        counts = Counter("".join(self.current_dictionary))
        untried = [c for c in "esiarntolcdugpmhbyfvkwxqzj" if c not in self.guessed_letters]
        return max(untried, key=counts.__getitem__)
