from goal import GOAL


class Race:
    def __init__(self):
        self.total, self.turns = 0, 0

    def legal_moves(self):
        return [1, 2] if self.total < GOAL else []

    def play(self, move):
        self.total, self.turns = self.total + move, self.turns + 1

    def winner(self):
        return (self.turns - 1) % 2 if self.total >= GOAL else None

    def points(self, seat):
        return self.turns / 4 * (1 if seat == self.winner() else -1)
