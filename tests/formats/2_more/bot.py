import random


def move(board, greed=0.0, style="left"):
    legal = board.get_move_list()
    return legal[0 if style == "left" else -1] if random.random() < greed else random.choice(legal)
