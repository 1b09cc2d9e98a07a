import copy
import random
import sys

from playout.bench import run
from playout.kernels import InputError, board_ids
from playout.strategies import ConnectFourBoard, ConnectFourGame, HangmanGame, TicTacToeGame, WordsGame


class Greedy:
    def move(self, board):
        assert isinstance(board, ConnectFourBoard) and InputError and board_ids
        wins = [c for c in board.get_move_list() if board.clone().make_move(c)]
        return random.choice(wins or board.get_move_list())


class Keeper:
    def __init__(self):
        self.start = ConnectFourBoard()
        self.start.make_move(3)
        self.games = TicTacToeGame(), ConnectFourGame(), HangmanGame("pear"), WordsGame(["fig"], seed=1)

    def move(self, board):
        assert self.start.get_board_id() == 27 and self.start.clone().make_move(3) is None
        for game, move in zip(copy.deepcopy(self.games), [4, 3, "z", (0, 0, "z")]):
            game.make_move(move)
        return random.choice(board.get_move_list())


bots = {"greedy": Greedy, "keeper": Keeper()}
chosen = {name: bots[name] for name in sys.argv[2:]}
run("connect_four", chosen, against="random", games=sys.argv[1], seed=3, jobs=1, out="notebook", report=False)
