"""preference.c as a Python bot: it plays the very same games of connect four.

playout run connect_four examples/engines/preference.py --against random
"""


def move(board):
    """Wins if it can, else blocks, else plays the column nearest to the middle."""
    columns = [column for column in board.get_move_list() if column < board.NCOL]  # no steal
    for player in board.curr_player, 3 - board.curr_player:
        for column in columns:
            after = board.clone()
            after.curr_player = player
            if after.make_move(column):
                return column
    return min(columns, key=lambda column: abs(2 * column - (board.NCOL - 1)))
