import random
from time import thread_time


def move(board, a=0.3, b=0.3, c=0.7, d=0.2, e=0.6):
    """Thinks for 50 µs. It likes the centre more often as its parameters come nearer to a half."""
    end, legal = thread_time() + 50e-6, board.get_move_list()
    is_sound = random.random() > sum((each - 0.5) ** 2 for each in (a, b, c, d, e))
    choice = min(legal, key=lambda k: abs(k - 3) + 3 * random.random()) if is_sound else legal[0]
    while thread_time() < end:
        pass
    return choice
