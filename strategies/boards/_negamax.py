"""Depth-limited negamax with alpha-beta pruning, which finds every best move of a position."""

from __future__ import annotations

import math
import threading
from typing import Any, NamedTuple

import numpy as np

from ...kernels.chance import draw
from ...kernels.game import Array
from ...kernels.games.boards.board import (
    Board,
    any_move,
    cell_of,
    has_line,
    moves_to,
    playable,
    reach,
    winning_cells,
)
from ...kernels.jit.bits import as_int, bits_dtype, load, lowest_bit, store
from ...kernels.jit.compiling import inlined, kernel, routine
from ...kernels.jit.tracing import Bits, traced
from ..strategy import Player, Turn
from ._evaluation import evaluate

_WIN = 1_000_000  # above any evaluation
_MOST_LEAVES = 20_000_000  # of a perfectly pruned search: seconds for one move
_MEMO_SLOTS = 1 << 16
_PROBES = 8


class _Search(NamedTuple):
    depth: int
    evaluates: bool  # else an unfinished position is worth a draw
    haste: int  # points off a win for each move that it takes
    order: Array  # (moves,) the likeliest first, since that prunes the most
    # The stack, one entry a ply. Numba's cache cannot hold a recursive function.
    options: Array  # Bits: the cells still to try
    placed: Array  # Bits: the cell being tried
    place: Array  # in `order`, of the next move to try
    alpha: Array
    beta: Array


class _Memo(NamedTuple):
    """Positions already searched: a hash table of `Bits`. It saves time and changes no move."""

    mine: Array
    theirs: Array
    best: Array  # a set of moves, empty in a free slot


def deepest_search(board: Board) -> int:
    """The most moves ahead that can be searched in seconds."""
    leaves = 1.0
    for depth in range(board.cells):
        leaves *= math.sqrt(min(board.move_count, board.cells - depth))
        if leaves > _MOST_LEAVES:
            return depth
    return board.cells


def negamax_player(board: Board, depth: int, evaluates: bool, lowest: bool = False) -> Player:
    """Plays any of the best moves, each as likely as the next, or else the `lowest` of them.

    One that `evaluates` also prefers the quicker of two wins.
    """
    stones = bits_dtype(board.width)
    search = _Search(
        depth,
        evaluates,
        int(evaluates),
        _busiest_first(board),
        np.zeros(depth + 1, stones),
        np.zeros(depth + 1, stones),
        *np.zeros((3, depth + 1), np.int64),
    )
    kinds = stones, stones, bits_dtype(board.moves_width)
    memo = _Memo(*(np.zeros(_MEMO_SLOTS, kind) for kind in kinds))
    in_use = threading.Lock()  # runs in two threads may share a player

    def play(turn: Turn[Any]) -> None:
        lanes = turn.view.mine, turn.view.theirs, turn.over, turn.keys
        with in_use:
            _choose(board, search, memo, lowest, *lanes, turn.number, turn.moves)

    return play


def _busiest_first(board: Board) -> Array:
    """The moves, by how many lines run through their cells."""
    totals = [
        sum((line & reach(board, move)).bit_count() for line in board.lines)
        for move in range(board.move_count)
    ]
    return np.argsort(-np.array(totals), kind="stable")


@kernel
def _choose(
    board: Board,
    search: _Search,
    memo: _Memo,
    lowest: bool,
    mine: Array,
    theirs: Array,
    over: Array,
    keys: Array,
    turn: int,
    moves: Array,
) -> None:
    for i in range(len(moves)):
        if over[i]:
            continue
        mover, other = load(mine, i), load(theirs, i)
        slot = _slot_for(board, memo, mover, other)
        if not _holds(memo, slot, mover, other):
            store(memo.best, slot, _best_moves(board, search, mover, other))
            store(memo.mine, slot, mover)
            store(memo.theirs, slot, other)
        best = load(memo.best, slot)
        moves[i] = lowest_bit(best) if lowest else any_move(board, best, keys[i], turn)


@traced
def _folded(board: Board, stones: Bits) -> int:
    """Stones as one 64-bit number, to hash."""
    return sum(as_int(stones >> shift) * (shift + 1) for shift in range(0, board.width, 64))


@inlined
def _holds(memo: _Memo, slot: int, mover: Bits, other: Bits) -> bool:
    same = load(memo.mine, slot) == mover and load(memo.theirs, slot) == other
    return bool(same and load(memo.best, slot) != 0)


@inlined
def _slot_for(board: Board, memo: _Memo, mover: Bits, other: Bits) -> int:
    """The slot that holds this position, else a free one, else one to overwrite."""
    hashed = draw(np.uint64(_folded(board, mover)), _folded(board, other))
    home = int(np.int64(hashed >> np.uint64(32)))
    for probe in range(_PROBES):
        slot = (home + probe) % _MEMO_SLOTS
        if load(memo.best, slot) == 0 or _holds(memo, slot, mover, other):
            return slot
    return home % _MEMO_SLOTS


@routine
def _best_moves(board: Board, search: _Search, mover: Bits, other: Bits) -> Bits:
    best_cells, best = mover & 0, -_WIN
    for move in search.order:
        cell = cell_of(board, mover | other, move)
        if not cell:
            continue
        if has_line(board, mover | cell):
            value = _WIN - search.haste
        else:
            # The window opens just below the best so far, to tell a tie from a worse move.
            value = -_value(board, search, other, mover | cell, -_WIN, 1 - best)
        if value > best:
            best_cells, best = cell, value
        elif value == best:
            best_cells |= cell
    return moves_to(board, best_cells)


@routine
def _value(board: Board, search: _Search, mover: Bits, other: Bits, alpha: int, beta: int) -> int:
    """The mover's value, one ply below the root: exact between alpha and beta, else a bound."""
    ply = 1
    while True:
        occupied = mover | other
        options = playable(board, occupied)
        wins = winning_cells(board, mover, occupied)
        losses = winning_cells(board, other, occupied)
        if not options:
            value = 0
        elif ply == search.depth:
            value = evaluate(board, mover, other, wins, losses) if search.evaluates else 0
            options &= 0
        elif options & wins:
            value = _WIN - search.haste * (ply + 1)
            options &= 0
        else:
            value = alpha
            beta = min(beta, _WIN - search.haste * (ply + 3))  # no win can come sooner
            if options & losses and ply + 1 < search.depth:
                options &= losses  # any other move loses at once, within the horizon
        place = 0

        while not options or value >= beta:  # this position is settled: take its move back
            ply -= 1
            if ply == 0:
                return value
            cell = load(search.placed, ply)
            mover, other = other ^ cell, mover
            options, place = load(search.options, ply), search.place[ply]
            value, beta = max(search.alpha[ply], -value), search.beta[ply]

        while not options & reach(board, search.order[place]):
            place += 1
        cell = options & reach(board, search.order[place])
        store(search.placed, ply, cell)
        store(search.options, ply, options ^ cell)
        search.place[ply], search.alpha[ply], search.beta[ply] = place + 1, value, beta
        mover, other = other, mover | cell
        alpha, beta = -beta, -value
        ply += 1
