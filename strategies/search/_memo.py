"""The best moves of positions already met: a hash table that saves time and changes no move."""

from typing import Any, NamedTuple

import numpy as np

from ...kernels.game import Array
from ...kernels.jit.bits import as_int, bits_dtype, load, resize, select, store
from ...kernels.jit.compiling import inlined
from ...kernels.jit.move_sets import new_moves
from ...kernels.jit.tracing import Bits, traced
from ...kernels.position import Positions

_PROBES = 8  # with one, two common positions could evict each other all through a batch


class Memo(NamedTuple):
    identities: Array  # `Bits`
    best: Array  # a set of moves, empty in a free slot


def new_memo(positions: Positions, slots: int) -> Memo:
    """`slots` is a power of two."""
    widths = positions.identity_width, positions.span.moves_width
    return Memo(*(np.zeros(slots, bits_dtype(width)) for width in widths))


@inlined
def recall(memo: Memo, position: Any) -> Any:
    """Its best moves: none, if it is new."""
    slot = _slot_for(memo, position.identity())
    is_known = load(memo.identities, slot) == position.identity()
    return new_moves((position._span, select(is_known, load(memo.best, slot), 0)))


@inlined
def remember(memo: Memo, position: Any, best: Bits) -> None:
    slot = _slot_for(memo, position.identity())
    store(memo.identities, slot, position.identity())
    store(memo.best, slot, best)


@inlined
def _slot_for(memo: Memo, identity: Bits) -> int:
    """The slot that holds this position, else a free one, else one to overwrite."""
    home = _hashed(identity) & len(memo.best) - 1
    for probe in range(_PROBES):
        if not load(memo.best, home ^ probe) or load(memo.identities, home ^ probe) == identity:
            return home ^ probe
    return home


@traced
def _hashed(identity: Bits) -> int:
    mixed = resize(identity, 64) & 0
    for shift in range(0, identity.width, 64):
        mixed = (mixed ^ mixed >> 29 ^ resize(identity >> shift, 64)) * 0x9E3779B97F4A7C15
    return as_int((mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15 >> 32)
