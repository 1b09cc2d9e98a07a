import sys

import goal

from playout.bench import run

goal.GOAL = 2


def move(board):
    legal = board.get_move_list()
    return goal.GOAL if goal.GOAL in legal else legal[0]


games = int(sys.argv[1])
run("connect_four", move, against="random", games=games, record="moves", jobs=1, out="cell", report=False)
