"""A Parquet writer for flat columns of numbers, most of them small and whole.

General writers hash every value to build a dictionary, and that costs more than playing the game.
Here a column's dictionary is simply every number from its least to its greatest, so encoding is a
subtraction and some bit packing. The files are ordinary Parquet. With polars writing them, a run of
50M random games of connect four takes 1.7 times as long, and 3.6 times the disk.
"""

import struct
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ...kernels.game import Array

# Numbers from parquet.thrift.
_BOOLEAN, _INT32, _INT64, _DOUBLE = 0, 1, 2, 5
_LAYOUTS = {_BOOLEAN: "<?", _INT32: "<i", _INT64: "<q", _DOUBLE: "<d"}
_PLAIN, _RLE, _DELTA_BINARY_PACKED, _RLE_DICTIONARY = 0, 3, 5, 8
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_CONVERTED_TYPES = {1: 15, 2: 16, 4: 17, 8: 18}  # bytes in a signed integer -> INT_8 ... INT_64
_REQUIRED = _UNCOMPRESSED = 0
_MAGIC = b"PAR1"
_DELTA_BLOCK, _MINIBLOCKS = 1024, 4


class Constant(NamedTuple):
    """An Int32 column with one value."""

    value: int


Column = Array | range | Constant  # a range is stored as Int64


@dataclass(frozen=True)
class _Encoded:
    dtype: np.dtype[Any]
    encoding: int
    data: list[Any]  # buffers
    low: float
    high: float


class ParquetWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._position = file.write(_MAGIC)
        self._schema: list[dict[int, Any]] = []
        self._groups: list[dict[int, Any]] = []
        self._rows = 0

    def write(self, columns: dict[str, Column], rows: int) -> None:
        """Adds a row group."""
        start, self._schema, chunks = self._position, [], []
        for name, column in columns.items():
            encoded = _encode(column, rows)
            chunks.append(self._write_column(name, encoded, rows))
            element = {1: _physical_type(encoded.dtype), 3: _REQUIRED, 4: name}
            if encoded.dtype.kind == "i":
                element[6] = _CONVERTED_TYPES[encoded.dtype.itemsize]
            self._schema.append(element)
        self._groups.append({1: chunks, 2: _Long(self._position - start), 3: _Long(rows)})
        self._rows += rows

    def close(self, metadata: dict[str, str]) -> None:
        footer = _thrift(
            {
                1: 1,
                2: [{4: "schema", 5: len(self._schema)}, *self._schema],
                3: _Long(self._rows),
                4: self._groups,
                5: [{1: key, 2: value} for key, value in metadata.items()],
                6: "playout",
                7: [{1: {}} for _ in self._schema],  # each column sorts as its type does
            }
        )
        self._file.write(footer + struct.pack("<I", len(footer)) + _MAGIC)

    def _write_column(self, name: str, column: _Encoded, rows: int) -> dict[int, Any]:
        start, physical = self._position, _physical_type(column.dtype)
        layout = _LAYOUTS[physical]
        details: dict[int, Any] = {}
        if column.encoding == _RLE_DICTIONARY:
            entries = (column.low + np.arange(column.high - column.low + 1)).astype(layout)
            self._write_page({1: _DICTIONARY_PAGE, 7: {1: len(entries), 2: _PLAIN}}, [entries])
            details[11] = _Long(start)
        details[9] = _Long(self._position)
        page = {1: rows, 2: column.encoding, 3: _RLE, 4: _RLE}
        self._write_page({1: _DATA_PAGE, 5: page}, column.data)
        high, low = struct.pack(layout, column.high), struct.pack(layout, column.low)
        size = _Long(self._position - start)
        details |= {1: physical, 2: sorted({_PLAIN, column.encoding}), 3: [name], 4: _UNCOMPRESSED}
        details |= {5: _Long(rows), 6: size, 7: size, 12: {3: _Long(0), 5: high, 6: low}}
        return {2: _Long(start), 3: details}

    def _write_page(self, header: dict[int, Any], data: list[Any]) -> None:
        size = sum(memoryview(part).nbytes for part in data)
        for part in [_thrift(header | {2: size, 3: size}), *data]:
            self._position += self._file.write(memoryview(part).cast("B"))


def _physical_type(dtype: np.dtype[Any]) -> int:
    if dtype.kind == "f":
        return _DOUBLE
    return _BOOLEAN if dtype == np.bool_ else _INT64 if dtype.itemsize == 8 else _INT32


def _encode(column: Column, rows: int) -> _Encoded:
    if isinstance(column, range):  # every delta equals the least, so the blocks hold no bits
        header = b"".join(map(_varint, (_DELTA_BLOCK, _MINIBLOCKS, rows))) + _zigzag(column.start)
        blocks = (_zigzag(column.step) + bytes(_MINIBLOCKS)) * -(-(rows - 1) // _DELTA_BLOCK)
        ends: list[float] = sorted([column[0], column[-1]])
        return _Encoded(np.dtype(np.int64), _DELTA_BINARY_PACKED, [header, blocks], *ends)
    if isinstance(column, Constant):
        return _Encoded(np.dtype(np.int32), _RLE_DICTIONARY, _zeros(rows), *column, *column)
    if column.dtype == bool:
        bits = np.packbits(column, bitorder="little")
        return _Encoded(column.dtype, _PLAIN, [bits], bool(column.all()), bool(column.any()))
    if column.dtype.kind == "f" and column.itemsize == 8:
        ends = [float(column.min()) or -0.0, float(column.max()) or 0.0]  # Parquet's rule for 0
        return _Encoded(column.dtype, _PLAIN, [np.ascontiguousarray(column, "<f8")], *ends)
    if column.dtype.kind != "i":
        raise TypeError(
            f"A column of {column.dtype} cannot be stored: use a signed integer, or float64."
        )
    low, high = int(column.min()), int(column.max())
    if high - low >= min(1 << 16, rows):
        plain = np.ascontiguousarray(column, "<i8" if column.itemsize == 8 else "<i4")
        return _Encoded(column.dtype, _PLAIN, [plain], low, high)
    data = _zeros(rows) if low == high else _bit_packed(column, low, (high - low).bit_length())
    return _Encoded(column.dtype, _RLE_DICTIONARY, data, low, high)


def _zeros(rows: int) -> list[Any]:
    """One run of the index 0, at a width of one bit."""
    return [b"\x01" + _varint(rows << 1) + b"\x00"]


def _bit_packed(column: Array, low: int, bits: int) -> list[Any]:
    """`column - low` as one packed run, at a width of 1, 2, 4, 8 or 16 bits."""
    width, groups = 1 << (bits - 1).bit_length(), -(-len(column) // 8)
    packed = np.empty(8 * groups, "<u2" if width == 16 else "u1")
    packed[len(column) :] = 0
    np.copyto(packed[: len(column)], column, casting="unsafe")
    packed[: len(column)] -= packed.dtype.type(low % (1 << 8 * packed.itemsize))
    filled = width
    while filled < 8:  # each pass folds every second byte into the one before it
        pairs = packed.view("<u2")
        packed = (pairs | pairs >> (8 - filled)).astype("u1")
        filled *= 2
    return [bytes([width]) + _varint(groups << 1 | 1), packed]


class _Long(int):
    """A Thrift i64. A plain int is an i32."""


_THRIFT_TYPES = {int: 5, _Long: 6, str: 8, bytes: 8, list: 9, dict: 12}


def _thrift(value: Any) -> bytes:
    """Thrift's compact protocol. A struct is a dict of its field numbers."""
    if isinstance(value, int):
        return _zigzag(value)
    if isinstance(value, str | bytes):
        raw = value.encode() if isinstance(value, str) else value
        return _varint(len(raw)) + raw
    if isinstance(value, list):
        head = bytes([min(len(value), 15) << 4 | _THRIFT_TYPES[type(value[0])]])
        return (
            head
            + (_varint(len(value)) if len(value) >= 15 else b"")
            + b"".join(map(_thrift, value))
        )
    parts, last = [], 0
    for number, member in sorted(value.items()):
        parts += [bytes([(number - last) << 4 | _THRIFT_TYPES[type(member)]]), _thrift(member)]
        last = number
    return b"".join(parts) + b"\x00"


def _zigzag(number: int) -> bytes:
    return _varint((number << 1) ^ (number >> 63))


def _varint(number: int) -> bytes:
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*encoded, number])
