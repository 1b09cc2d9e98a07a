"""playout run connect_four examples/bots/connect_four_move.py --against random --games 1000"""

import random


def move(board):
    """Wins if it can, and otherwise leaves the opponent no winning reply."""
    safe = []
    for column in board.get_move_list():
        after = board.clone()
        if after.make_move(column):
            return column
        if not any(after.clone().make_move(reply) for reply in after.get_move_list()):
            safe.append(column)
    return random.choice(safe or board.get_move_list())
