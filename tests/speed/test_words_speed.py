import random

import numpy as np

from playout.bench.playing.guarded import idle_players
from playout.kernels.games.words.game import Words


class NumpyWords:
    """Words and `candidates` as a NumPy user would write them: one game at a time, a list of
    possible words for each word in play, and only the lists that a move touched filtered again."""

    def __init__(self):
        known = Words().known_words
        self.words = [[ord(c) - ord("a") for c in word] for word in known.spellings()]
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


def test_words(race, stored, ratio):
    numpy_words = NumpyWords()

    def with_numpy():
        chance = random.Random(0)
        # About as long a round as ours: the best of short rounds would catch only quiet spells.
        points = [numpy_words.play(chance) for _ in range(5000)]
        assert 15.7 < np.mean(points) < 16.7
        return len(points)

    play = stored("words", "candidates", 1_000_000)

    def afresh():
        idle_players.clear()  # else its memo would have met these very games
        return play()

    ours, peer = race(afresh, with_numpy)
    ratio("Words, candidates", ours, "NumPy", peer, 200)
