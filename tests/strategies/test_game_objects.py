"""The public game objects, against the kernels and the known values."""

import copy
import pickle
import subprocess
import sys
from collections import Counter
from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playout.kernels.game import DRAWN, ILLEGAL, LIVE, LOST, WON, Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.hangman.game import Hangman
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.kernels.games.words.game import Words
from playout.strategies import (
    ConnectFourBoard,
    ConnectFourGame,
    HangmanGame,
    TicTacToeGame,
    WordsGame,
)

STATUS = {None: LIVE, 1: WON, 2: LOST, 0: DRAWN}
HANGMAN, WORDS = Hangman(), Words()


def step(rules, batch, move):
    batch.step(np.array([move], rules.move_type))
    batch.turn += 1
    return batch.status[0]


def status_of(game):
    return WON if game.game_won else LOST if game.game_lost else LIVE


def after(columns):
    board = ConnectFourBoard()
    for column in columns:
        board.make_move(int(column) - 1)
    return board


def types(monkeypatch, *lines):
    left = list(lines)
    monkeypatch.setattr("builtins.input", lambda prompt: left.pop(0))
    return left


@pytest.mark.parametrize(
    "size", [None, {}, {"columns": 4, "rows": 4}, {"columns": 10, "rows": 7, "in_a_row": 5}]
)
@given(chance=st.randoms(use_true_random=True))
def test_board_games_follow_the_kernels(size, chance):
    rules = TicTacToe() if size is None else ConnectFour(**size)
    game = TicTacToeGame() if size is None else ConnectFourGame(**size)
    batch, moves = rules.start(Deals(0, 0, 1)), range(rules.board.move_count)
    while not game.game_finished:
        legal = game.get_actions(game.state) if size is None else game.board.get_move_list()
        assert legal == [move for move in moves if int(batch.legal[0]) >> move & 1]
        move = chance.choice(legal) if chance.random() < 0.98 else chance.choice([-1, *moves, 99])
        status = step(rules, batch, move)
        if status >= ILLEGAL:
            with pytest.raises(ValueError, match="not a free"):
                game.make_move(move)
            return
        assert STATUS[game.make_move(move)] == status
    with pytest.raises(ValueError, match="over"):
        game.make_move(0)


@given(st.integers(0, 2**32), st.randoms(use_true_random=True))
def test_hangman_follows_the_kernels(seed, chance):
    batch = HANGMAN.start(Deals(seed, 0, 1))
    game = HangmanGame(HANGMAN.targets.spellings()[int(batch.word_index[0])])
    while not game.game_finished:
        letter = chance.choice(ascii_lowercase + game.target * 3)
        game.make_move(letter)
        assert step(HANGMAN, batch, ascii_lowercase.index(letter)) == status_of(game)
        assert game.lives == batch.lives[0] == 10 - len(game.wrong_letters)
        assert game.discovered == [(ascii_lowercase + "_")[i] for i in batch.view().shown[0]]


@given(st.integers(0, 2**32), st.randoms(use_true_random=True))
def test_words_deals_and_plays_as_the_kernels_do(seed, chance):
    batch, game = WORDS.start(Deals(seed, 0, 1)), WordsGame(seed=seed)
    view = batch.view()
    while not game.game_finished:
        word = chance.randrange(5)
        position = chance.randrange(len(game.targets[word]))
        if "_" in game.discovered[word] and chance.random() < 0.5:
            position = game.discovered[word].index("_")
        letter = chance.choice("e" + game.targets[word][position] * 5)
        reveal = chance.random() < 0.1
        game.make_move("r" if reveal else (word, position, letter))
        typed = "r" if reveal else f"{word + 1} {position + 1} {letter}"
        assert step(WORDS, batch, WORDS.parse_move(typed)) == status_of(game)
        shown = [[(ascii_lowercase + "_")[i] for i in row if i >= -1] for row in view.shown[0]]
        assert game.discovered == shown
        assert (game.attempts, game.reveals) == (view.attempts[0], view.reveals[0])
    assert game.points == batch.columns()["points"][0]


def test_tic_tac_toe_has_the_known_number_of_games():
    game, ends = TicTacToeGame(), Counter()

    def walk(state):
        if game.is_over(state):
            ends[game.get_reward(state)] += 1
        for action in game.get_actions(state):
            walk(game.get_next_state(state, action))

    walk(game.get_initial_state())
    assert ends == {1: 131_184, -1: 77_904, 0: 46_080}


def test_tic_tac_toe_describes_a_state():
    game, state = TicTacToeGame(), {"board": list("XXXOO----"), "player_x": False}
    assert game.check_winner(state, "X") and not game.check_winner(state, "O")
    assert not game.board_is_full(state)
    assert (game.get_objective(game.state), game.get_objective(state)) == (max, min)


def test_board_ids_are_the_known_ones():
    board = after("4453")
    assert [after(moves).get_board_id() for moves in ("7", "1")] == [1, 729]
    assert board.state_record == [27, 118125, 118134, 118296]
    assert board.state[-1].tolist() == [0, 0, 2, 1, 1, 0, 0]
    assert type(board.get_board_id()) is int and board.get_board_id() == 118296
    assert np.array_equal(ConnectFourBoard().get_board_from_id(118296), board.state)
    assert (board.get_board_from_id(3**42 - 1) == 2).all()


@pytest.mark.parametrize(
    "twin_of", [ConnectFourBoard.clone, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_of_a_board_is_its_own(twin_of):
    board = after("4")
    assert board.state.sum() == 1
    twin = twin_of(board)
    twin.make_move(3)
    assert (twin.state.sum(), twin.state_record) == (3, [27, 118125])
    assert (board.state.sum(), board.state_record, board.curr_player) == (1, [27], 2)


def test_a_search_may_write_to_the_state_and_the_player():
    board = ConnectFourBoard()
    board.state[5, 4:] = 2
    board.curr_player = 2
    twin = board.clone()
    assert twin.make_move(np.int64(3)) == 2
    assert twin.state_record == [2 * (27 + 9 + 3 + 1)]


@pytest.mark.parametrize("move", [True, np.True_, 1.0, None, "1", -1, 9])
def test_only_whole_numbers_on_the_board_are_moves(move):
    for game in TicTacToeGame(), ConnectFourGame():
        with pytest.raises(ValueError, match="not a free"):
            game.make_move(move)
        assert game.moves == []


def test_hangman_takes_both_shapes():
    def alphabetical(discovered, missed, lives):
        return next(c for c in ascii_lowercase if c not in discovered + missed)

    class Challenge:
        def guess(self, word):
            patterns.append(word)
            assert "cab" in self.current_dictionary
            return ascii_lowercase[len(self.guessed_letters)]

    patterns = []
    assert HangmanGame("cab", Challenge).play_game()
    assert patterns == ["_ _ _ ", "_ a _ ", "_ a b "]
    game = HangmanGame("Zoo", alphabetical, lives=3)
    assert not game.play_game() and game.game_lost and game.wrong_letters == ["a", "b", "c"]


def test_a_bot_that_gets_nowhere_is_stopped():
    with pytest.raises(ValueError, match="changed nothing"):
        HangmanGame("cab", lambda discovered, missed, lives: "a").play_game()


def test_board_games_take_every_shape():
    class Leftmost:
        def __init__(self, pnum):
            self.pnum = pnum

        def move(self, board):
            assert board.curr_player == self.pnum
            board.state[:] = 1
            return 0

    class First:
        def __init__(self, game):
            self.game = game

        def choose_action(self, state):
            return self.game.get_actions(state)[0]

    def move_batch(boards, legal):
        assert boards.sum() == -1
        return legal.argmax(axis=1)

    assert ConnectFourGame(Leftmost, lambda obs, config: config.columns - 1).play_game() == 1
    assert ConnectFourGame(lambda obs: 1 + obs.step // 2 % 2 * 2, Leftmost).play_game() == 2
    game = TicTacToeGame(First, move_batch)
    assert (game.play_game(), game.moves) == (1, list(range(7)))


def test_an_open_spiel_bot_takes_a_seat():
    pyspiel = pytest.importorskip("pyspiel")

    def searcher(game, player):
        rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
        return pyspiel.MCTSBot(game, rollouts, 2, 200, 10, True, 0, False)

    assert ConnectFourGame(lambda board: board.get_move_list()[0], searcher).play_game() == 2


def test_a_mistyped_move_costs_a_person_nothing(monkeypatch, capsys):
    left = types(monkeypatch, "", "ab", "7", "A", " t ")
    hangman = HangmanGame("at")
    assert hangman.play_game() and hangman.lives == 10 and not left

    left = types(monkeypatch, "0", "x", "1", "1", "4", "2", "5", "3")
    assert TicTacToeGame().play_game() == 1 and not left

    left = types(monkeypatch, "8", "²", *"4444")
    assert ConnectFourGame(None, lambda board: 0).play_game() == 1 and not left

    left = types(monkeypatch, "?", "21a", "14a", "r", "11c", "1 2 a", "13t")
    words = WordsGame(["cat"], hide=1)
    assert words.play_game() and words.points == 1 and not left
    assert "There is no word 2" in capsys.readouterr().out


@pytest.mark.parametrize(
    "make",
    [
        lambda: HangmanGame("two words"),
        lambda: HangmanGame("cat", lives=0),
        lambda: HangmanGame("cat", "frequency"),
        lambda: WordsGame("cat"),
        lambda: WordsGame(hide=2),
        lambda: WordsGame(min_length=40, max_length=50),
        lambda: ConnectFourGame(columns=10, rows=8),
        lambda: ConnectFourBoard().get_board_from_id(3**42),
    ],
)
def test_bad_settings_raise_one_line(make):
    with pytest.raises(ValueError, match=r"^[^\n]+\.$"):
        make()


def test_the_objects_need_no_numba():
    code = (
        "import sys; from playout.strategies import "
        "ConnectFourGame, HangmanGame, TicTacToeGame, WordsGame; "
        "WordsGame(); ConnectFourGame(); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
