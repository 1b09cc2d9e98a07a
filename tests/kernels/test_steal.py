"""`connect_four(steal=True)`: its rules, the built-in strategies, users' bots and the commands."""

import pickle
import random
from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from bot_files import run, write
from commands import playout, refusal, rows
from reference_boards import StealGrid

from playout.bench import ask, solve
from playout.bench.playing.referee import Referee
from playout.kernels import InputError
from playout.kernels.game import DRAWN, ILLEGAL, LIVE, LOST, WON, Deals
from playout.kernels.games.boards.plain import PlainBoard
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.plain_game import IllegalMove
from playout.strategies import ConnectFourBoard
from playout.strategies.boards.tactical import Tactical
from playout.strategies.player import Player
from playout.strategies.search.alphabeta import AlphaBeta
from playout.strategies.search.lookahead import Lookahead
from playout.strategies.search.mcts import Mcts
from playout.strategies.search.random import Random

STATUS = {None: LIVE, 0: DRAWN, 1: WON, 2: LOST}
SMALL = "connect_four(columns=4, rows=3, in_a_row=3, steal=True)"


def sized(columns, rows, in_a_row, **more):
    return ConnectFour(columns=columns, rows=rows, in_a_row=in_a_row, steal=True, **more)


def self_play(game, strategy, games):
    seats = [Player(strategy.policy(game)) for _ in range(2)]
    played = Referee(game, seats).play(Deals(1, 0, games), True)
    return [moves[:n].tolist() for moves, n in zip(played.moves, played.columns["turns"])]  # noqa: B905


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# With 8 columns the steal is what takes a set of moves past a byte.
@pytest.mark.parametrize("size", [(4, 3, 3), (8, 2, 5), (9, 7, 4), (1, 2, 2)])
def test_the_kernels_and_the_twin_give_what_the_reference_gives(size):
    game, chance, lanes = sized(*size), random.Random(0), 150
    batch, steal = game.start(Deals(0, 0, lanes)), size[0]
    grids, twins = zip(
        *((StealGrid(*size), PlainBoard(game.board)) for _ in range(lanes)), strict=True
    )
    status, history = [LIVE] * lanes, []
    while LIVE in status:
        view = batch.view()
        cells, moves = view.cells(), [0] * lanes
        for lane in (lane for lane in range(lanes) if status[lane] == LIVE):
            grid, twin = grids[lane], twins[lane]
            signs = {0: 0, grid.mover: 1, 3 - grid.mover: -1}
            assert cells[lane].tolist() == [[signs[cell] for cell in row] for row in grid.cells]
            assert int(view.legal[lane]) == sum(1 << move for move in grid.legal())
            assert twin.get_move_list() == grid.legal()
            steals = chance.random() < (0.5 if grid.turn == 1 else 0.02)
            moves[lane] = move = steal if steals else chance.choice(grid.legal())
            if move in grid.legal():
                grid.play(move)
                assert twin.make_move(move) == grid.winner
                assert twin.state_record[-1] == grid.board_id()
                status[lane] = STATUS[grid.winner]
            else:
                with pytest.raises(IllegalMove):
                    twin.make_move(move)
                status[lane] = ILLEGAL + grid.turn % 2
        batch.step(np.array(moves, np.int8))
        batch.turn += 1
        history.append(moves)
        assert batch.status.tolist() == status
    turns = batch.columns()["turns"]
    assert turns.tolist() == [grid.turn for grid in grids]
    ids = game.board_ids(np.array(history, np.int8).T.copy(), turns, False)
    assert list(map(int, ids)) == [grid.board_id() for grid in grids]
    if size[2] == 5:
        assert turns.max() == 8 * 2 + 1


def value(grid, known):
    """For the side to move, with best play."""
    if grid.winner is not None:
        return -bool(grid.winner)
    if (key := (grid.board_id(), grid.turn)) not in known:
        known[key] = max(move_values(grid, known).values())
    return known[key]


def move_values(grid, known):
    values = {}
    for move in grid.legal():
        (after := deepcopy(grid)).play(move)
        values[move] = -value(after, known)
    return values


@pytest.mark.parametrize("strategy", [Lookahead(), AlphaBeta(depth=13), Mcts(simulations=20000)])
def test_searchers_play_only_the_best_moves(strategy):
    known, games = {}, self_play(sized(4, 3, 3, opening=1), strategy, 24)
    for moves in games:
        (grid := StealGrid(4, 3, 3)).play(moves[0])
        for move in moves[1:]:
            values = move_values(grid, known)
            assert values[move] == max(values.values())
            grid.play(move)
        assert grid.winner is not None
    assert any(moves[1] == 4 for moves in games)


@pytest.mark.parametrize("strategy", [Random(), Tactical()])
def test_the_steal_is_as_likely_as_any_column(strategy):
    seconds = Counter(moves[1] for moves in self_play(sized(4, 3, 3), strategy, 5000))
    assert [seconds[move] for move in range(5)] == pytest.approx([1000] * 5, abs=120)


def test_a_compiled_bot_sees_the_steal():
    write("bot.py", """
        from numba import njit

        @njit
        def choose(position):
            if position.turn == 1:
                after = position.after(4)
                stones = sum([after.cell(2, column) for column in range(4)])
                is_right = stones == -1 and after.seat == 0 and len(after.legal_moves()) == 4
                return 4 if is_right else -1
            return position.random_move(position.legal_moves())
    """)  # fmt: skip
    run(SMALL, "bot.py", games=20, out="out", record="moves")
    played = rows(Path("out"))
    assert set(played["forfeit"]) == {0}
    assert {moves[1] for moves in played["moves"]} == {4}


THIEF = """
    import random

    def move(board):
        moves = board.get_move_list()
        return board.NCOL if board.NCOL in moves else random.choice(moves)
"""
UNAWARE = {
    "grid": """
        def best_move(board, player):
            cells = [cell for row in board for cell in row]
            assert player == (1 if cells.count(1) == cells.count(2) else 2)
            assert cells.count(1) - cells.count(2) == player - 1
            return board[0].index(0)
    """,
    "kaggle": """
        def agent(observation, configuration):
            cells = observation.board
            assert cells.count(1) - cells.count(2) == observation.mark - 1
            assert observation.step == len(cells) - cells.count(0)
            return cells.index(0)
    """,
    "pettingzoo": """
        def policy(observation, action_mask):
            assert len(action_mask) == 4
            assert observation[:, :, 1].sum() - observation[:, :, 0].sum() in (0, 1)
            return int(action_mask.argmax())
    """,
    "own-game": """
        class Game:
            def __init__(self):
                self.board, self.turn = [[0] * 4 for _ in range(3)], 1

            def make_move(self, column):
                row = max(row for row in range(3) if not self.board[row][column])
                self.board[row][column], self.turn = self.turn, 3 - self.turn

        def best_move(game):
            return game.board[0].index(0)
    """,
}


@pytest.mark.parametrize("shape", UNAWARE)
def test_a_bot_that_knows_no_steal_sees_a_true_position_after_one(shape):
    write("thief.py", THIEF)
    write("bot.py", UNAWARE[shape])
    name = {"kaggle": "agent", "pettingzoo": "policy"}.get(shape, "best_move")
    run(
        SMALL,
        f'bot.py:{name}(shape="{shape}")',
        against="thief.py",
        games=20,
        out="out",
        record="moves",
    )
    played = rows(Path("out"))
    assert set(played["forfeit"]) == {0}
    assert [moves[1] == 4 for moves in played["moves"]] == [True, False] * 10


def test_a_bot_that_cannot_change_sides_is_refused():
    write("bot.py", """
        class Bot:
            def __init__(self, env):
                self.env = env

            def act(self, observation, action_mask):
                return int(action_mask.argmax())
    """)  # fmt: skip
    pytest.importorskip("pettingzoo.classic.connect_four_v3", reason="needs PettingZoo")
    with pytest.raises(InputError, match=r"told its side only once .* steal=True\.$"):
        run("connect_four(steal=True)", "bot.py:Bot", out="out")


def test_a_column_past_the_last_is_no_steal_from_such_a_bot():
    write(
        "bot.py", "def agent(obs, config):\n    return 4 if obs.step == 1 else obs.board.index(0)"
    )
    with pytest.raises(InputError, match="no move"):
        ask(SMALL, "bot.py", "1")


def test_a_board_keeps_its_steal_in_a_pickle():
    board = ConnectFourBoard.copy_of(PlainBoard(sized(4, 3, 3).board, [2]))
    assert pickle.loads(pickle.dumps(board)).get_new_board(4)[2].tolist() == [0, 0, 2, 0]


def test_a_book_tells_an_open_steal_from_one_that_was_made():
    write("book.txt", "2\n2s\n2s3\n2S\n")
    game = sized(4, 3, 3, openings=Path("book.txt"))
    assert game.lookup()["opening"] == ["2", "2s", "2s3"]
    assert game.candidates[2].tolist() == [1, 4, 2]
    with pytest.raises(InputError, match="only move 2"):
        ask(SMALL, "random", "22s")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: run(SMALL, "perfect", out="out"),
        lambda: run(SMALL, "learner", out="out"),
        lambda: run(SMALL, "random", judge=10, out="out"),
        lambda: sized(4, 3, 3, opening=2, balanced=True),
        lambda: solve(SMALL, "1"),
    ],
)
def test_what_knows_no_steal_refuses(attempt):
    with pytest.raises(InputError, match="does not know the steal: leave out steal=True"):
        attempt()


def test_training_refuses():
    assert "steal=True" in refusal("train", SMALL, "learner(database=new.sqlite)", "--games", 9)


def test_a_person_steals_by_typing_it():
    shown = playout("play", SMALL, input="steal\n2\nsteal\nsteal\nquit\n").stdout
    assert shown.count("Only the second move can be a steal") == 2
    assert "(O)" in shown.partition("(X)")[2]
