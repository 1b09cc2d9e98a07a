"""Bots in each plain shape, played from files as a user would."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from playout.bench import run
from playout.bench.playing.one_by_one import play_one_by_one
from playout.bench.playing.referee import Referee
from playout.bench.supervision.guard import Guard
from playout.kernels.game import ILLEGAL, LOST, Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.kernels.games.words.game import Words
from playout.reports import summarize
from playout.strategies import ConnectFourBoard, WordsGame
from playout.strategies.bots.shape import Bot
from playout.strategies.player import Player
from playout.strategies.shapes import (
    connect_four,
    kaggle,
    move_batch,
    open_spiel,
    tic_tac_toe,
    words,
)

ROOT = Path(__file__).parents[2]
WIDE = ConnectFour(columns=10, rows=7, in_a_row=5, opening=3)


def play(game, module, function, lanes=1):
    """One batch, with the function in every seat."""
    bot, shape = Bot(function, function, {}), module.SHAPES[0]
    if shape.block != 1:
        return Referee(game, [Player(shape.policy(game, bot))] * 2).play(Deals(0, 0, lanes), True)
    player = Player(None)
    player.new_game = lambda seating, plain: shape.asker(plain, bot, seating.seat)
    table = Referee(game, [player] * game.players)
    return play_one_by_one([table], Deals(0, 0, lanes), Guard())[0]


def positions(played, lane=0):
    """The board before each move that a bot made on `WIDE`."""
    board, boards = ConnectFourBoard(10, 7, 5), []
    for move in played.moves[lane, : played.columns["turns"][lane]]:
        boards.append(board.clone())
        board.make_move(move)
    return boards[WIDE.opening :]


def without_forfeits(tmp_path, game, *bots, games=4):
    against = [] if game in ("hangman", "words") else ["random"]
    out = tmp_path / "run"
    run(game, list(map(str, bots)), against=against, games=games, jobs=1, out=out, report=False)
    summary = summarize(out)
    assert summary["games"].to_list() == [games] * len(bots) and summary["forfeits"].sum() == 0
    return summary.row(0, named=True)


def written(tmp_path, source, name="bot.py"):
    (path := tmp_path / name).write_text(source)
    return path


def code_in(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


DOCUMENTED = (
    "hangman hangman words tic_tac_toe connect_four scrabble connect_four tic_tac_toe tic_tac_toe"
)


@pytest.mark.parametrize("game", ["hangman", "words", "tic_tac_toe", "connect_four", "scrabble"])
def test_examples_and_documented_bots_play(tmp_path, game):
    """An example's first line is the command that plays it."""
    examples = [path.read_text() for path in sorted(ROOT.glob("examples/bots/*.py"))]
    sources = [source for source in examples if source.split()[2] == game]
    documented = zip(DOCUMENTED.split(), code_in("bot-shapes.md"), strict=True)
    sources += [source for its_game, source in documented if its_game == game]
    playable = [s for s in sources if "pyspiel" not in s or find_spec("pyspiel")]
    bots = [written(tmp_path, source, f"bot{n}.py") for n, source in enumerate(playable)]
    without_forfeits(tmp_path, game, *bots)


@pytest.mark.parametrize("source", code_in("game-objects.md"), ids=["hangman", "built-in", "board"])
def test_documented_objects_hold_their_own_assertions(source):
    assert "assert " in source
    exec(source, {})


def test_move_sees_the_position_and_cannot_spoil_it():
    def move(board):
        seen.append((board.state.tolist(), board.curr_player, board.state_record[:]))
        column = board.get_move_list()[-1]
        board.make_move(column)
        board.state[:] = 2
        return np.int64(column)

    seen = []
    boards = positions(play(WIDE, connect_four, move))
    assert seen == [(b.state.tolist(), b.curr_player, b.state_record) for b in boards] != []


def test_choose_action_sees_the_opening():
    def choose_action(state):
        seen.append(state)
        return state["board"].index("-")

    seen = []
    opening = play(TicTacToe(opening=1), tic_tac_toe, choose_action).moves[0, 0]
    assert seen[0] == {
        "board": ["-X"[cell == int(opening)] for cell in range(9)],
        "player_x": False,
    }
    assert seen[1]["player_x"] is True


def test_move_batch_sees_the_movers_stones_as_ones():
    def leftmost(boards, legal):
        seen.append(boards)
        assert legal.dtype == bool and np.array_equal(legal, boards[:, 0] == 0)
        return legal.argmax(axis=1)

    seen = []
    played = play(WIDE, move_batch, leftmost, lanes=16)
    games = [positions(played, lane) for lane in range(16)]
    assert len(seen) == max(map(len, games))
    for number, boards in enumerate(seen):
        live = [game[number] for game in games if number < len(game)]
        expected = [1 * (b.state == b.curr_player) - (b.state == 3 - b.curr_player) for b in live]
        assert np.array_equal(boards, expected)


@pytest.mark.parametrize("given", [True, np.True_, 1.0, None, "1", -1, 256, 2**70, [1]])
def test_what_is_not_a_move_is_illegal(given):
    for game, module in (WIDE, connect_four), (WIDE, kaggle), (TicTacToe(), tic_tac_toe):
        played = play(game, module, lambda *_: given)
        assert played.columns["status"][0] == ILLEGAL + game.opening % 2
    for answer in [given], [0, 0], 0:
        played = play(TicTacToe(), move_batch, lambda *_, answer=answer: answer)
        assert played.columns["status"].tolist() == [ILLEGAL]


@pytest.mark.parametrize(
    "given", [None, "11a", (5, 0, "a"), (0, 9, "a"), (0, 0, "ab"), (0.0, 0, "a")]
)
def test_what_is_not_a_guess_is_illegal(given):
    assert play(Words(), words, lambda *_: given).columns["status"][0] == ILLEGAL


def test_a_letter_that_no_word_has_costs_an_attempt_in_a_run_as_in_the_object():
    def guess(discovered, missed, attempts, reveals):
        return (0, 0, "é") if attempts else "r"

    columns, game = play(Words(), words, guess).columns, WordsGame(player=guess, seed=0)
    assert not game.play_game() and columns["status"][0] == LOST
    assert columns["misses"][0] == sum(map(len, game.targets)) // 3


def test_a_words_bot_sees_the_same_in_a_run_as_in_the_object():
    def guess(discovered, missed, attempts, reveals):
        seen.append((discovered, missed, attempts, reveals))
        word = next(w for w, shown in enumerate(discovered) if "_" in shown)
        letter = "seatrin"[len(seen) % 7]
        return (word, discovered[word].index("_"), letter) if attempts else "r"

    seen = []
    play(Words(), words, guess)
    in_a_run, seen = seen, []
    WordsGame(player=guess, seed=0).play_game()
    assert seen == in_a_run != []


def test_a_kaggle_submission_is_told_from_its_helpers(tmp_path):
    source = """
def is_full(grid, config): return 0 not in grid
def count(window): return sum(window)
def score(board, config): return 0
def free(obs, config): return [c for c in range(config["columns"]) if not obs["board"][c]]
def submission_7(o, c): return free(o, c)[0]
"""
    row = without_forfeits(tmp_path, "connect_four", written(tmp_path, source))
    assert "submission_7" in row["strategy"]


def test_a_kaggle_agent_may_take_one_argument(tmp_path):
    source = "def leftmost(obs): return obs.board.index(0)"
    without_forfeits(tmp_path, "connect_four(opening=3)", written(tmp_path, source))


def test_an_agent_sees_what_it_would_on_kaggle():
    environments = pytest.importorskip("kaggle_environments")

    def agent(observation, configuration):
        assert observation.board == observation["board"]
        seen.append((dict(observation), dict(configuration)))
        return observation.step * 3 % configuration.columns

    seen = []
    play(ConnectFour(), kaggle, agent)
    ours, seen = seen, []
    environments.make("connectx").run([agent, agent])
    assert ours == seen != []


def test_kaggles_negamax_plays_unchanged(tmp_path):
    theirs = pytest.importorskip("kaggle_environments.envs.connectx.connectx")
    out = tmp_path / "run"
    bots = [theirs.negamax_agent]
    run("connect_four", bots, against=["random"], games=2, jobs=1, out=out, report=False)
    assert summarize(out).select("wins", "forfeits").rows() == [(2, 0)]


def test_open_spiels_python_mcts_plays_unchanged(tmp_path):
    pytest.importorskip("pyspiel")
    source = """
import numpy as np
from open_spiel.python.algorithms.mcts import MCTSBot, RandomRolloutEvaluator

def searcher(game, player):
    return MCTSBot(game, 2, 60, RandomRolloutEvaluator(1, np.random), random_state=np.random)
"""
    bot = written(tmp_path, source)
    assert without_forfeits(tmp_path, "connect_four(opening=2)", bot)["wins"] >= 3


def test_an_open_spiel_bot_hears_of_every_move_but_its_own():
    pytest.importorskip("pyspiel")

    class Listener:
        def __init__(self, game, player):
            self.heard = []

        def inform_action(self, state, player, action):
            assert state.current_player() == player
            self.heard.append(action)

        def step(self, state):
            assert self.heard == state.history()
            self.heard.append(state.legal_actions()[0])
            return self.heard[-1]

    assert play(WIDE, open_spiel, Listener).columns["status"][0] < ILLEGAL


def test_without_open_spiel_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(ValueError, match="extra openspiel: run pip install open_spiel"):
        open_spiel.their_game.__wrapped__(TicTacToe().board)
