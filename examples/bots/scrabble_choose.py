"""playout run scrabble examples/bots/scrabble_choose.py highest_score --games 100"""

KEEPING = {"?": 20, "S": 7, "E": 2, "R": 1, "U": -4, "W": -4, "V": -6, "Q": -12}


def worth(leave):
    """Rough points for the tiles kept. Repeated letters make a poor rack."""
    return sum(KEEPING.get(tile, 0) for tile in leave) - 4 * (len(leave) - len(set(leave)))


def choose(moves, state):
    if not state.in_bag:
        return moves[0]
    return max(moves[:40], key=lambda move: move.score + worth(move.leave))
