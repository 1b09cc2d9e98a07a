"""Extra turns: playout run examples/games/kalah.py mcts examples/games/kalah.py:greedy"""

from numba import njit

from playout.kernels import Rules, parameter

MOVER = -1  # the state is seat 0's pits and store, seat 1's pits and store, and who is to move


class Kalah(Rules):
    """Sow a pit's seeds round the board; whoever ends with more seeds wins."""

    pits: int = parameter(default=6, help="how many pits each side has", low=1, high=12)
    seeds: int = parameter(default=4, help="how many seeds a pit starts with", low=1, high=12)

    @property
    def state_size(self):
        return 2 * (self.pits + 1) + 1

    @property
    def move_count(self):
        """A move is one of the mover's own pits. The last is next to its store."""
        return self.pits

    @njit
    def start(self, state, chance):
        for pit in range(self.pits):
            state[pit] = state[self.pits + 1 + pit] = self.seeds

    @njit
    def to_move(self, state):
        return state[MOVER]

    @njit
    def is_legal(self, state, move):
        return state[state[MOVER] * (self.pits + 1) + move] > 0

    @njit
    def apply(self, state, move):
        seat, side = state[MOVER], self.pits + 1
        first = seat * side
        store, their_store = first + self.pits, side - first + self.pits
        place = first + move
        in_hand, state[place] = state[place], 0
        while in_hand:
            place = place + 1 if place + 1 < 2 * side else 0
            if place != their_store:
                state[place] += 1
                in_hand -= 1

        facing = 2 * self.pits - place
        if first <= place < store and state[place] == 1 and state[facing]:  # a capture
            state[store] += 1 + state[facing]
            state[place] = state[facing] = 0
        if place != store:  # a last seed in the store earns another turn
            state[MOVER] = 1 - seat

        ours = theirs = 0
        for pit in range(self.pits):
            ours += state[first + pit]
            theirs += state[side - first + pit]
        if ours and theirs:
            return self.PLAY_ON
        for pit in range(self.pits):  # each side keeps what is left in its pits
            state[pit] = state[side + pit] = 0
        state[store] += ours
        state[their_store] += theirs
        lead = state[store] - state[their_store]
        return self.WIN if lead > 0 else self.LOSS if lead < 0 else self.DRAW

    @njit
    def points(self, state, seat):
        return state[seat * (self.pits + 1) + self.pits]

    def show(self, state):
        """Seeds go anticlockwise, and the first player has the lower row."""
        cells = [f"{seeds:3}" for seeds in state[:MOVER]]
        *lower, right = cells[: self.pits + 1]
        *upper, left = cells[self.pits + 1 :]
        gap = " " * 3
        return f"{gap}{''.join(upper[::-1])}\n{left}{gap * self.pits}{right}\n{gap}{''.join(lower)}"


@njit
def greedy(position):
    """Takes the most seeds now, and counts another turn as one more."""
    best, most = -1, -1
    for move in position.legal_moves():
        after = position.after(move)
        worth = after.points(position.seat) + (after.seat == position.seat)
        if worth >= most:
            best, most = move, worth
    return best
