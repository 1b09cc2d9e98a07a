"""Dice in mid-game: playout run examples/games/pig.py mcts examples/games/pig.py:hold_at"""

from numba import njit

from playout.kernels import Rules, parameter

AT_STAKE, MOVER = 2, 3  # the state begins with each seat's banked points
ROLL, HOLD = 0, 1


class Pig(Rules):
    """Roll as often as you dare, then bank the total; a 1 loses it and ends your turn."""

    target: int = parameter(default=100, help="the banked points that win", low=1, high=500)

    state_size = 4
    move_count = 2
    most_turns = 3000

    @njit
    def start(self, state, chance):
        """All zeros is the start."""

    @njit
    def to_move(self, state):
        return state[MOVER]

    @njit
    def is_legal(self, state, move):
        return move == ROLL or state[AT_STAKE] > 0

    @njit
    def apply(self, state, move, chance):
        seat = state[MOVER]
        if move == HOLD:
            state[seat] += state[AT_STAKE]
        else:
            die = 1 + chance.random(6)
            if die > 1:
                state[AT_STAKE] += die
                return self.PLAY_ON
        state[AT_STAKE], state[MOVER] = 0, 1 - seat
        return self.WIN if state[seat] >= self.target else self.PLAY_ON

    @njit
    def points(self, state, seat):
        return state[seat]

    def show(self, state):
        return f"Banked: {state[0]} to {state[1]}. At stake: {state[AT_STAKE]}."

    def move_name(self, move):
        return ("roll", "hold")[move]


@njit
def hold_at(position, points=20):
    """Rolls until this many points are at stake, or enough to win."""
    needed = position.game.target - position.state[position.seat]
    return HOLD if position.state[AT_STAKE] >= max(1, min(points, needed)) else ROLL
