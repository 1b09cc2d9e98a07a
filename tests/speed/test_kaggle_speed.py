import pytest

AGENT = """
import random


def agent(observation, configuration):
    return random.choice([c for c in range(configuration.columns) if observation.board[c] == 0])
"""


def test_random_kaggle_agent(race, stored, ratio, tmp_path):
    kaggle = pytest.importorskip("kaggle_environments")
    path, namespace = tmp_path / "submission.py", {}
    path.write_text(AGENT)
    exec(AGENT, namespace)

    def evaluate():
        return len(kaggle.evaluate("connectx", [namespace["agent"]] * 2, num_episodes=10))

    other = tmp_path / "rival.py"
    other.write_text(AGENT)
    ours, peer = race(stored("connect_four", [str(path), str(other)], 25_000), evaluate)
    ratio("Connect four, a random Kaggle agent", ours, "kaggle_environments", peer, 100)
