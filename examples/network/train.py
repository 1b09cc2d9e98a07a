"""Trains a network to copy alphabeta's moves at connect four, and rates its checkpoints.

python examples/network/train.py [FOLDER] [GAMES]
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from bot import features, forward

from playout.bench import load_moves, run

GAME = "connect_four(opening=4)"
HIDDEN, BATCH, RATE = 128, 256, 0.2
CHECKPOINTS = 0, 1, 4, 16  # epochs


def learn(network, boards, legal, moves):
    """One step of gradient descent on the cross-entropy."""
    inputs = features(boards)
    hidden, scores = forward(network, inputs, legal)
    error = np.exp(scores - scores.max(axis=1, keepdims=True))
    error /= error.sum(axis=1, keepdims=True)
    error[np.arange(len(moves)), moves] -= 1
    error *= RATE / len(moves)
    back = error @ network["second"].T * (hidden > 0)
    network["second"] -= hidden.T @ error
    network["first"] -= inputs.T @ back
    network["bias"] -= back.sum(axis=0)


def train(moves, folder):
    """Gives each checkpoint's file. The moves are read a part at a time, in every epoch."""
    chance, files = np.random.default_rng(0), {}
    shapes = {"first": (84, HIDDEN), "bias": HIDDEN, "second": (HIDDEN, 7)}
    network = {name: chance.normal(0, 0.1, shape).astype("f4") for name, shape in shapes.items()}
    for epoch in range(CHECKPOINTS[-1] + 1):
        for part in moves.collect_batches(chunk_size=100_000) if epoch else ():
            arrays = [column.to_numpy() for column in part]
            for rows in np.array_split(chance.permutation(len(part)), len(part) // BATCH + 1):
                learn(network, *(array[rows] for array in arrays))
        if epoch in CHECKPOINTS:
            files[epoch] = folder / f"epoch_{epoch}.npz"
            np.savez(files[epoch], **network)
    return files


def main(folder="results/network", games=10_000):
    folder, bot = Path(folder), Path(__file__).with_name("bot.py").as_posix()
    teacher = run(
        GAME, "alphabeta(depth=4)", games=games, record="moves", out=folder / "games", report=False
    )
    moves = load_moves(teacher).filter(~pl.col("dealt")).select("position", "legal", "move")
    players = {
        f"epoch {epoch}": f"{bot}:move_batch(weights={file.as_posix()!r})"
        for epoch, file in train(moves, folder).items()
    }
    players |= {"random": "random", "tactical": "tactical"}
    rated = run(GAME, players, games=1000, out=folder / "ratings", replace=True)
    print(rated.ratings.select("strategy", "elo", "elo_low", "elo_high"))
    return rated


if __name__ == "__main__":
    main(*sys.argv[1:])
