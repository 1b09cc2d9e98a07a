"""Hangman: common letters first, but a u straight after a q shows."""

from numba import njit


@njit
def guess(position, order="esiarntolcdupmghbyfvkwzxqj"):
    untried, u = position.legal_moves(), position.move_for("u")
    if u in untried:
        q = position.move_for("q")
        for place in range(position.length):
            if position.shown(place) == q:
                return u
    for letter in order:
        if position.move_for(letter) in untried:
            return position.move_for(letter)
    return position.random_move(untried)
