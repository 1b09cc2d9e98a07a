"""The trial reads each bot as it was written, or says why it cannot."""

import json
import re
from textwrap import dedent, indent

import polars as pl
import pytest
from commands import playout, rows

from playout.bench import run as run_with_report
from playout.kernels import InputError
from playout.kernels.word_lists.word_list import read_word_list
from playout.reports.folder.manifest import read_manifest

pytestmark = pytest.mark.filterwarnings("ignore:.*(forfeit|distinct|Left out)")

# One policy on our own terms: `cells` row by row from the top, with 1 its own and -1 the other's.
POLICY = """
import numpy as np
from playout.strategies import ConnectFourBoard

def _policy(cells):
    grid = np.reshape(cells, (6, 7) if len(cells) == 42 else (3, 3))
    rows, columns, length = *grid.shape, 4 if len(cells) == 42 else 3
    free = {r * columns + c: (r, c) for r in range(rows) for c in range(columns) if not grid[r, c]}
    if length == 4:
        free = {c: (r, c) for r, c in free.values()}
    def run(r, c, dr, dc, who):
        inside = 0 <= r + dr < rows and 0 <= c + dc < columns and grid[r + dr, c + dc] == who
        return 1 + run(r + dr, c + dc, dr, dc, who) if inside else 0
    def line(move, who):
        steps, cell = [(0, 1), (1, 0), (1, 1), (1, -1)], free[move]
        return 1 + max(run(*cell, a, b, who) + run(*cell, -a, -b, who) for a, b in steps)
    worth = lambda move: (line(move, 1) >= length, line(move, -1) >= length, line(move, 1))
    return max(sorted(free), key=worth)

def _signs(cells, own, other, empty):
    return [{own: 1, other: -1, empty: 0}[cell] for cell in cells]

def _flat(rows):
    return [cell for row in rows for cell in row]
"""
FOUR = {
    "board": """
        def move(board):
            me = board.curr_player
            return _policy(_signs(board.state.ravel(), me, 3 - me, 0))""",
    "kaggle": """
        def agent(obs, config):
            return _policy(_signs(obs.board, obs.mark, 3 - obs.mark, 0))""",
    "bottom": """
        def pick_best_move(board, piece):
            return _policy(_signs(board[::-1].ravel(), piece, 3 - piece, 0))""",
    "course": """
        class AIPlayer:
            def __init__(self, player_number):
                self.me = player_number
            def get_alpha_beta_move(self, board):
                return _policy(_signs(board.ravel(), self.me, 3 - self.me, 0))
        class HumanPlayer(AIPlayer):
            def get_alpha_beta_move(self, board):
                return int(input("Column? "))""",
    "tutorial": """
        def minimax(board, depth, alpha, beta, maximizingPlayer):
            assert (depth, maximizingPlayer) == (5, True) and alpha < beta
            return _policy(_signs(_flat(board[::-1]), 2, 1, 0)), 1000 + depth
        DEPTH = 5
        board = np.zeros((6, 7))
        while True:
            column = int(input("Column? "))
            column, score = minimax(board, DEPTH, -np.inf, np.inf, True)""",
    "signs": """
        def choose_move(board, player):
            return 1 + _policy([cell * player for cell in board])""",
    "columns": """
        def best_move(board, symbol):
            cells = _flat(list(zip(*board))[::-1])
            return _policy(_signs(cells, symbol, {"X": "O", "O": "X"}[symbol], "."))""",
    "pettingzoo": """
        def policy(observation, agent):
            planes = observation["observation"]
            assert agent in ("player_0", "player_1") and observation["action_mask"].any()
            return _policy((planes[:, :, 0] - planes[:, :, 1]).ravel())""",
    "own_game": """
        class Game:
            def __init__(self):
                self.board, self.turn = np.zeros((6, 7), int), 1
            def make_move(self, column):
                self.board[5 - np.count_nonzero(self.board[:, column]), column] = self.turn
                self.turn = -self.turn
        def best_move(game):
            return _policy((game.board * game.turn).ravel())""",
    "masked": """
        class Agent:
            def choose_action(self, observation, reward=0.0, action_mask=None):
                move = _policy((observation[:, :, 0] - observation[:, :, 1]).ravel())
                assert action_mask[move]
                return move""",
}
NOUGHTS = {
    "state": """
        def choose_action(state):
            return _policy(_signs(state["board"], *("XO" if state["player_x"] else "OX"), "-"))""",
    "cs50": """
        def minimax(board):
            cells = _flat(board)
            own, other = "XO" if cells.count("X") == cells.count("O") else "OX"
            return divmod(_policy(_signs(cells, own, other, None)), 3)""",
    "always_o": """
        def computer_move(board):
            board[_policy(_signs(board, "O", "X", " "))] = "O" """,
    "in_a_global": """
        board = {cell: " " for cell in range(1, 10)}
        def computer_move():
            return 1 + _policy(_signs(board.values(), "X", "O", " "))
        while True:
            board[int(input())] = "O" """,
    "in_an_attribute": """
        class Game:
            def best_move(self):
                return divmod(_policy(_signs(_flat(self.state), "O", "X", ".")), 3)""",
    "from_one": """
        def getComputerMove(board, computerLetter):
            other = "X" if computerLetter == "O" else "O"
            return 1 + _policy(_signs(board[1:], computerLetter, other, " "))""",
    "keyed": """
        class Genius:
            def __init__(self, name, letter):
                self.own, self.other = letter, {"x": "o", "o": "x"}[letter]
            def get_move(self, board):
                return {"position": _policy(_signs(board, self.own, self.other, ""))}""",
    "scored": """
        def best_move(board, player):
            return [*divmod(_policy((board * player).ravel()), 3), -10]""",
    "pettingzoo": """
        def act(obs):
            return _policy((obs["observation"][:, :, 0] - obs["observation"][:, :, 1]).ravel())""",
}
GUESSING = """
import re
from collections import Counter

def _policy(pattern, tried, words):
    fits = re.compile(pattern.replace("_", "[^0" + "".join(tried) + "]")).fullmatch
    counts = Counter(c for word in words if len(word) == len(pattern) and fits(word) for c in word)
    return max((c for c in "zqxjkvwyfbhmpgudclotnraise" if c not in tried), key=counts.__getitem__)
"""
HANGMAN = {
    "lesson": """
        def guess(discovered, missed, lives, words):
            return _policy("".join(discovered), {*discovered, *missed} - {"_"}, words)""",
    "spaced": """
        class Api:
            def guess(self, word):
                return _policy(word[::2], self.guessed_letters, self.full_dictionary)""",
    "unspaced": """
        class Solver:
            def __init__(self):
                self.guessed_letters = set()
            def guess(self, pattern):
                letter = _policy(pattern, self.guessed_letters, self.full_dictionary)
                self.guessed_letters.add(letter)
                return letter""",
    "tried": """
        def guess(pattern, guessed_letters, tries_left, words):
            return _policy("".join(pattern), guessed_letters, words)""",
    "sets": """
        class Guesser:
            def __init__(self, dictionary):
                self.words = dictionary
            def next_letter(self, mask, wrong):
                return _policy(mask.replace("*", "_"), wrong | set(mask) - {"*"}, self.words)""",
    "text": """
        def choose_letter(clue, used, word_list):
            return _policy(clue.replace(" ", ""), used + "", word_list)""",
}


def run(*arguments, **options):
    return run_with_report(*arguments, **{"report": False, "jobs": 1} | options)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": dedent(cell)} for cell in cells]})


def assert_same_games(result, count):
    games = rows(result.folder).partition_by("matchup", include_key=False)
    differing = [k for k, each in enumerate(games) if not each.equals(games[0])]
    assert not result.summary["strategy"].gather(differing).to_list()
    assert len(games) == count and not games[0]["forfeit"].abs().sum()
    assert games[0]["moves"].n_unique() > len(games[0]) // 3


@pytest.mark.parametrize(("game", "bots"), [("connect_four", FOUR), ("tic_tac_toe", NOUGHTS)])
def test_one_policy_in_every_shape_plays_the_same_games(write, capsys, game, bots):
    for name, code in bots.items():
        write(f"class/{name}.py", POLICY + dedent(code))
    first = dedent(next(iter(bots.values())))
    write("class/notes.ipynb", notebook("!pip install x\n%matplotlib inline", POLICY, first, "1/0"))
    write("class/packed/engine/__init__.py", "")
    write("class/packed/engine/rules.py", POLICY)
    imports = "from engine.rules import _policy\nfrom .rules import _signs"
    write("class/packed/engine/bot.py", imports + first)
    result = run(f"{game}(opening=2)", "class", against="random", games=40, record="moves")
    assert_same_games(result, len(bots) + 2)
    said = capsys.readouterr().err
    assert said.count(" is read as ") == len(bots) + 2 and "Warning" not in said


def test_one_hangman_policy_in_every_shape_plays_the_same_games(write, capsys):
    for name, code in HANGMAN.items():
        write(f"class/{name}.py", GUESSING + dedent(code))
    result = run("hangman(lives=6)", "class", games=12, record="moves")
    assert_same_games(result, len(HANGMAN))
    assert "Warning" not in capsys.readouterr().err


def test_the_shape_is_stored_and_replays_and_may_be_given(write, tmp_path):
    write("bot.py", "def move(board):\n    return [row.count(0) > 0 for row in board].index(True)")
    write("own.py", "def move(board, shape=0):\n    return board.get_move_list()[shape]")
    write("grid.py", "def move(board):\n    return list(board[0]).index(0)")
    specs = "grid.py", "own.py:move(shape=-1)", 'bot.py:move(shape="columns tuples")'
    result = run("connect_four", specs, against="random", games=2, record="moves", out="out")
    matchups = json.loads((tmp_path / "out/manifest.json").read_text())["matchups"]
    shapes = [set(each["strategy"]["shape"].split()) for each in matchups]
    assert {"rows", "top"} < shapes[0] and shapes[1] == {"board"} and "tuples" in shapes[2]
    first = rows(result.folder).filter(pl.col("game_index") == 0)["moves"].list.first()
    assert first.to_list() == [0, 6, 0]
    assert playout("replay", "out", "--index", 1).returncode == 0
    with pytest.raises(InputError, match=r'cannot have the shape "round".* rows'):
        run("connect_four", "grid.py:move(shape=round)")


def test_it_says_when_it_cannot_tell_and_when_a_bot_does_not_repeat(write, capsys):
    write(
        "class/unsure.py",
        """
        def best_move(board):
            free = [cell for cell in range(9) if board[cell] == " "]
            return min(free, key=lambda cell: abs(cell - board.index("X")) if "X" in board else 0)
        """,
    )
    counting = "COUNT = [0]\ndef choose_action(state):\n    COUNT[0] += 1\n"
    last = "    return [c for c in range(9) if state['board'][c] == '-'][{}]"
    write("class/remembers.py", counting + last.format("-(COUNT[0] > 2)"))
    write("class/steady.py", counting + last.format(0))
    write(
        "class/own_chance.py",
        """
        import random
        def choose_action(state):
            free = [c for c in range(9) if state["board"][c] == "-"]
            CALLS.append(state)
            return random.Random(len(CALLS)).choice(free)
        CALLS = []
        """,
    )
    run("tic_tac_toe", "class", against="random", games=2)
    warnings = re.findall(
        r"Warning: class/(\w+)\.py:\w+ (works both|played one)", capsys.readouterr().err
    )
    assert warnings == [
        ("own_chance", "played one"),
        ("remembers", "played one"),
        ("unsure", "works both"),
    ]


def test_a_bot_with_no_legal_move_is_refused_with_lines_that_adapt_it(write, tmp_path):
    bot = write("bot.py", "def best_move(game):\n    return game.free_columns()[0]\n")
    done = playout("run", "connect_four", "bot.py")
    assert done.returncode == 2 and not (tmp_path / "results").exists()
    first, given, advice, *lines = done.stderr.splitlines()
    assert (
        "did not pass its trial" in first and "free_columns" in first and "bot.py line 2" in first
    )
    assert given.startswith("  It was given: best_move(") and "bot.py:adapted" in advice
    game = (
        "type('Game', (), {'free_columns': lambda _: [c for c in range(7) if not board[0][c]]})()"
    )
    bot.write_text(bot.read_text() + dedent("\n".join(lines)).replace("(game)", f"({game})"))
    assert run("connect_four", "bot.py:adapted", games=2).summary["forfeits"].to_list() == [0]


LEFT = "def move(board):\n    return board.get_move_list()[PLACE[0]]\n"
PLAYS = "while True:\n    print(move(int(input('Column? '))))\n"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (f"PLACE = [int(input())]\n{LEFT}", "uses PLACE, which line 1 sets up, but that asks for"),
        (f"PLACE = [0]\n{LEFT}input()\nPLACE.insert(0, -1)", "line 5 sets up.*line 4 asks"),
        (f"PLACE = [0]\n{LEFT}def go():\n input()\n PLACE[0] = 1\ngo()", "line 7 sets up"),
        (f"import pygame\nPLACE = [pygame.display.set_mode((9, 9)).get_width()]\n{LEFT}", "window"),
        (
            "def best_move(board, depth):\n    return depth",
            r"needs depth: write .*\(depth=\.\.\.\)",
        ),
        (
            "def move(board):\n"
            + indent("while True:\n try: return int(input())\n except: 0", " "),
            "it waits for input",
        ),
    ],
)
def test_what_cannot_be_played_truly_is_refused(write, code, cause):
    write("bot.py", code)
    with pytest.raises(InputError, match=cause):
        run("connect_four", "bot.py")


def test_scripts_load_up_to_where_they_play(write, capsys):
    write("class/asks.py", f"PLACE = [0]\n{LEFT}{PLAYS}")
    write("class/late.py", f"name = input()\nPLACE = [0]\n{LEFT}{PLAYS}")
    write("class/swallows.py", f"PLACE = [0]\n{LEFT}while True:\n try: input()\n except: pass")
    write(
        "class/window.py",
        f"import tkinter\nPLACE = [0]\nroot = tkinter.Tk()\n{LEFT}root.mainloop()",
    )
    assert_same_games(run("connect_four", "class", against="random", games=6, record="moves"), 4)
    said = capsys.readouterr().err
    assert (
        "run up to line 4, which asks for input" in said and "window" in said.split("window.py")[1]
    )


def test_base_classes_and_people_are_passed_over_and_names_filled_in(write):
    write(
        "bots.py",
        """
        class InOrder:
            def __init__(self, letters):
                self.letters = letters
            def guess(self, discovered, missed, lives):
                return next(c for c in self.letters if c not in discovered + missed)
        class Common(InOrder):
            def __init__(self, name):
                super().__init__("esiarntolcdugpmhbyfvkwxqzj")
        class Human:
            def guess(self, discovered, missed, lives):
                return input()
        """,
    )
    summary = run("hangman", "bots.py", exact=True).summary
    assert summary.select("strategy", "wins").rows() == [("bots.py:Common", 29_750)]


def test_a_path_with_an_equals_sign_is_no_label(write):
    write("runs/lr=0.1/bot.py", f"PLACE = [0]\n{LEFT}")
    specs = "runs/lr=0.1/bot.py", "mine=runs/lr=0.1/bot.py:move(shape=board)"
    summary = run("connect_four", specs, against="random", games=2).summary
    assert summary["strategy"].to_list() == ["runs/lr=0.1/bot.py:move", "mine"]


def test_everyone_in_a_folder_is_listed(write, tmp_path):
    bot = f"PLACE = [0]\n{LEFT}"
    write("class/deep/lab3/src/bot.py", bot)
    write("class/driver/bot.py", bot)
    write("class/driver/play.py", "import bot\nname = input()")
    write("class/empty/notes.txt", "")
    write(
        "class/kept.py",
        "class Bot:\n def __init__(s): 1/0\n def new_game(s): 0\n def move(s, b): 0",
    )
    write("class/zipped.zip", "")
    run("connect_four", "class", against="random", games=2, keep_going=True, out="out")
    roster = json.loads((tmp_path / "out/manifest.json").read_text())["roster"]
    assert [(each["name"], len(each["bots"]), len(each["failures"])) for each in roster] == [
        ("deep", 1, 0),
        ("driver", 1, 0),
        ("empty", 0, 0),
        ("kept.py", 0, 1),
        ("zipped.zip", 0, 1),
    ]


FED_BY_THEIR_DRIVERS = {
    "told_first": """
        class Agent:
            def observe(self, observation, reward):
                self.planes = observation["observation"].reshape(-1, 2)
            def act(self):
                return _policy([int(own) - int(other) for own, other in self.planes])""",
    "sized_by_input": """
        rows_num = int(input("Rows? "))
        def best_move(board, piece):
            return _policy(_signs(_flat(board[:rows_num]), piece, 3 - piece, 0))""",
    "own_player": """
        class Side:
            def __init__(self, mark):
                self.mark = mark
        def best_move(board, player):
            return _policy(_signs(_flat(board), player.mark, 3 - player.mark, 0))
        ai = Side(2)
        def main(board):
            best_move(board, ai)""",
    "counted": """
        def free(board):
            return [cell for cell in _flat(board) if not cell]
        def best_move(state, depth, piece):
            assert depth == len(free(state))
            return _policy(_signs(_flat(state), piece, 3 - piece, 0))
        def show(board):
            depth = len(free(board))
            print(best_move(board, depth, 2))""",
    "helped/bot": """
        from tools import pick
        def move(board):
            me = board.curr_player
            return pick([_policy(_signs(board.state.ravel(), me, 3 - me, 0))])""",
}


def test_bots_are_fed_as_their_own_drivers_feed_them(write):
    for name, code in FED_BY_THEIR_DRIVERS.items():
        write(f"class/{name}.py", POLICY + dedent(code))
    write("class/helped/tools.py", "def pick(moves):\n    return moves[0]")
    experiments = "results = []\nresults.append(max(move(None), exit(3)))"
    first = dedent(FOUR["board"]).replace("return _policy", "return max(0, 0) + _policy")
    write("class/notes.ipynb", notebook(POLICY, first, "while True: pass", experiments))
    result = run("connect_four(opening=2)", "class", against="random", games=40, record="moves")
    assert_same_games(result, 6)


def test_a_guesser_with_words_and_no_pattern_gets_those_that_fit(write):
    write(
        "bot.py",
        """
        def best_letter(word_pool, guessed):
            letters = [c for c in "abcdefghijklmnopqrstuvwxyz" if c not in guessed]
            return max(letters, key=lambda c: sum(c in word for word in word_pool))
        """,
    )
    write("words.txt", "\n".join(read_word_list(None).as_strings()[::200]))
    result = run("hangman(words=words.txt)", ["bot.py", "candidates"], games=50, record="moves")
    assert_same_games(result, 2)


def test_a_search_that_lacks_its_depth_is_named_before_its_driver(write):
    write(
        "bot.py",
        """
        def minimax(board, depth, player): return board.index(0)
        def ai_turn(first, second): return minimax(first, len(second), 1)
        """,
    )
    with pytest.raises(InputError, match=r"write 'bot.py:minimax\(depth=...\)'"):
        run("tic_tac_toe", "bot.py", against="random")
    result = run("tic_tac_toe", "bot.py:minimax(depth=2)", against="random", games=10)
    assert result.summary["forfeits"].to_list() == [0]


ONE_SIDED = """
import random
def completes(board, column, piece):
    row = max(row for row in range(6) if board[row][column] == 0)
    cells = {(r, c) for r in range(6) for c in range(7) if board[r][c] == piece} | {(row, column)}
    steps = (0, 1), (1, 0), (1, 1), (1, -1)
    return any(all((r + a * k, c + b * k) in cells for k in range(4)) for r, c in cells for a, b in steps)
def stop(board, piece):
    free = [column for column in range(7) if board[0][column] == 0]
    return next((c for c in free if completes(board, c, piece)), random.choice(free))
"""  # noqa: E501


@pytest.mark.parametrize(
    ("game", "code", "words"),
    [
        (
            "tic_tac_toe",
            "def bot(board): return random.choice([i for i in range(9) if board[i] == ' '])",
            "flat space from-0",
        ),
        ("connect_four", "def bot(board, piece): return stop(board, 3 - piece)", "seats own-mark"),
        ("connect_four", "def bot(board): return stop(board, 1)", "top as-second"),
    ],
)
def test_luck_and_half_a_skill_do_not_choose_a_reading(write, game, code, words):
    write("bot.py", ONE_SIDED + code)
    result = run(game, "bot.py:bot", against="random", games=100)
    [matchup] = read_manifest(result.folder).matchups
    assert set(words.split()) <= set(matchup.strategy.shape.split())
    assert result.summary["forfeits"].to_list() == [0]


def test_the_roster_says_what_a_bots_own_driver_would_do_and_what_was_not_read(write, capsys):
    plain = "def choose(board):\n    return board.index(0)\n"
    write("class/plain.py", plain + 'if __name__ == "__main__":\n    print(choose([0]))')
    write("class/last.py", plain.replace("(board)", "(board, last_move=None)"))
    guarded = 'ORDER = []\nif __name__ == "__main__":\n    ORDER.append(4)\n'
    write("class/guarded.py", guarded + plain.replace("index(0)", "index(0) + len(ORDER)"))
    write(
        "class/told.py",
        """
        class Bot:
            seen = ()
            def record_move(self, cell): self.seen += (cell,)
            def choose(self, board): return board.index(0) + len(self.seen)
        """,
    )
    write("class/renamed/old/bot.py", plain)
    write("class/renamed/Bot.PY", plain)
    write("class/packed.zip", "")
    result = run("tic_tac_toe", "class", against="random", games=2, keep_going=True)
    roster = json.loads(playout("summary", result.folder, "--roster", "--format", "json").stdout)
    problems = {row["entry"]: row["problem"] for row in roster}
    assert problems.pop("plain.py") is None
    wanted = {
        "last.py": "never given last_move",
        "guarded.py": "uses ORDER, which line 3 sets up",
        "told.py": "record_move(cell)",
        "renamed": "Bot.PY was not read: rename it",
        "packed.zip": "unpack it",
    }
    assert {name: text for name, text in wanted.items() if text in problems[name]} == wanted
