def choose_action(state):
    return 4 if state["board"][4] == "-" else state["board"].index("-")
