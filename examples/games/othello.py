"""A fast game, on bitboards: playout run examples/games/othello.py mcts alphabeta"""

import numpy as np
from numba import njit, uint64

from playout.kernels import Rules

# The state is black's discs, white's, who is to move, and where they may play. Bit 0 is a1.
MOVER, OPEN = 2, 3
PASS = 64
CORNERS = 0, 7, 56, 63
INNER = uint64(0x7E7E7E7E7E7E7E7E)  # a run of discs that avoids files a and h cannot wrap round
STEPS = np.array([1, 7, 9, 8], np.uint64)  # along a row, the two diagonals, and a column
MASKS = np.array([INNER, INNER, INNER, ~uint64(0)])


@njit
def runs(starts, discs, step):
    """The unbroken runs of `discs` that lead away from `starts`, in each direction of a line."""
    up, down = discs & starts << step, discs & starts >> step
    for _ in range(5):
        up |= discs & up << step
        down |= discs & down >> step
    return up, down


@njit
def open_cells(ours, theirs):
    ends = uint64(0)
    for line in range(4):
        up, down = runs(ours, theirs & MASKS[line], STEPS[line])
        ends |= up << STEPS[line] | down >> STEPS[line]
    return ends & ~(ours | theirs)


@njit
def flipped(disc, ours, theirs):
    flips = uint64(0)
    for line in range(4):
        up, down = runs(disc, theirs & MASKS[line], STEPS[line])
        flips |= up * uint64(up << STEPS[line] & ours != 0)  # times 0 or 1, to spare a branch
        flips |= down * uint64(down >> STEPS[line] & ours != 0)
    return flips


@njit
def count(discs):
    total = 0
    while discs:
        discs &= discs - uint64(1)
        total += 1
    return total


class Othello(Rules):
    """Trap a line of discs to turn them over; whoever ends with more discs wins."""

    state_size = 4
    move_count = 65

    @njit
    def start(self, state, chance):
        state[0], state[1] = 1 << 28 | 1 << 35, 1 << 27 | 1 << 36
        state[OPEN] = open_cells(uint64(state[0]), uint64(state[1]))

    @njit
    def legal(self, state, allowed):
        cells = state[OPEN]
        for cell in range(64):
            allowed[cell] = cells >> cell & 1
        allowed[PASS] = cells == 0

    @njit
    def apply(self, state, move):
        seat = state[MOVER]
        ours, theirs = uint64(state[seat]), uint64(state[1 - seat])
        if move != PASS:
            disc = uint64(1) << uint64(move)
            flips = flipped(disc, ours, theirs)
            ours, theirs = ours | disc | flips, theirs ^ flips
        state[seat], state[1 - seat] = ours, theirs
        state[MOVER], state[OPEN] = 1 - seat, open_cells(theirs, ours)
        if state[OPEN] or open_cells(ours, theirs):
            return self.PLAY_ON
        lead = count(ours) - count(theirs)
        return self.WIN if lead > 0 else self.LOSS if lead < 0 else self.DRAW

    @njit
    def points(self, state, seat):
        return count(uint64(state[seat]))

    @njit
    def evaluate(self, state, seat):
        """Until the end, corners and freedom to move matter more than discs."""
        ours, theirs = uint64(state[seat]), uint64(state[1 - seat])
        worth = count(open_cells(ours, theirs)) - count(open_cells(theirs, ours))
        for cell in CORNERS:
            worth += 10 * ((state[seat] >> cell & 1) - (state[1 - seat] >> cell & 1))
        return worth

    def show(self, state):
        marks = [".xo"[(state[0] >> cell & 1) + 2 * (state[1] >> cell & 1)] for cell in range(64)]
        rows = (f"{row + 1} {' '.join(marks[8 * row : 8 * row + 8])}" for row in range(8))
        return "\n".join(["  a b c d e f g h", *rows])

    def move_name(self, move):
        return "pass" if move == PASS else f"{'abcdefgh'[move % 8]}{move // 8 + 1}"


@njit
def corners(position):
    """Takes a corner if it can, and otherwise plays at random."""
    moves = position.legal_moves()
    for cell in CORNERS:
        if cell in moves:
            return cell
    return position.random_move(moves)
