"""What a function of a block of lanes is given, in place of arrays, records and numbers."""

from typing import Any

from llvmlite import ir
from numba import types

from ..bits import item_width
from ..tracing import Bits, BitsType, Value


def argument(context: Any, builder: Any, kind: Any, code: Any, lanes: int) -> Any:
    if isinstance(kind, types.Record):
        return _Record(builder, kind, code, lanes)
    if isinstance(kind, types.Array):
        items = context.make_array(kind)(context, builder, code).data
        return _Field(builder, items, item_width(kind.copy(ndim=1)), lanes)
    return Value(builder, types.int64, _in_each(builder, code, lanes))


class _Field:
    """`field[start]` is the items from there on, one a lane, as `Bits`."""

    def __init__(self, builder: Any, address: Any, width: int, lanes: int) -> None:
        self._builder, self._kind, self._lanes = builder, BitsType(width), lanes
        self._items = builder.bitcast(address, ir.IntType(width).as_pointer())
        self._block = ir.VectorType(ir.IntType(width), lanes).as_pointer()

    def __getitem__(self, start: Any) -> Bits:
        place = self._builder.bitcast(self._place(start), self._block)
        return Value(self._builder, self._kind, self._builder.load(place, align=1))

    def __setitem__(self, start: Any, value: Value) -> None:
        place = self._builder.bitcast(self._place(start), self._block)
        self._builder.store(value.like(value, self._kind), place, align=1)

    def one(self, index: Any) -> Bits:
        """The same item in every lane."""
        item = self._builder.load(self._place(index), align=1)
        return Value(self._builder, self._kind, _in_each(self._builder, item, self._lanes))

    def _place(self, index: Any) -> Any:
        if isinstance(index, Value):
            code = index.like(index, types.int64)
            return self._builder.gep(self._items, [self._builder.extract_element(code, _int(0))])
        return self._builder.gep(self._items, [_int(index)])


class _Record:
    def __init__(self, builder: Any, kind: Any, code: Any, lanes: int) -> None:
        self._builder, self._kind, self._lanes = builder, kind, lanes
        self._bytes = builder.bitcast(code, ir.IntType(8).as_pointer())

    def __getattr__(self, name: str) -> Any:
        kind, offset = self._kind.typeof(name), self._kind.offset(name)
        address = self._builder.gep(self._bytes, [_int(offset)])
        if isinstance(kind, types.Array):
            return _Field(self._builder, address, kind.dtype.bitwidth, self._lanes)
        return _Field(self._builder, address, kind.bitwidth, self._lanes).one(0)


def _int(number: int) -> Any:
    return ir.IntType(64)(number)


def _in_each(builder: Any, code: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(code.type, lanes)(None), code, _int(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))
