"""playout run connect_four examples/bots/kaggle_agent.py --against random --games 1000"""


def agent(observation, configuration):
    """Plays as near the middle as it can."""
    free = [c for c in range(configuration.columns) if observation.board[c] == 0]
    return min(free, key=lambda column: abs(column - configuration.columns // 2))
