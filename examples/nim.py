"""A new game in one file: playout run examples/nim.py random examples/nim.py:perfect"""

from numba import njit

from playout.kernels import Rules, parameter


class Nim(Rules):
    """Take any number of stones from one heap; whoever takes the last stone wins."""

    heaps: int = parameter(default=3, help="how many heaps there are", low=1, high=16)
    stones: int = parameter(default=7, help="the most that a heap starts with", low=1, high=64)

    @property
    def state_size(self):
        return self.heaps

    @property
    def move_count(self):
        """Move `heap * stones + left` leaves that many stones in that heap."""
        return self.heaps * self.stones

    @njit
    def start(self, state, chance):
        for heap in range(self.heaps):
            state[heap] = 1 + chance.random(self.stones)

    @njit
    def is_legal(self, state, move):
        return move % self.stones < state[move // self.stones]

    @njit
    def apply(self, state, move):
        state[move // self.stones] = move % self.stones
        return self.PLAY_ON if state.any() else self.WIN


@njit
def perfect(position):
    """Leaves a nim-sum of zero whenever it can."""
    nim_sum = 0
    for size in position.state:
        nim_sum ^= size
    for heap, size in enumerate(position.state):
        if size ^ nim_sum < size:
            return heap * position.game.stones + (size ^ nim_sum)
    return position.random_move(position.legal_moves())
