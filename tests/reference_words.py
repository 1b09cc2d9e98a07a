"""Words and its strategies in plain Python, on strings. Only the random streams are Playout's."""

from collections import Counter
from fractions import Fraction
from itertools import count

MASK = 2**64 - 1


def draw(key, counter):
    x = (key + (counter + 1) * 0x9E3779B97F4A7C15) & MASK
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


def pick(items, key, counter):
    return items[draw(key, counter) * len(items) >> 64]


def places(word, letters):
    return {position for position, letter in enumerate(word) if letter in letters}


class PlainWords:
    """A move is "r", or (word, position, letter), counting from 0."""

    def __init__(self, game, known, key):
        self.known, self.hide, self.key = known, game.hide, key
        self.words, self.hidden = [], []
        draws = count()
        while len(self.words) < game.count:
            word = pick(known, draw(key, 0), next(draws))
            if word not in self.words:
                self.words.append(word)
        draws = count()
        for word in self.words:
            hidden = set()
            while len(hidden) < round(len(word) * game.hide):
                hidden |= places(word, pick(word, draw(key, 1), next(draws)))
            self.hidden.append(hidden)
        self.at_start = [set(hidden) for hidden in self.hidden]
        self.wrong = [set() for _ in self.words]
        self.attempts = sum(map(len, self.words)) // game.attempts_divisor
        self.reveals = game.count // 2 if game.reveals is None else game.reveals
        self.turns = self.idle = 0

    @property
    def won(self):
        return not any(self.hidden)

    @property
    def over(self):
        return self.won or self.attempts == self.reveals == 0

    @property
    def points(self):
        return 3 * self.reveals + self.attempts if self.won else 0

    def shown(self, w):
        return "".join("_" if p in self.hidden[w] else c for p, c in enumerate(self.words[w]))

    def play(self, move):
        in_vain = not (self.reveals if move == "r" else self.attempts)
        self.idle = self.idle + 1 if in_vain else 0
        if not in_vain and move == "r":
            self.reveals -= 1
            self._show_at_random(None)
        elif not in_vain:
            w, position, letter = move
            if position in self.hidden[w] and self.words[w][position] == letter:
                self.hidden[w] -= places(self.words[w], letter)
                self._show_at_random(w)
            else:
                self.attempts -= 1
                self.wrong[w].add((position, letter))
        self.turns += 1

    def _show_at_random(self, but):
        key = draw(draw(self.key, 2), self.turns)
        if others := [w for w, hidden in enumerate(self.hidden) if hidden and w != but]:
            w = pick(others, key, 0)
            letter = self.words[w][pick(sorted(self.hidden[w]), key, 1)]
            self.hidden[w] -= places(self.words[w], letter)

    def ruled_out(self, w, position):
        return set(self.shown(w)) | {c for p, c in self.wrong[w] if p == position}

    def possible(self, w):
        shown, at_start = self.shown(w), self.at_start[w]
        finished = {
            word for word, hidden in zip(self.words, self.hidden, strict=True) if not hidden
        }
        letters, enough = set(shown), round(len(shown) * self.hide)
        return [
            word
            for word in self.known
            if len(word) == len(shown)
            and "".join(c if c in letters else "_" for c in word) == shown
            and word not in finished
            and not any(word[p] == c for p, c in self.wrong[w] if p in self.hidden[w])
            and any(len(at_start - places(word, word[last])) < enough for last in at_start)
        ]


def _likeliest(state, letters_at, reveal_below=0):
    guesses = []
    for w, hidden in enumerate(state.hidden):
        for position, letters in letters_at(w, hidden) if hidden else ():
            guesses += [
                (-Fraction(n, len(letters)), w, position, letter)
                for letter, n in Counter(letters).items()
            ]
    chance, *move = min(guesses)
    reveal = not state.attempts or (state.reveals and float(-chance) < reveal_below)
    return "r" if reveal else tuple(move)


def candidates(state, reveal_below=0):
    def letters_at(w, hidden):
        possible = state.possible(w)
        assert state.words[w] in possible
        return [(p, [word[p] for word in possible]) for p in hidden]

    return _likeliest(state, letters_at, reveal_below)


def frequency(state):
    def letters_at(w, hidden):
        alike = [word for word in state.known if len(word) == len(state.words[w])]
        for p in hidden:
            ruled_out = state.ruled_out(w, p)
            yield p, [word[p] for word in alike if word[p] not in ruled_out]

    return _likeliest(state, letters_at)


def typed(move):
    return move if move == "r" else f"{move[0] + 1} {move[1] + 1} {move[2]}"
