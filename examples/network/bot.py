"""A network with one hidden layer. `train.py` makes its weights."""

from functools import cache

import numpy as np


def features(boards):
    """A flag for each of the mover's stones, and for each of the other's."""
    flat = boards.reshape(len(boards), -1)
    return np.hstack([flat == 1, flat == -1]).astype(np.float32)


def forward(network, inputs, legal):
    """The hidden layer, and a score for each move."""
    hidden = np.maximum(inputs @ network["first"] + network["bias"], 0)
    return hidden, np.where(legal, hidden @ network["second"], -np.inf)


@cache
def read_network(path):
    with np.load(path) as file:
        return dict(file)


def move_batch(boards, legal, weights):
    return forward(read_network(weights), features(boards), legal)[1].argmax(axis=1)
