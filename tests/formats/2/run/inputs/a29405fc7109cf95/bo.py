def choose_action(state):
    free = [c for c in range(9) if state["board"][c] == "-"]
    return free[-1]
