"""`playout grade`, against Pons's scores, BitBully, and games in plain Python."""

import csv
import json
import shutil
import subprocess
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
from reference_boards import Grid
from rule_files import AGAIN, HEAD, TOSSED, again_move_value, again_value

from playout.bench import ask, solve
from playout.bench.cli.grade import command
from playout.bench.grading import asking, grades, walk
from playout.kernels import InputError

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PERFECT = "lookahead(deterministic=True)"
WEAK = "lookahead(max_depth=2, deterministic=True)"

# Each plays tic-tac-toe as well as can be, but for one flaw.
FLAWED = """
import random
from functools import cache

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)

@cache
def worth(mine, theirs, move):
    mine |= {move}
    if any(mine.issuperset(line) for line in LINES):
        return 1
    return -max((worth(theirs, mine, k) for k in set(range(9)) - mine - theirs), default=0)

class Sound:
    def move_batch(self, boards, legal):
        cells = [board.ravel().tolist() for board in boards]
        sides = [[frozenset(k for k in range(9) if c[k] == s) for s in (1, -1)] for c in cells]
        return [self.choose(*both) for both in sides]

    def choose(self, mine, theirs):
        return self.ranked(mine, theirs)[0]

    def ranked(self, mine, theirs):
        return sorted(set(range(9)) - mine - theirs, key=lambda k: (-worth(mine, theirs, k), k))

class Remembers(Sound):
    first = None

    def choose(self, mine, theirs):
        if not mine:
            self.first = theirs
        return self.ranked(mine, theirs)[-(self.first == {8} and theirs == {0, 8})]

class Wavers(Sound):
    def choose(self, mine, theirs):
        best = worth(mine, theirs, (moves := self.ranked(mine, theirs))[0])
        return random.choice([k for k in moves if worth(mine, theirs, k) == best])
"""

FAULTY = """
import os, time

def move(board, hangs=False):
    if hangs and len(board.moves) == 7:
        time.sleep(60)
    if board.moves == (0, 6, 0, 6, 0, 5):
        raise KeyError("lost")
    if board.moves == (1, 6, 1, 6, 1, 5):
        return 99
    if board.moves == (2, 6, 2, 6, 2, 5):
        os._exit(1)
    return board.moves[0] if board.moves and board.moves[0] in board.get_move_list() else min(
        board.get_move_list()
    )
"""


@pytest.fixture
def shown(capsys):
    def call(*arguments):
        command.main(["-j1", *map(str, arguments)], standalone_mode=False)
        return capsys.readouterr()

    return call


@pytest.fixture
def grade(shown):
    return lambda *arguments: json.loads(shown(*arguments, "--format", "json").out)


def sign(number):
    return (number > 0) - (number < 0)


def after(moves):
    grid = Grid(3, 3, 3, gravity=False)
    for move in moves:
        assert move in grid.legal()
        grid.play(move)
    return grid


def cells(grid):
    return "".join("-XO"[cell] for row in grid.cells for cell in row)


@pytest.fixture
def pons(shared, tmp_path):
    """Some lines of each set, as they are."""
    sets = sorted((shared / "data/connect-four").glob("Test_L[23]*"))
    lines = [line for path in sets for line in path.read_text().splitlines()[:60]]
    (tmp_path / "pons").write_text("\n".join(lines))
    return tmp_path / "pons", {line.split()[0]: int(line.split()[1]) for line in lines}


def test_perfect_makes_no_mistake_in_ponss_sets(grade, pons):
    [record] = grade("connect_four", "perfect", "--positions", pons[0])
    assert (record["strategy"], record["positions"], record["mistakes"]) == ("perfect", 180, 0)
    assert record["mistake_rate"] == record["mistake_low"] == 0
    assert record["mistake_high"] == pytest.approx(1 - 0.025 ** (1 / 180))
    assert record["unbeaten"] is record["losing_line"] is None


def test_a_weak_strategys_mistakes_are_those_that_bitbully_counts(grade, pons):
    bitbully = pytest.importorskip("bitbully", reason="needs the bitbully package")
    path, scores = pons
    peer, wrong = bitbully.BitBully(opening_book=None), []
    for text, column in zip(scores, ask("connect_four", WEAK, list(scores)), strict=True):
        board = bitbully.Board([int(move) - 1 for move in f"{text}{column}"])
        if scores[text] >= 0 and not board.has_win():
            wrong += [text] * (sign(-peer.mtdf(board)) < sign(scores[text]))
    [record] = grade("connect_four", WEAK, "--positions", path)
    assert record["mistakes"] == len(wrong) > 20
    assert {each["position"] for each in record["simplest_mistakes"]} <= set(wrong)
    for stage in record["stages"]:
        inside = (stage["first_move"] <= len(text) + 1 <= stage["last_move"] for text in wrong)
        assert stage["mistakes"] == sum(inside)


def test_full_lookahead_is_proved_unbeaten_and_perfect_is_not_proved(grade):
    fixed, varied = grade("tic_tac_toe", PERFECT, "perfect", "--count", 50)
    assert (fixed["unbeaten"], fixed["proof"], fixed["losing_line"]) == (True, True, None)
    assert (varied["unbeaten"], varied["proof"], varied["deterministic"]) == (True, False, False)
    assert fixed["mistakes"] == varied["mistakes"] == 0


def test_the_losing_line_wins_and_none_is_shorter(grade):
    reply = cache(lambda text: ask("tic_tac_toe", WEAK, text))

    def is_beaten(grid, player, moves_left):
        if grid.winner is not None or not moves_left:
            return grid.winner == 3 - player
        for move in [reply(cells(grid))] if grid.mover == player else grid.legal():
            (child := deepcopy(grid)).play(move)
            if is_beaten(child, player, moves_left - 1):
                return True
        return False

    [record] = grade("tic_tac_toe", WEAK, "--count", 50)
    line, seat = record["losing_line"], record["losing_seat"]
    assert (record["unbeaten"], record["proof"], after(line).winner) == (False, True, 2 - seat)
    assert [reply(cells(after(line[:k]))) for k in range(seat, len(line), 2)] == line[seat::2]
    assert not any(is_beaten(after([]), player, len(line) - 1) for player in (1, 2))
    for mistake in record["simplest_mistakes"]:
        assert mistake["move"] == reply(mistake["position"])
        assert mistake["best_moves"] == solve("tic_tac_toe", mistake["position"]).best_moves


def test_a_bots_memory_and_its_chance_are_found_out(grade, write):
    write("flawed.py", FLAWED)
    bots = (f"flawed.py:{name}" for name in ("Sound", "Remembers", "Wavers"))
    sound, remembers, wavers = grade("tic_tac_toe", *bots, "--count", 100)
    assert (sound["unbeaten"], sound["proof"]) == (True, True)
    assert (wavers["unbeaten"], wavers["proof"]) == (True, False)
    # After 0, 4, 8 it has the same position, and plays well.
    assert (remembers["mistakes"], remembers["unbeaten"]) == (0, False)
    assert remembers["losing_line"][:3] == [8, 4, 0]
    assert after(remembers["losing_line"]).winner == 1


def test_a_walk_past_its_limits_is_no_proof(grade, monkeypatch):
    monkeypatch.setattr(walk, "MOST_LINES", 20)
    monkeypatch.setattr(grades, "Walk", lambda tree, ask, _: walk.Walk(tree, ask, has_memory=True))
    [record] = grade("tic_tac_toe", PERFECT, "--count", 5)
    assert (record["unbeaten"], record["deterministic"], record["proof"]) == (True, True, False)
    monkeypatch.setattr(walk, "MOST_POSITIONS", 20)
    assert grade("tic_tac_toe", PERFECT, "--count", 5)[0]["unbeaten"] is None


def test_in_a_lost_position_every_move_is_a_best_one():
    assert solve("tic_tac_toe", "XO-/X--/---").best_moves == [2, 4, 5, 6, 7, 8]


def test_faults_are_counted_and_shown_and_a_bot_that_hangs_is_retired(shown, write):
    write("faulty.py", FAULTY)
    wins, faults, slow = ["474746"], ["171716", "272726", "373736"], ["4747455"] * 3
    write("positions", "\n".join([*wins, *faults, *wins, *slow, *wins]))
    bot = "faulty.py(hangs=[False, True])"
    done = shown("connect_four", bot, "--positions=positions", "--move-time=0.2", "--format=json")
    quick, hanging = json.loads(done.out)
    assert [quick[key] for key in ("positions", "faults", "problem")] == [9, 3, None]
    assert [hanging[key] for key in ("positions", "faults", "mistakes")] == [8, 6, 6]
    assert "retired after 3 time-outs in 8 positions" in hanging["problem"]
    for words in '"171716" by an error', "KeyError: 'lost'", "It returned 99", "a time-out":
        assert words in done.err


def test_the_seed_fixes_the_grades_whatever_the_jobs(grade, monkeypatch):
    question = "connect_four(columns=5, rows=4)", "random", "--count", 200
    alone = grade(*question)
    monkeypatch.setattr(asking, "_ALONE_FOR", 0)
    assert grade(*question, "-j2") == alone != grade(*question, "--seed", 1)


def test_a_users_game_with_extra_turns(grade, write):
    write("game.py", HEAD + AGAIN)
    write("positions", "\n".join(f"[{stones}, {stones % 2}, 0, 0]" for stones in range(1, 13)))
    lowest = "lookahead(max_depth=1, deterministic=True)"  # it takes one, unless it can take all
    weak, best = grade("game.py", lowest, PERFECT, "--positions", "positions")
    wrong = sum(again_move_value(n, 1, True) < again_value(n, True) for n in range(4, 13))
    assert (weak["mistakes"], best["mistakes"]) == (wrong, 0)
    seat, stones = 0, 12
    for move in weak["avoidable_loss"]["line"]:
        last, stones, seat = seat, stones - move - 1, seat ^ (move != 1)
    assert stones == 0 and last != weak["avoidable_loss"]["seat"]
    assert (best["unbeaten"], best["avoidable_loss"]) == (False, None)  # one seat is lost


def test_a_game_that_starts_at_random(grade):
    nim = f"{EXAMPLES / 'nim.py'}(heaps=2, stones=3)"
    [record] = grade(nim, PERFECT)
    assert 0 < record["positions"] <= 12  # the pairs of unequal heaps
    assert (record["mistakes"], record["avoidable_loss"]) == (0, None)
    one, other = json.loads(record["losing_start"])
    assert (one == other, record["losing_seat"], len(record["losing_line"])) == (True, 0, 2)


def test_every_format_keeps_a_label_as_text(shown):
    question = "tic_tac_toe", f"a_*b={WEAK}", "--count", 30, "--format"
    [row] = csv.DictReader(shown(*question, "csv").out.splitlines())
    assert (row["strategy"], row["positions"], row["unbeaten"]) == ("a_*b", "30", "False")
    assert row["losing_line"].replace(" ", ", ") in shown(*question, "table").out
    assert "| a\\_\\*b |" in shown(*question, "markdown").out
    assert "a\\_{*}b &" in shown(*question, "latex").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["hangman", "random"], "no solver"),
        (["connect_four"], "at least one strategy"),
        (["connect_four(opening=2)", "random"], "no openings"),
        (["connect_four(steal=True)", "random"], "steal"),
        (["coin.py", "random"], "has dice"),
        (["connect_four", "random", "--positions", "bad"], "bad, line 2: Position '48'"),
        (["connect_four", "random", "--positions", "empty"], "holds no position"),
        (["connect_four", "random", "--positions", "gone"], "does not exist"),
        (["connect_four", "random", "--positions", "bad", "--count", "5"], "only one"),
        (["connect_four", "random", "--count", "1e9"], "lower --count"),
    ],
)
def test_bad_input_gets_one_line(shown, write, arguments, words):
    write("bad", "44 -1\n48\n"), write("empty", "# none\n"), write("coin.py", HEAD + TOSSED)
    with pytest.raises(InputError, match=words) as error:
        shown(*arguments)
    assert "\n" not in str(error.value)


def test_engines_are_graded_and_one_that_cannot_join_a_game_is_still_walked(grade, write):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    subprocess.run(["cc", "-o", "four", EXAMPLES / "engines/four_protocols.c"], check=True)
    spec = 'engine(command="./four {0} tic_tac_toe", protocol={0})'
    ugi, codingame = grade("tic_tac_toe", *map(spec.format, ("ugi", "codingame")), "--count", 40)
    assert (ugi["positions"], ugi["faults"], codingame["positions"]) == (40, 0, 0)
    assert "cannot join" in codingame["problem"]
    assert ugi["losing_line"] == codingame["losing_line"]
    assert after(ugi["losing_line"]).winner == 2 - ugi["losing_seat"]


def test_a_search_on_the_clock_proves_nothing(grade):
    [record] = grade("tic_tac_toe", "alphabeta", "--think", "1ms", "--count", 20)
    assert (record["positions"], record["deterministic"], record["proof"]) == (20, False, False)
