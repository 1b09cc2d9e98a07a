import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import chdtrc

from playout.kernels import chance
from playout.kernels.chance import below, below_few, draw, scale, stream_keys

GAMES = 400_000
UINT64 = st.integers(0, 2**64 - 1)


@numba.njit
def draws_below(keys, counter, n):
    return np.array([below(key, counter, n) for key in keys])


@numba.njit
def drawn_and_scaled(key, counter, n):
    return draw(key, counter), scale(key, n)


def plain_draw(key, counter):
    x = (key + (counter + 1) * 0x9E3779B97F4A7C15) % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


def plain_below(key, counter, n):
    x = (key + counter * 0x9E3779B9) % 2**32
    x = (x ^ x >> 16) * 0x21F0AAAD % 2**32
    return ((x ^ x >> 15 ^ key >> 32) * 0x735A2D97 % 2**32) * n >> 32


def test_the_hash_is_splitmix64():
    assert drawn_and_scaled(np.uint64(0), 0, 1)[0] == 0xE220A8397B1DCDAF


@given(UINT64, st.integers(0, 2**31), st.integers(1, 2**32 - 1))
def test_draws_match_plain_python(key, counter, n):
    assert drawn_and_scaled(np.uint64(key), counter, n) == (plain_draw(key, counter), key * n >> 64)
    assert draws_below(np.array([key], np.uint64), counter, n)[0] == plain_below(key, counter, n)
    assert chance.plain_below(key, counter, n) == plain_below(key, counter, n)


@numba.njit
def draws_below_few(keys, counter, n):
    return np.array([below_few(key, counter, n) for key in keys])


@pytest.mark.parametrize("n", [0, 1, 7, 26, 129, 255])
def test_the_draw_among_few_is_the_same_draw(n):
    keys = stream_keys(0, 1, 0, 1, 4 * GAMES)  # enough for the low byte's carry to matter
    assert (draws_below_few(keys, 3, n) == draws_below(keys, 3, n)).all()
    assert below_few(int(keys[0]), 3, n) == plain_below(int(keys[0]), 3, n)


@given(st.integers(0, 2**63 - 1), st.integers(0, 2), st.integers(0, 10**12))
def test_a_key_depends_on_the_seed_the_stream_and_the_game_alone(seed, stream, first):
    root = plain_draw(plain_draw(seed, 0), stream)
    expected = [plain_draw(root, game) for game in range(first, first + 6, 2)]
    assert stream_keys(seed, stream, first, 2, 3).tolist() == expected


def sevens(seed=0, stream=1, first=0, turn=0):
    return draws_below(stream_keys(seed, stream, first, 1, GAMES), turn, 7)


def looks_uniform(values, cells):
    counts = np.bincount(values, minlength=cells)
    chi_square = ((counts - counts.mean()) ** 2 / counts.mean()).sum()
    return 1e-4 < chdtrc(cells - 1, chi_square) < 1 - 1e-4


@pytest.mark.parametrize("n", [2, 7, 26, 1000])
def test_draws_are_uniform(n):
    assert looks_uniform(draws_below(stream_keys(0, 1, 0, 1, GAMES), 3, n), n)


@pytest.mark.parametrize(
    "other",
    [{"seed": 1}, {"stream": 0}, {"stream": 2}, {"first": 1}, {"first": 2}, {"first": 2**32}]
    + [{"turn": turn} for turn in (1, 2, 3, 8, 16, 41)],
    ids=str,
)
def test_draws_are_independent_between_seeds_streams_games_and_turns(other):
    assert looks_uniform(sevens() * 7 + sevens(**other), 49)


def test_five_turns_of_one_seat_are_jointly_uniform():
    assert looks_uniform(sum(sevens(turn=2 * k) * 7**k for k in range(5)), 7**5)
