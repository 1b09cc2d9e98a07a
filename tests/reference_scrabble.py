"""Scrabble's plays, found the slow way: every word at every square."""

from collections import Counter
from itertools import combinations

# The premium squares of one eighth of the board, as (row, column).
EIGHTH = {
    ("word", 3): [(0, 0), (0, 7)],
    ("word", 2): [(1, 1), (2, 2), (3, 3), (4, 4), (7, 7)],
    ("letter", 3): [(1, 5), (5, 5)],
    ("letter", 2): [(0, 3), (2, 6), (3, 7), (6, 6)],
}
POINTS = dict(
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        [1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10],
        strict=True,
    )
)


def factor(kind, square):
    folded = tuple(sorted(min(place, 14 - place) for place in square))
    return next((n for (k, n), squares in EIGHTH.items() if k == kind and folded in squares), 1)


def run_through(tiles, square, step):
    row, column = square
    while (row - step[0], column - step[1]) in tiles:
        row, column = row - step[0], column - step[1]
    run = []
    while (row, column) in tiles:
        run.append((row, column))
        row, column = row + step[0], column + step[1]
    return tuple(run)


def score(board, laid, words):
    """None unless every word made is in `words`, and the play joins the board."""
    tiles = board | laid
    runs = {run_through(tiles, square, step) for square in laid for step in ((0, 1), (1, 0))}
    runs = [run for run in runs if len(run) > 1]
    joined = any(square in board for run in runs for square in run) if board else (7, 7) in laid
    if not joined or any("".join(tiles[s] for s in run).upper() not in words for run in runs):
        return None
    total = 50 * (len(laid) == 7)
    for run in runs:
        value = sum(
            POINTS.get(tiles[s], 0) * (factor("letter", s) if s in laid else 1) for s in run
        )
        for square in laid.keys() & set(run):
            value *= factor("word", square)
        total += value
    return total


def all_plays(board, rack, words):
    """`board` maps squares to tiles. Gives {a frozenset of (square, tile): its score}."""
    plays, held = {}, Counter(rack)
    for word in words:
        for down in (False, True) if board else (False,):
            for line in range(15):
                for start in range(16 - len(word)):
                    squares = [
                        (p, line) if down else (line, p) for p in range(start, start + len(word))
                    ]
                    spelt = dict(zip(squares, word, strict=True))
                    if any(board[s].upper() != c for s, c in spelt.items() if s in board):
                        continue
                    new = {s: c for s, c in spelt.items() if s not in board}
                    for blanks in (b for n in range(held["?"] + 1) for b in combinations(new, n)):
                        if new and all(
                            n <= held[c]
                            for c, n in Counter(new[s] for s in new if s not in blanks).items()
                        ):
                            laid = {s: c.lower() if s in blanks else c for s, c in new.items()}
                            if (points := score(board, laid, words)) is not None:
                                plays[frozenset(laid.items())] = points
    return plays
