import numba
import numpy as np

from playout.kernels.jit.blocks.in_lanes import in_lanes

RECORD = np.dtype([("step", np.uint8), ("items", np.uint16, 40), ("sums", np.uint32, 40)], True)


@in_lanes(16)
def _add_neighbours(record, weights, first, least):
    total = record.items[first] + record.items[first + 1] * record.step + weights.one(first)
    record.sums[first] = total
    return total >= least


@numba.njit
def add_neighbours(records, weights, first, least):
    return _add_neighbours(records[0], weights, first, least)


def test_a_block_is_read_written_and_sifted_as_numpy_does_it():
    chance = np.random.default_rng(0)
    for first in 0, 7, 23:
        records, weights = np.zeros(1, RECORD), chance.integers(0, 50, 40, np.uint32)
        records["step"], records["items"] = 3, chance.integers(0, 100, 40)
        items, expected = records["items"][0], np.zeros(40, np.int64)
        lanes = slice(first, first + 16)
        expected[lanes] = items[lanes] + 3 * items[1:][lanes] + weights[first]
        found = add_neighbours(records, weights, first, 200)
        assert records["sums"][0].tolist() == expected.tolist()
        assert found == sum(1 << k for k in np.flatnonzero(expected[lanes] >= 200).tolist())
