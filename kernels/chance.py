"""Counter-based random streams: chance is a pure function of (seed, stream, game, counter).

Each game gets a 64-bit key for each stream. A draw hashes that key with a counter, usually the
turn, so no state passes from one draw to the next and games can be played in any order.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .jit.bits import as_int, resize
from .jit.compiling import inlined, kernel
from .jit.move_sets import count_moves, nth_move
from .jit.tracing import Bits, traced

DEAL_STREAM = 0  # the players' streams follow it, by seat

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / the golden ratio: odd, and spreads counters
_LOW_HALF = np.uint64(0xFFFFFFFF)
_HALF = np.uint64(32)


@inlined
def draw(key: np.uint64, counter: int) -> np.uint64:
    """64 random bits (SplitMix64). They also serve as the key of a stream of their own."""
    x = np.uint64(key) + (np.uint64(counter) + np.uint64(1)) * _GOLDEN
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inlined
def scale(bits: np.uint64, n: int) -> int:
    """64 random bits as a whole number from 0 to n - 1, for n below 2^32."""
    size = np.uint64(np.uint32(n))
    carry = ((bits & _LOW_HALF) * size) >> _HALF
    return int(np.int64(((bits >> _HALF) * size + carry) >> _HALF))


@traced
def below(key: Bits, counter: int, n: int) -> int:
    """A whole number from 0 to n - 1, for a small n: its bias is n / 2^32."""
    return as_int(resize(_mixed(key, counter), 64) * resize(resize(n, 32), 64) >> 32)


@traced
def below_few(key: Bits, counter: int, n: int) -> int:
    """The same number, for n below 256, by long multiplication in 32 bits.

    Vector code spends more on widening to 64 bits and back than on all the hashing.
    """
    x, few = _mixed(key, counter), resize(resize(n, 8), 32)
    return as_int((x >> 8) * few + ((x & 255) * few >> 8) >> 24)


def _mixed(key: Bits, counter: int) -> Bits:
    """All in 32 bits, since AVX2 multiplies eight of those at once and has no 64-bit multiply."""
    x = resize(resize(key, 32) + resize(counter, 32) * 0x9E3779B9, 32)
    x = resize((x ^ x >> 16) * 0x21F0AAAD, 32)
    return resize((x ^ x >> 15 ^ resize(resize(key, 64) >> 32, 32)) * 0x735A2D97, 32)


def plain_below(key: int, counter: int, n: int) -> int:
    """`below` for plain Python, where each `resize` would be a call."""
    x = key + counter * 0x9E3779B9 & 0xFFFFFFFF
    x = (x ^ x >> 16) * 0x21F0AAAD & 0xFFFFFFFF
    return ((x ^ x >> 15 ^ key >> 32) * 0x735A2D97 & 0xFFFFFFFF) * n >> 32


@kernel
def stream_keys(seed: int, stream: int, first: int, step: int, count: int) -> NDArray[np.uint64]:
    """The keys of games `first`, `first + step` and so on."""
    root = draw(draw(np.uint64(seed), 0), stream)
    keys = np.empty(count, np.uint64)
    stride = np.uint64(step) * _GOLDEN
    for i in range(count):  # `draw(root, first + i * step)`, with an addition for a multiplication
        keys[i] = draw(root, first)
        root += stride
    return keys


@traced
def any_move(span: Any, moves: Bits, key: Bits, turn: int) -> int:
    """A member of a set of moves, each as likely as the next."""
    pick = below_few if span.move_count < 256 else below
    return nth_move(span, moves, pick(key, turn, count_moves(span, moves)))


@kernel
def turn_keys(keys: NDArray[np.uint64], turn: int) -> NDArray[np.int64]:
    """Signed and not negative, since NumPy makes floats of uint64 beside int64."""
    fresh = np.empty(len(keys), np.int64)
    for i in range(len(keys)):
        fresh[i] = draw(keys[i], turn) >> np.uint64(1)
    return fresh


@kernel
def draw_below(keys: NDArray[np.uint64], count: int) -> NDArray[np.int32]:
    """A number below `count` for each key."""
    numbers = np.empty(len(keys), np.int32)
    for i in range(len(keys)):
        numbers[i] = scale(keys[i], count)
    return numbers
