def choose_action(state):
    free = [c for c in range(9) if state["board"][c] == "-"]
    return free[0] if len(free) > 3 else 1 // 0
