"""`solve` and `ask`, and the manual's examples of them and of `compare`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from commands import playout_json
from numba import njit

from playout.bench import ask, solve

MANUAL = Path(__file__).resolve().parents[2] / "docs/python.md"
LEFT = "def move(board):\n    return board.get_move_list()[0]\n"


def test_solve_has_the_keys_of_the_command():
    positions = ["-OO/XX-/---", ""]
    printed = playout_json("solve", "tic_tac_toe", *positions, "--explain")
    assert [vars(each) for each in solve("tic_tac_toe", positions, explain=True)] == printed
    assert vars(solve("connect_four", "4453 -2", score_only=True)) == {
        "position": "4453",
        "score": -2,
    }


def test_solve_takes_a_scrabble_position_as_a_dict():
    answer = solve("scrabble", {"board": ["." * 15] * 15, "rack": "CAT"})
    assert answer.top_score == answer.best_plays[0]["score"] == 10


@pytest.mark.parametrize(
    ("game", "positions"),
    [
        ("tic_tac_toe", ["", "-OO/XX-/---", "XX-/-O-/---", "OO-/-X-/---", "X-O/-O-/X--"]),
        ("connect_four(columns=5, rows=4)", ["", "3", "31313", "121212", "1,2,3,4"]),
    ],
)
def test_perfect_asked_plays_one_of_the_solvers_best_moves(game, positions):
    for seed in range(3):
        moves = ask(game, "perfect", positions, seed=seed)
        for move, answer in zip(moves, solve(game, positions), strict=True):
            assert move in answer.best_moves, answer


def test_any_kind_of_bot_is_asked_in_the_position(write):
    @njit
    def lowest(position):
        for move in position.legal_moves():
            return move

    def plain(board):
        return board.get_move_list()[0]

    for bot in write("left.py", LEFT), "left.py", plain, lowest:
        assert ask("connect_four", bot, ["", "111111", "111111222222", "4"]) == [1, 2, 3, 1]
    assert ask("tic_tac_toe", lowest, "XO-/---/---") == 2


def test_each_position_is_a_new_game_and_the_seed_decides_chance():
    class Counts:
        def __init__(self):
            self.asked = -1

        def move(self, board):
            self.asked += 1
            return self.asked % 7

    assert ask("connect_four", Counts, ["44", "4455"]) == [1, 1]
    moves = [ask("connect_four", "random", "44", seed=seed) for seed in [*range(8)] * 2]
    assert moves[:8] == moves[8:] and len(set(moves)) > 2


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("return 0", "illegal move"),
        ("raise KeyError(7)", "KeyError"),
        ("while True: pass", "0.5 s"),
    ],
)
def test_a_bots_fault_is_an_error(write, fault, said):
    bot = (
        f"def move(board):\n    if 0 not in board.get_move_list():\n        {fault}\n    return 0\n"
    )
    with pytest.raises(
        ValueError, match=rf"\Abot.py has no move in position '111111': .*{said}.*\Z"
    ):
        ask("connect_four", write("bot.py", bot).name, "111111", move_time=0.5)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (solve, ("hangman", ""), "has 0 letters"),
        (solve, ("connect_four", 4453), "is text"),
        (solve, ("connect_four", "44\n45"), "2 positions"),
        (solve, ("connect_four(columns=[5, 6])", ""), "sweep"),
        (ask, ("connect_four", "random", "48"), "no column"),
        (ask, ("connect_four", "random", "1212121"), "is over"),
        (ask, ("connect_four", "nobody", ""), "Unknown"),
        (ask, ("connect_four", "mcts(simulations=[1, 2])", ""), "sweep"),
        (ask, ("connect_four(opening=2)", "random", ""), "no openings"),
        (ask, ("hangman", "random", ""), "no board"),
    ],
)
def test_bad_input_is_one_line(function, arguments, cause):
    with pytest.raises(ValueError, match=rf"\A.*{cause}.*\Z"):
        function(*arguments)


def test_the_manuals_tests_pass_and_its_gate_fails_a_worse_bot(write):
    def pytest_says(*files):
        command = [sys.executable, "-m", "pytest", "-q", *files]
        return subprocess.run(command, capture_output=True, text=True).stdout

    gate, unit = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len([line for line in gate.splitlines() if line]) == 3
    files = write("test_gate.py", gate), write("test_unit.py", unit)
    write("new.py", LEFT), write("old.py", LEFT)
    assert "3 passed" in pytest_says(*files)
    wins = "[c for c in board.get_move_list() if board.clone().make_move(c)]"
    write("old.py", LEFT.replace("board.get_move_list()", f"({wins} or board.get_move_list())"))
    assert "assert <Not passed: new.py is worse than old.py" in pytest_says(files[0])
