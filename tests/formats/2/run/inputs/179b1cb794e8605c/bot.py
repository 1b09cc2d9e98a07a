import os


def choose_action(state):
    free = [c for c in range(9) if state["board"][c] == "-"]
    return free[0] if free[5:] else os._exit(1)
