"""The compiler's package, against Python's own integers. Run these after an upgrade of Numba."""

import random
from dataclasses import dataclass

import numba
import numpy as np
import pytest

from playout.kernels.jit.bits import (
    bits_dtype,
    count_bits,
    load,
    lowest_bit,
    nth_bit,
    select,
    store,
)
from playout.kernels.jit.compiling import inlined
from playout.kernels.jit.constants import Constant, Span
from playout.kernels.jit.intrinsics import bit_length, equal_bytes, new_frames, on_stack
from playout.kernels.jit.lane_loop import for_each_lane, without_remarks
from playout.kernels.jit.lanewise import lanewise
from playout.kernels.jit.move_sets import new_moves
from playout.kernels.jit.records import Record
from playout.kernels.jit.tracing import traced

WIDTHS = [8, 32, 64, 128, 256]


def packed(numbers, width):
    content = b"".join(number.to_bytes(width // 8, "little") for number in numbers)
    return np.frombuffer(bytearray(content), bits_dtype(width))


def unpacked(array):
    return [int.from_bytes(item.tobytes(), "little") for item in array]


def numbers(width, count=100):
    chance = random.Random(width)
    return [1, 2**width - 1, *(chance.getrandbits(width) | 2 for _ in range(count - 2))]


@numba.njit
def _mix(one, other, shifts, out):
    for i in range(len(out)):
        a, b = load(one, i), load(other, i)
        store(out, i, select(a < b, a * b + 3, ~a - b) ^ (a << shifts[i]) | (b >> shifts[i]) & -a)


@pytest.mark.parametrize("width", WIDTHS)
def test_bits_wrap_at_their_width_and_shift_past_it_to_zero(width):
    one, other, full = numbers(width), numbers(width)[::-1], 2**width - 1
    shifts, out = np.arange(100) * 3, packed([0] * 100, width)
    _mix(packed(one, width), packed(other, width), shifts, out)
    assert unpacked(out) == [
        ((a * b + 3 if a < b else ~a - b) ^ (a << k) | (b >> k) & -a) & full
        for a, b, k in zip(one, other, shifts.tolist(), strict=True)
    ]


@numba.njit
def _members(sets, i):
    bits = load(sets, i)
    return lowest_bit(bits), [nth_bit(bits, n) for n in range(count_bits(bits))]


@pytest.mark.parametrize("width", WIDTHS)
def test_the_members_of_a_set_are_found_in_order(width):
    sets = packed(numbers(width), width)
    for i, number in enumerate(numbers(width)):
        members = [bit for bit in range(width) if number >> bit & 1]
        assert _members(sets, i) == (members[0], members)


@numba.njit
def _as_lists(span, sets):
    a, b = new_moves((span, load(sets, 0))), new_moves((span, load(sets, 1)))
    by_number = [a.nth(n) for n in range(len(a))]
    return by_number, [move for move in (a - b).adding(2).without(0)], 3 in a | b, -1 in a  # noqa: C416


@pytest.mark.parametrize("count", [7, 16, 79])
def test_moves_act_as_a_python_set(count):
    span, chance = Span(count), random.Random(count)
    for _ in range(50):
        a, b = (set(chance.sample(range(count), chance.randrange(count))) for _ in range(2))
        sets = packed([sum(1 << move for move in each) for each in (a, b)], span.moves_width)
        assert _as_lists(span, sets) == (sorted(a), sorted((a - b | {2}) - {0}), 3 in a | b, False)


@dataclass(frozen=True)
class Repeats(Constant):
    times: int
    inner: Span

    @staticmethod
    @inlined
    def twice(number):
        return 2 * number


@traced
def _repeated(repeats, number):
    return sum(number + k for k in range(repeats.times))


def test_a_constant_is_compiled_in_with_its_numbers_constants_and_functions():
    use = numba.njit(lambda c, n: c.twice(_repeated(c, n)) + c.inner.move_count)
    assert [use(Repeats(times, Span(100)), 5) for times in (1, 3, 1)] == [110, 136, 110]
    assert len(use.signatures) == 2 and _repeated(Repeats(3, Span(1)), 5) == 18


def test_a_traced_function_cannot_branch():
    branching = traced(lambda number: 1 if number > 0 else 2)
    with pytest.raises((TypeError, numba.TypingError), match="use select"):
        numba.njit(lambda number: branching(number))(1)


@lanewise
def _clip(small, wide, limit):
    return {"small": select(wide > limit, small + 1, small), "wide": wide >> 1}


@pytest.mark.parametrize("lanes", [0, 1, 31, 32, 33, 100])
def test_lanewise_covers_whole_blocks_and_the_rest(lanes):
    small, wide = np.full(lanes, 255, np.uint8), np.arange(lanes, dtype=np.uint64)
    numba.njit(lambda small, wide: _clip(small, wide, 20))(small, wide)
    assert small.tolist() == [0 if lane > 20 else 255 for lane in range(lanes)]
    assert wide.tolist() == [lane // 2 for lane in range(lanes)]


def test_the_lane_loop_visits_each_lane_once():
    @numba.njit
    def add(lane, values, step):
        values[lane] += lane * step

    values = np.ones(77, np.int64)
    with without_remarks():
        numba.njit(lambda values: for_each_lane(add, len(values), (values, 2)))(values)
    assert values.tolist() == list(range(1, 154, 2))


class Pair(Record):
    fields = "_low", "_high"


_new_pair = Pair.maker()


@Pair.method
def gap(pair):
    return pair._high[0] - pair._low


def test_records_keep_their_fields_in_frames():
    @numba.njit
    def gaps(high):
        frames = new_frames(_new_pair((0, on_stack(high))))
        for low in range(128):
            frames[low] = _new_pair((low, on_stack(high)))
        return [frames[low].gap() for low in range(128)]

    assert gaps(200) == list(range(200, 72, -1))


def test_single_instructions():
    text = np.frombuffer(b"banana" + bytes(64), np.int8)
    find = numba.njit(lambda text: count_bits(equal_bytes(text, 2, np.int8(97), np.uint16(0))))
    assert find(text) == 2
    length = numba.njit(lambda number: bit_length(number))
    assert [length(n) for n in (0, 1, 255, 256, 2**62)] == [0, 1, 8, 9, 63]
