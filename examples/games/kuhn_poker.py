"""Hidden cards: playout compare examples/games/kuhn_poker.py mcts random --metric points"""

from numba import njit

from playout.kernels import Rules

# The state is each seat's card, each seat's bet, the moves made, and seat 0's winnings.
BETS, MOVES, WINNINGS = 2, 4, 5
HIDDEN, JACK, QUEEN, KING = 0, 1, 2, 3
PASS, BET = 0, 1  # facing a bet, these fold and call


@njit
def another_card(card, chance):
    return 1 + (card + chance.random(2)) % 3


class KuhnPoker(Rules):
    """Each player antes a chip, gets one of three cards, and may bet one more chip."""

    state_size = 6
    move_count = 2

    @njit
    def start(self, state, chance):
        state[0] = JACK + chance.random(3)
        state[1] = another_card(state[0], chance)

    @njit
    def is_legal(self, state, move):
        return True

    @njit
    def apply(self, state, move):
        seat = state[MOVES] % 2
        state[MOVES] += 1
        state[BETS + seat] = move
        their_bet = state[BETS + 1 - seat]
        if move > their_bet or state[MOVES] == 1:
            return self.PLAY_ON
        showdown = 1 + move if state[seat] > state[1 - seat] else -1 - move
        chips = showdown if move == their_bet else -1  # a fold loses the ante
        state[WINNINGS] = -chips if seat else chips
        return self.WIN if chips > 0 else self.LOSS

    @njit
    def hide(self, state, seat):
        state[1 - seat] = HIDDEN

    @njit
    def imagine(self, state, seat, chance):
        state[1 - seat] = another_card(state[seat], chance)

    @njit
    def points(self, state, seat):
        return -state[WINNINGS] if seat else state[WINNINGS]

    def show(self, state):
        cards = " and ".join("?JQK"[card] for card in state[:BETS])
        return f"Cards: {cards}. In the pot: {1 + state[BETS]} and {1 + state[BETS + 1]}."

    def move_name(self, move):
        return ("pass", "bet")[move]


@njit
def mixed(position, bluff=1 / 3, call=1 / 3, opening_bluff=0.0):
    """Bets with fixed chances. It cannot be beaten with the default `bluff` and `call`, and any
    `opening_bluff` up to 1/3: the first seat then loses 1/18 of a chip a game."""
    state, seat = position.state, position.seat
    if state[BETS + 1 - seat]:  # the chances of a bet or a call with the jack, queen and king
        chances = 0.0, call + (opening_bluff if seat == 0 else 0.0), 1.0
    elif seat == 0:
        chances = 1.0 * opening_bluff, 0.0, 3.0 * opening_bluff
    else:
        chances = 1.0 * bluff, 0.0, 1.0
    return BET if position.random(1_000_000) < 1_000_000 * chances[state[seat] - JACK] else PASS
