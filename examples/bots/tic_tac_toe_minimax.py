"""playout run tic_tac_toe examples/bots/tic_tac_toe_minimax.py --against random --games 100"""


class Minimax:
    """Looks `depth` moves past its own."""

    def __init__(self, game, depth=2):
        self.game, self.depth = game, depth

    def choose_action(self, state):
        best = self.game.get_objective(state)
        return best(self.game.get_actions(state), key=lambda a: self.value(state, a, self.depth))

    def value(self, state, action, depth):
        state = self.game.get_next_state(state, action)
        if depth == 0 or self.game.is_over(state):
            return self.game.get_reward(state)
        best = self.game.get_objective(state)
        return best(self.value(state, reply, depth - 1) for reply in self.game.get_actions(state))
