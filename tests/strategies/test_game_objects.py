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

from playout.bench import run
from playout.kernels.game import DRAWN, ILLEGAL, LIVE, LOST, WON, Deals
from playout.kernels.games.boards.board import Board
from playout.kernels.games.boards.plain import PlainBoard
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.hangman.game import Hangman
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.kernels.games.words.game import Words
from playout.kernels.games.words.plain import read_move
from playout.kernels.word_lists.spelling import BUILT_IN
from playout.reports import load
from playout.strategies import (
    ConnectFourBoard,
    ConnectFourGame,
    HangmanGame,
    TicTacToeGame,
    WordsGame,
)
from playout.strategies.catalog import strategy_names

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


def test_a_board_gives_the_state_after_a_move_and_any_states_id():
    board = after("445")
    following = board.get_new_board(2)
    assert np.array_equal(following, after("4453").state)
    for form in following, following.tolist(), following.astype(float):
        assert board.get_board_id(form) == 118296
    assert board.get_board_id(np.full((6, 7), 2, np.int8)) == 3**42 - 1
    assert (board.get_board_id(), board.curr_player, len(board.state_record)) == (118134, 2, 3)
    assert np.array_equal(board.state, after("445").state)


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


def test_a_search_may_undo_its_moves_for_ever():
    board = after("112233")
    for column in [0, 3, 6] * 40:
        saved, view = board.state.copy(), board.state
        assert board.make_move(column) == (1 if column == 3 else None)
        assert board.state_record.pop() == board.get_board_id() == board.get_board_id(view)
        board.state, board.curr_player = saved, 1
        assert view.sum() == saved.sum() + 1  # assigning leaves an earlier `state` as it was
    assert len(board.moves) < 100
    assert board.get_board_id() == after("112233").get_board_id()
    assert board.clone().make_move(3) == 1


@given(
    st.sampled_from([(7, 6, 4), (3, 2, 3), (2, 3, 2), (10, 7, 5), (1, 4, 4)]),
    st.booleans(),
    st.randoms(use_true_random=True),
)
def test_a_board_and_its_copies_follow_the_plain_rules_whatever_is_read_or_written(
    sizes, steal, chance
):
    plain = PlainBoard(Board(*sizes, gravity=True, steal=steal))
    pairs = [(ConnectFourBoard.copy_of(plain), plain)]
    for _ in range(80):
        board, plain = chance.choice(pairs[-2:])
        match chance.randrange(30):
            case 0 | 1 | 2 | 3:
                copier = chance.choice([ConnectFourBoard.clone, ConnectFourBoard.copy_of])
                pairs.append((copier(board), copy.copy(plain)))
                for name in "cells", "state_record":
                    setattr(plain, name, getattr(plain, name)[:])
            case 4:
                assert board.state.ravel().tolist() == plain.cells.tolist()
            case 5:
                assert board.state_record == plain.state_record
            case 6:
                place, value = chance.randrange(len(plain.cells)), chance.choice([0, 1, 2, -1])
                board.state.flat[place] = plain.cells[place] = value
                plain.set_cells(plain.cells)
            case 7:
                board.curr_player = plain.curr_player = chance.choice([1, 2])
            case 8:
                del board.state_record[-1:], plain.state_record[-1:]
            case 9:
                board.state, plain._result = board.state.copy(), None
            case 10:
                pairs[pairs.index((board, plain))] = pickle.loads(pickle.dumps(board)), plain
            case _ if (move := chance.randrange(-1, sizes[0] + 1)) in plain.get_move_list():
                assert board.make_move(chance.choice([int, np.int8])(move)) == plain.make_move(move)
            case _:
                with pytest.raises(ValueError, match=r"not a free|is over"):
                    board.make_move(move)
        assert board.get_move_list() == plain.get_move_list()
    for board, plain in pairs:
        assert board.get_board_id() == sum(c * 3**k for k, c in enumerate(plain.cells[::-1]))
        assert board.in_line(1) == plain.in_line(1)
        for name in "cells", "moves", "state_record", "curr_player", "game_finished":
            assert getattr(board, name) == getattr(plain, name)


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


def first_game(folder, game, strategy, against=()):
    """Of a run with seed 5."""
    options = {"games": 1, "seed": 5, "jobs": 1, "record": "moves", "report": False}
    rows = load(run(game, strategy, against=against, out=folder, **options))
    return rows.sort("game_index").collect().row(0, named=True)


@pytest.mark.parametrize(
    ("game", "kind", "sizes", "players"),
    [
        ("tic_tac_toe", TicTacToeGame, {}, ("random", "perfect")),
        ("connect_four", ConnectFourGame, {}, ("mcts(simulations=50)", "tactical")),
        (
            "connect_four(columns=10, rows=7, in_a_row=5)",
            ConnectFourGame,
            {"columns": 10, "rows": 7, "in_a_row": 5},
            ("tactical", "random"),
        ),
    ],
)
def test_built_ins_move_on_a_board_as_in_a_run(tmp_path, game, kind, sizes, players):
    moves = first_game(tmp_path, game, *players)["moves"]
    for by_hand in 0, 3:
        played = kind(*players, **sizes, seed=5)
        for move in moves[:by_hand]:
            played.make_move(move)
        played.play_game()
        assert played.moves == moves


HANGMAN_PLAYERS = [{"planner": "planner(effort=0)"}.get(n, n) for n in strategy_names(HANGMAN)]


@pytest.mark.parametrize("spec", HANGMAN_PLAYERS)
def test_built_ins_guess_in_hangman_as_in_a_run(tmp_path, spec):
    row = first_game(tmp_path, "hangman(lives=8)", spec)
    game = HangmanGame(row["word"], spec, 8, seed=5)
    game.play_game()
    assert game.moves == row["moves"]


@pytest.mark.parametrize("word", ["zzyzx", "café", "ab" * 20])
def test_a_word_outside_the_list_is_guessed_as_in_a_run(tmp_path, word):
    (tmp_path / "one.txt").write_text(word, encoding="utf-8")
    rules = f'hangman(lives=27, words="{tmp_path / "one.txt"}", known="{BUILT_IN}")'
    game = HangmanGame(word, "candidates", 27)
    assert game.play_game()
    assert game.moves == first_game(tmp_path / "run", rules, "candidates")["moves"]


@pytest.mark.parametrize("spec", HANGMAN_PLAYERS)
def test_built_ins_repeat_no_guess_that_was_made_by_hand(spec):
    game = HangmanGame("apple", spec, lives=30)
    for letter in "eezzpé":
        game.make_move(letter)
    assert game.play_game()
    assert len(set(game.moves)) == len(game.moves) - 2


def test_candidates_learns_from_guesses_made_by_hand():
    game = HangmanGame("quiz", "candidates")
    for letter in "quz":
        game.make_move(letter)
    assert game.play_game() and game.moves == list("quzi")


@pytest.mark.parametrize("spec", [*strategy_names(WORDS), "candidates(reveal_below=0.6)"])
def test_built_ins_play_words_as_in_a_run(tmp_path, spec):
    row = first_game(tmp_path, "words(count=7, hide=0.9, max_length=12, attempts_divisor=2)", spec)
    moves = [read_move(typed, [12] * 7) for typed in row["moves"]]
    for by_hand in 0, 3:
        game = WordsGame(None, spec, count=7, hide=0.9, max_length=12, attempts_divisor=2, seed=5)
        for move in moves[:by_hand]:
            game.make_move(move)
        game.play_game()
        assert (game.moves, game.points) == (moves, row["points"])


@pytest.mark.parametrize("spec", strategy_names(WORDS))
@pytest.mark.parametrize("targets", [["zzyzx", "café", "cat", "cat", "a"], ["qx" * 11]])
def test_built_ins_waste_no_move_on_words_outside_the_list(spec, targets):
    game = WordsGame(targets, spec, hide=1, reveals=0, attempts_divisor=1, seed=0)
    game.make_move((0, 0, "ß"))
    while not game.game_finished:
        shown = copy.deepcopy(game.discovered)
        game.do_turn()
        word, position, letter = game.moves[-1]
        assert shown[word][position] == "_" and letter not in shown[word]
    assert len(set(game.moves)) == len(game.moves)


@pytest.mark.parametrize(
    "make",
    [
        lambda **seed: HangmanGame("apple", "random", **seed),
        lambda **seed: WordsGame(["apple"], "random", hide=1, attempts_divisor=1, **seed),
        lambda **seed: TicTacToeGame("random", "random", **seed),
        lambda **seed: ConnectFourGame("random", lambda board: board.get_move_list()[0], **seed),
    ],
)
def test_chance_varies_unless_there_is_a_seed(make):
    def different(**seed):
        games = [make(**seed) for _ in range(8)]
        for game in games:
            game.play_game()
        return len({tuple(game.moves) for game in games})

    assert different() > 1 == different(seed=2**63 - 1)


def test_words_deals_from_every_seed_that_was_released():
    assert WordsGame(seed=2**64 - 1).targets == WordsGame(seed=2**64 - 1).targets


def test_a_built_in_follows_each_copy_of_a_game():
    game = ConnectFourGame("random", "random", seed=1)
    game.do_turn()
    twin = copy.deepcopy(game)
    assert (game.play_game(), game.moves) == (twin.play_game(), twin.moves)


def test_a_built_in_refuses_a_position_that_no_moves_made():
    four, three = ConnectFourGame("random"), TicTacToeGame("random")
    hangman = HangmanGame("cat", "random", lives=1)
    four.board.state[5, :2] = 1, 2
    three.state = {"board": list("XO-------"), "player_x": True}
    hangman.lives = 5
    hangman.make_move("z")
    for game in four, three, hangman:
        with pytest.raises(ValueError, match="set it up with make_move"):
            game.do_turn()


@pytest.mark.parametrize(
    ("make", "line"),
    [
        (lambda: HangmanGame("cat", "candidate"), "did you mean candidates"),
        (lambda: HangmanGame("cat", "mcts"), "choose from alphabetical, "),
        (lambda: HangmanGame("a" * 65, "random"), "1 to 64 letters"),
        (lambda: HangmanGame("".join(map(chr, range(0x4E00, 0x4E27))), "random"), "38 letters"),
        (lambda: WordsGame(["a" * 23], "random"), "up to 22 letters"),
        (lambda: TicTacToeGame("mcts(simulation=5)"), "did you mean simulations"),
        (lambda: TicTacToeGame("mcts(simulations=[5, 6])"), "give one value"),
        (lambda: TicTacToeGame("mcts("), "Cannot read"),
        (lambda: ConnectFourGame(None, "my_bot.py"), "import your bot"),
        (lambda: ConnectFourGame("lookahead"), "set max_depth"),
    ],
)
def test_a_bad_spec_raises_one_line_at_once(make, line):
    with pytest.raises(ValueError, match=rf"^[^\n]*{line}[^\n]*$"):
        make()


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
        lambda: HangmanGame("cat", 7),
        lambda: HangmanGame("cat", seed=-1),
        lambda: ConnectFourBoard().get_new_board(7),
        lambda: ConnectFourBoard().get_board_id(np.zeros((7, 6))),
        lambda: ConnectFourBoard().get_board_id(np.full((6, 7), -1)),
        lambda: ConnectFourBoard().get_board_id([[0] * 7] * 5 + [[0]]),
        lambda: WordsGame("cat"),
        lambda: WordsGame(hide=2),
        lambda: WordsGame(seed=2**64),
        lambda: WordsGame(None, "random", seed=2**63),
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
        "WordsGame(); ConnectFourGame(seed=1).board.get_new_board(0); "
        "TicTacToeGame(); HangmanGame('cat'); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
