"""The built-in `tactical` and `random`, for either board game, as functions of one position."""

from numba import njit


@njit
def tactical(position):
    wins, blocks = position.winning_moves(), position.blocking_moves()
    return position.random_move(wins if wins else blocks if blocks else position.legal_moves())


@njit
def anything(position):
    return position.random_move(position.legal_moves())
