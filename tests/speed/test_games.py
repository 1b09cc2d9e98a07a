import random

import pytest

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
        stored("connect_four", "random", 20_000_000),
        open_spiel_random_games("connect_four", 60_000),
    )
    ratio("Connect four, random", ours, "OpenSpiel", peer, 70)


@pytest.mark.parametrize(
    ("name", "games", "peer_games", "target"),
    [("frequency", 60_000_000, 8000, 1000), ("candidates", 10_000_000, 60, 50_000)],
)
def test_hangman(race, stored, ratio, baseline, name, games, peer_games, target):
    words = read_word_list(None).spellings().to_list()

    def plain():
        for word in random.Random(0).choices(words, k=peer_games):
            baseline.play(
                word, baseline.candidates(words) if name == "candidates" else baseline.frequency
            )
        return peer_games

    ours, peer = race(stored("hangman", name, games), plain)
    ratio(f"Hangman, {name}", ours, "plain Python", peer, target)
