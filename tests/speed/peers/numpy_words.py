"""GAMES WORD_LIST: Words in NumPy."""

import json
import random
import sys
from pathlib import Path

import numpy as np


class NumpyWords:
    """Words and `candidates` as a NumPy user would write them: one game at a time, a list of
    possible words for each word in play, and only the lists that a move touched filtered again."""

    def __init__(self, known):
        self.words = [[ord(c) - ord("a") for c in word] for word in known if 3 <= len(word) <= 9]
        self.by_length = {  # (position, word), so that each comparison reads one row
            length: np.array([w for w in self.words if len(w) == length], np.uint8).T.copy()
            for length in range(3, 10)
        }

    def play(self, chance):
        words = chance.sample(self.words, 5)
        hidden, lists, best = [], [], {}

        def narrow(w, letter):
            here = np.array([other == letter for other in words[w]])
            lists[w] = lists[w].compress(lists[w][here.argmax()] == letter, axis=1)
            lists[w] = lists[w].compress(((lists[w] == letter) == here[:, None]).all(0), axis=1)

        def weigh(w):
            if not hidden[w]:
                del best[w]
                return
            cells = lists[w][hidden[w]] + 26 * np.array(hidden[w])[:, None]
            counts = np.bincount(cells.ravel())
            cell = int(counts.argmax())
            best[w] = counts[cell] / lists[w].shape[1], -w, *divmod(cell, 26)

        def show(w, letter):
            hidden[w] = [p for p in hidden[w] if words[w][p] != letter]
            if hidden[w]:
                narrow(w, letter)
            weigh(w)

        def show_at_random(but):
            if others := [w for w in best if w != but]:
                w = chance.choice(others)
                show(w, words[w][chance.choice(hidden[w])])

        for w, word in enumerate(words):
            letters = set()
            while sum(letter in letters for letter in word) < round(len(word) * 0.7):
                letters.add(chance.choice(word))
            hidden.append([p for p, letter in enumerate(word) if letter in letters])
            lists.append(self.by_length[len(word)])
            for letter in set(word) - letters:
                narrow(w, letter)
            weigh(w)
        attempts, reveals = sum(map(len, words)) // 3, 2
        while best and (attempts or reveals):
            _, w, position, letter = max(best.values())
            w = -w
            if not attempts:
                reveals -= 1
                show_at_random(None)
            elif words[w][position] == letter:
                show(w, letter)
                show_at_random(w)
            else:
                attempts -= 1
                lists[w] = lists[w].compress(lists[w][position] != letter, axis=1)
                weigh(w)
        return 0 if best else 3 * reveals + attempts


games, word_list = sys.argv[1:]
game, chance = NumpyWords(Path(word_list).read_text().split()), random.Random(0)
points = [game.play(chance) for _ in range(int(games))]
print(json.dumps([{"games": len(points), "mean_points": np.mean(points)}]))
