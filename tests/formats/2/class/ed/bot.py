def choose_action(state:
