"""Looks a move further than `tactical`, and breaks ties by random games played to the end."""

from numba import njit


@njit
def careful(position, playouts=8):
    wins = position.winning_moves()
    if wins:
        return position.random_move(wins)
    best, best_score = -1, -playouts - 2
    for move in position.legal_moves():
        reply = position.after(move)
        score = -playouts - 1 if reply.winning_moves() else -_total(reply, playouts)
        if score > best_score:
            best, best_score = move, score
    return best


@njit
def _total(position, playouts):
    """Wins less losses for the side to move."""
    total = 0
    for _ in range(playouts):
        end = position
        while end.legal_moves():
            end = end.after(end.random_move(end.legal_moves()))
        if end.is_lost():
            total += 1 if (end.turn - position.turn) % 2 else -1
    return total
