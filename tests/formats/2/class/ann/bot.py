def choose_action(state):
    free = [c for c in range(9) if state["board"][c] == "-"]
    print("ann takes the middle")
    return 4 if 4 in free else free[0]
