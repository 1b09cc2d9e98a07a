"""playout run connect_four examples/bots/connect_four_alphabeta.py --against tactical"""

from numba import njit

WIN = 1e9


@njit
def evaluate(position, centre, two, three):
    """For the side to move: its stones in the middle and its open lines, less the opponent's."""
    score = 0.0
    for row in range(6):
        score += centre * position.cell(row, 3)
        for column in range(7):
            for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                if row + 3 * down < 6 and 0 <= column + 3 * right < 7:
                    lead = stones = 0
                    for step in range(4):
                        stone = position.cell(row + step * down, column + step * right)
                        lead, stones = lead + stone, stones + abs(stone)
                    if abs(lead) == stones > 1:
                        score += (two if stones == 2 else three) * lead / stones
    return score


@njit
def search(position, depth, alpha, beta, weights):
    if position.result:
        return -WIN - depth if position.is_lost() else 0.0
    if position.winning_moves():
        return WIN + depth
    if depth == 0:
        return evaluate(position, *weights)
    for column in position.legal_moves():
        alpha = max(alpha, -search(position.after(column), depth - 1, -beta, -alpha, weights))
        if alpha >= beta:
            break
    return alpha


@njit
def move(position, centre=1.0, two=1.0, three=1.0, depth=2):
    best, alpha, left = -1, -2 * WIN, position.legal_moves()
    while left:
        column = position.random_move(left)  # so that ties go by chance
        left = left.without(column)
        score = -search(position.after(column), depth - 1, -2 * WIN, -alpha, (centre, two, three))
        if score > alpha:
            best, alpha = column, score
    return best
