"""playout run words examples/bots/words_guess.py frequency --games 100"""

import re
from collections import Counter


class Matcher:
    """Guesses the first hidden letter of the word that shows the most."""

    def __init__(self, words):
        self.text = "\n".join(words)

    def new_game(self):
        """Having this method, the class is built only once."""

    def guess(self, discovered, missed, attempts, reveals):
        if not attempts:
            return "r"
        unfinished = [word for word, shown in enumerate(discovered) if "_" in shown]
        word = min(unfinished, key=lambda word: discovered[word].count("_"))
        shown = "".join(discovered[word])
        position = shown.index("_")
        pattern = shown.replace("_", f"[^\n{shown}]")
        counts = Counter(fit[position] for fit in re.findall(f"(?m)^{pattern}$", self.text))
        letters = [letter for letter in counts if (position, letter) not in missed[word]]
        return word, position, max(letters, key=counts.get)
