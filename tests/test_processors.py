"""A seed gives the same games on any processor, and processors can share a cache."""

import os

import polars as pl
from commands import chunk_files, playout

from playout.bench import run

GAMES = {
    "connect_four(opening=2)": ["tactical", "mcts(simulations=20)", "random"],
    "hangman": ["random", "candidates"],
}


def test_code_without_vector_extensions_plays_the_same_games(tmp_path):
    """Both use one cache folder, so this also shows that neither loads the other's code."""
    plain = os.environ | {"NUMBA_CPU_NAME": "generic"}
    for number, (game, strategies) in enumerate(GAMES.items()):
        folders = tmp_path / f"own{number}", tmp_path / f"plain{number}"
        run(game, strategies, games=6000, jobs=1, out=folders[0], report=False)
        options = "--games", 6000, "--jobs", 1, "--out", folders[1], "--no-report"
        assert playout("run", game, *strategies, *options, env=plain).returncode == 0
        own, generic = (pl.read_parquet(chunk_files(folder)) for folder in folders)
        assert len(own) >= 12_000 and own.equals(generic)
