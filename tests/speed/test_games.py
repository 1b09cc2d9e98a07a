import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from measuring import SHORT_ROUNDS

from playout.kernels.word_lists.word_list import read_word_list


def open_spiel_random_games(name, games):
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in range(2)]

    def play():
        for seed in range(games):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return games

    return play


def test_connect_four(race, stored, ratio):
    ours, peer = race(
        stored("connect_four", "random", 10_000_000),
        open_spiel_random_games("connect_four", 40_000),
        SHORT_ROUNDS,
    )
    ratio("Connect four, random", ours, "OpenSpiel", peer, 130, aim=300)


@pytest.mark.parametrize(
    ("name", "games", "peer_games", "targets"),
    [("frequency", 25_000_000, 5000, (2000, 5000)), ("candidates", 3_000_000, 30, (50_000,))],
)
def test_hangman(race, stored, ratio, baseline, name, games, peer_games, targets):
    words = read_word_list(None).spellings().to_list()

    def plain():
        for word in random.Random(0).choices(words, k=peer_games):
            baseline.play(
                word, baseline.candidates(words) if name == "candidates" else baseline.frequency
            )
        return peer_games

    ours, peer = race(stored("hangman", name, games), plain, SHORT_ROUNDS)
    ratio(f"Hangman, {name}", ours, "plain Python", peer, *targets)


def test_connect_four_beside_pgx(stored, ratio):
    """pgx runs in a process of its own, held to one core, since JAX would use them all."""
    pytest.importorskip("pgx")
    script = Path(__file__).with_name("pgx_random_games.py")
    peer = float(subprocess.check_output([sys.executable, script]))
    play, rates = stored("connect_four", "random", 10_000_000), []
    for _ in range(SHORT_ROUNDS):
        began = time.perf_counter()
        rates.append(play() / (time.perf_counter() - began))
    ratio("Connect four, random", max(rates), "pgx", peer, 100, aim=230)
