"""playout run connect_four examples/bots/batch_network.py --against random --games 10k"""

import numpy as np


def move_batch(boards, legal):
    """One layer of untrained weights, where your network would go. It plays both board games."""
    features = boards.reshape(len(boards), -1)
    weights = np.random.default_rng(0).normal(size=(features.shape[1], legal.shape[1]))
    return np.where(legal, features @ weights, -np.inf).argmax(axis=1)
