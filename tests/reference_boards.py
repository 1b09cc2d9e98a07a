"""Line games in plain Python, on a grid: the reference for the bitboard kernels."""


class Grid:
    def __init__(self, columns, rows, in_a_row, gravity=True):
        self.columns, self.rows, self.in_a_row, self.gravity = columns, rows, in_a_row, gravity
        self.cells = [[0] * columns for _ in range(rows)]
        self.turn = 0
        self.winner = None  # 0 for a draw

    def place_of(self, move):
        if not 0 <= move < (self.columns if self.gravity else self.columns * self.rows):
            return None
        if not self.gravity:
            row, column = divmod(move, self.columns)
            return None if self.cells[row][column] else (row, column)
        free = [row for row in range(self.rows) if not self.cells[row][move]]
        return (free[-1], move) if free else None

    def legal(self):
        return [move for move in range(self.columns * self.rows) if self.place_of(move)]

    def would_win(self, move, player):
        row, column = self.place_of(move)
        for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
            length = 1
            for sign in 1, -1:
                r, c = row + sign * down, column + sign * right
                while 0 <= r < self.rows and 0 <= c < self.columns and self.cells[r][c] == player:
                    length, r, c = length + 1, r + sign * down, c + sign * right
            if length >= self.in_a_row:
                return True
        return False

    @property
    def mover(self):
        return self.turn % 2 + 1

    def play(self, move):
        assert self.winner is None
        won = self.would_win(move, self.mover)
        row, column = self.place_of(move)
        self.cells[row][column] = self.mover
        if won or self.turn + 1 == self.columns * self.rows:
            self.winner = self.mover if won else 0
        self.turn += 1

    def board_id(self):
        return int("".join(str(cell) for row in self.cells for cell in row), 3)


class StealGrid(Grid):
    """The move numbered `columns`, as the second of a game, gives the first stone to its mover."""

    def legal(self):
        return super().legal() + [self.columns] * (self.turn == 1)

    def would_win(self, move, player):
        return move != self.columns and super().would_win(move, player)

    def play(self, move):
        assert move in self.legal() and self.winner is None
        won = self.would_win(move, self.mover)
        if move == self.columns:
            self.cells = [[2 if cell else 0 for cell in row] for row in self.cells]
        else:
            row, column = self.place_of(move)
            self.cells[row][column] = self.mover
        if won or all(self.cells[0]):
            self.winner = self.mover if won else 0
        self.turn += 1
