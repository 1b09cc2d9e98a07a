import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from reference_boards import Grid

from playout.kernels import InputError, board_ids, boards_from_ids


@pytest.mark.parametrize(
    ("moves", "known"), [("7", 1), ("4", 27), ("1", 729), ("44", 118125), ("4453", 118296)]
)
def test_positions_have_their_known_ids(moves, known):
    grid = Grid(7, 6, 4)
    for column in moves:
        grid.play(int(column) - 1)
    ids = board_ids([grid.cells])
    assert ids.dtype == pl.Decimal(38, 0)
    assert ids.to_list() == [known]
    assert boards_from_ids([known]).tolist() == [grid.cells]


@pytest.mark.parametrize("shape", [(6, 7), (1, 79)])
def test_the_largest_id_is_exact(shape):
    assert int(board_ids(np.full((1, *shape), 2))[0]) == 3 ** (shape[0] * shape[1]) - 1


@given(st.data(), st.integers(0, 4), st.sampled_from([(3, 3), (6, 7), (7, 10), (79, 1)]))
def test_ids_are_the_cells_in_base_three_and_come_back(data, count, shape):
    boards = data.draw(arrays(np.int64, (count, *shape), elements=st.integers(0, 2)))
    ids = board_ids(boards)
    assert list(map(int, ids)) == [int("".join(map(str, board.flat)), 3) for board in boards]
    assert np.array_equal(boards_from_ids(ids, *shape), boards)


@pytest.mark.parametrize("value", [-1, 3**42, 1.5, 1e20, None, "x"])
def test_what_is_no_id_is_refused(value):
    with pytest.raises(InputError):
        boards_from_ids([value])


@pytest.mark.parametrize("boards", [np.zeros((6, 7)), np.full((1, 6, 7), 3), np.zeros((1, 9, 9))])
def test_what_is_no_board_is_refused(boards):
    with pytest.raises(InputError):
        board_ids(boards)
