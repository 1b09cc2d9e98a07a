import io

import duckdb
import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playout.bench.playing.parquet import Constant, ParquetWriter


@st.composite
def column_kinds(draw):
    dtype = draw(st.sampled_from([np.int8, np.int16, np.int32, np.int64]))
    limits = np.iinfo(dtype)
    low = draw(st.sampled_from([limits.min, -1, 0, 7, limits.max - 3]))
    span = draw(st.sampled_from([0, 1, 2, 3, 4, 15, 16, 255, 256, 65535, 65536, 2**40]))
    return dtype, low, min(low + span, limits.max)


@settings(max_examples=60)
@given(
    sizes=st.lists(
        st.sampled_from([1, 2, 7, 8, 9, 300, 1024, 1025, 1026, 70_001]), min_size=1, max_size=3
    ),
    kinds=st.lists(column_kinds(), min_size=1, max_size=16),
    first=st.sampled_from([0, 10**11]),
)
def test_polars_arrow_and_duckdb_read_back_what_was_written(tmp_path_factory, sizes, kinds, first):
    chance, total = np.random.default_rng(0), sum(sizes)
    arrays = {
        f"c{i}": chance.integers(low, high, total, dtype, endpoint=True)
        for i, (dtype, low, high) in enumerate(kinds)
    }
    arrays["fraction"] = chance.normal(size=total) * 10.0 ** chance.integers(-300, 300, total)
    arrays["flag"] = chance.random(total) < 0.5
    path = tmp_path_factory.mktemp("parquet") / "chunk.parquet"
    with path.open("wb") as file:
        writer, start = ParquetWriter(file), 0
        for size in sizes:
            fixed = {"same": Constant(300), "index": range(first + start, first + start + size)}
            writer.write(fixed | {k: v[start : start + size] for k, v in arrays.items()}, size)
            start += size
        writer.close({"key": "välue"})
    fixed = {"same": np.full(total, 300, np.int32), "index": np.arange(first, first + total)}
    expected = pl.DataFrame(fixed | arrays)
    for read in (
        pl.read_parquet(path),
        pl.from_arrow(pq.read_table(path)),
        duckdb.read_parquet(str(path)).pl(),
    ):
        assert read.schema == expected.schema
        assert read.equals(expected)
    assert pl.read_parquet_metadata(path)["key"] == "välue"
    # A filter trusts the stored least and greatest.
    for chosen in (pl.col("c0") == kinds[0][2], pl.col("fraction") == arrays["fraction"].min()):
        assert pl.scan_parquet(path).filter(chosen).collect().equals(expected.filter(chosen))


def test_wide_columns_of_a_small_range_take_few_bits():
    writer = ParquetWriter(file := io.BytesIO())
    writer.write({"points": np.arange(100_000) % 4 - 2**62}, 100_000)
    writer.close({"key": "value"})
    assert len(file.getvalue()) < 26_000


@pytest.mark.parametrize("dtype", ["f2", "f4", "u1", "u2", "u4", "u8", "M8[s]", "O"])
def test_a_column_that_would_be_stored_wrongly_is_refused(dtype):
    with pytest.raises(TypeError, match="signed integer"):
        ParquetWriter(io.BytesIO()).write({"column": np.array([1, 200], dtype)}, 2)


@pytest.mark.parametrize("column", [range(9, 0, -3), np.arange(6)[::2], np.array([1, 2, 1], ">i2")])
def test_steps_and_byte_order_change_no_value(column):
    writer = ParquetWriter(file := io.BytesIO())
    writer.write({"column": column}, 3)
    writer.close({"key": "value"})
    assert pl.read_parquet(file.getvalue())["column"].to_list() == list(column)
