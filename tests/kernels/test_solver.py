"""The solver against plain minimax, games.md's known values and Pascal Pons's test sets."""

import copy
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from reference_boards import Grid

from playout.kernels.errors import InputError
from playout.kernels.games.boards.bitboards import playable, winning_cells
from playout.kernels.games.boards.board import Board
from playout.kernels.games.boards.notation import draw_marks, parse_position
from playout.kernels.solver.parity import UNBOUNDED, follow_up_bound, odd_threats
from playout.kernels.solver.solver import Solver, solver_for

STANDARD = Board(7, 6, 4, gravity=True)
NOUGHTS = Board(3, 3, 3, gravity=False)


def minimax(grid, known):
    """Each legal move's score."""
    if (key := grid.board_id()) not in known:
        known[key] = scores = {}
        for move in grid.legal():
            after = copy.copy(grid)
            after.cells = [row[:] for row in grid.cells]
            after.play(move)
            if after.winner:
                stones = sum(row.count(after.winner) for row in after.cells)
                scores[move] = (grid.columns * grid.rows + 1) // 2 + 1 - stones
            else:
                scores[move] = -max(minimax(after, known).values(), default=0)
    return known[key]


def quiet_game(board, empty, chance):
    """Random moves that make no line, until this many cells are empty."""
    while True:
        grid, moves = Grid(board.columns, board.rows, board.in_a_row, board.gravity), []
        while quiet := [move for move in grid.legal() if not grid.would_win(move, grid.mover)]:
            moves.append(chance.choice(quiet))
            grid.play(moves[-1])
            if board.cells - len(moves) == empty:
                return grid, moves


def written(grid, moves):
    if grid.gravity:
        return ",".join(str(move + 1) for move in moves)
    return "/".join("".join("-XO"[cell] for cell in row) for row in grid.cells)


def sides(board, text):
    return parse_position(board, text)[:2]


@pytest.mark.parametrize(
    ("board", "most_empty"),
    [
        (NOUGHTS, 8),
        (STANDARD, 10),
        (Board(5, 5, 4, gravity=True), 10),
        (Board(11, 1, 3, gravity=True), 8),
        (Board(11, 7, 6, gravity=True), 9),
    ],
    ids=str,
)
def test_every_move_scores_as_in_plain_minimax(board, most_empty):
    solver, chance, known = solver_for(board), random.Random(1), {}
    for number in range(80):
        grid, moves = quiet_game(board, 1 + number % most_empty, chance)
        position, expected = sides(board, written(grid, moves)), minimax(grid, known)
        best = max(expected.values())
        assert solver.score(*position, weak=True) == (best > 0) - (best < 0)
        assert solver.best_moves(*position) == (best, [m for m in expected if expected[m] == best])
        assert solver.move_scores(*position) == expected


@pytest.mark.parametrize("shape", [(4, 4, 3), (3, 5, 3), (4, 5, 4), (5, 4, 4), (4, 6, 4)], ids=str)
def test_a_follower_holds_the_mover_to_the_parity_bound(shape):
    board, chance, known = Board(*shape, gravity=True), random.Random(3), {}
    met_exactly = set()
    for number in range(1500):
        empty = 4 + number % 6
        grid, moves = quiet_game(board, empty, chance)
        mine, theirs = sides(board, written(grid, moves))
        occupied = mine | theirs
        threats = winning_cells(board, theirs, occupied)
        odd = odd_threats(board, occupied, threats) if empty % 2 else 0
        wins_at_once = winning_cells(board, mine, occupied) & playable(board, occupied)
        if wins_at_once or (empty % 2 and not odd):
            continue
        if (bound := follow_up_bound(board, mine, occupied, threats, odd)) != UNBOUNDED:
            score = max(minimax(grid, known).values())
            assert score <= bound, written(grid, moves)
            if score == bound:
                met_exactly.add(empty % 2)
    assert met_exactly == {0, 1}


@pytest.mark.parametrize(("columns", "rows", "sign"), [(5, 5, 0), (6, 4, -1)])
def test_empty_boards_end_as_john_tromp_found(columns, rows, sign):
    assert solver_for(Board(columns, rows, 4, gravity=True)).score(0, 0, weak=True) == sign


def test_the_book_scores_the_seven_first_moves():
    assert list(solver_for(STANDARD).move_scores(0, 0).values()) == [-2, -1, 0, 1, 0, -1, -2]


def test_the_book_agrees_with_the_search():
    chance, with_book, without = random.Random(2), Solver(STANDARD), Solver(STANDARD, book=False)
    for _ in range(25):
        position = sides(STANDARD, written(*quiet_game(STANDARD, 30, chance)))
        assert with_book.score(*position) == without.score(*position)
    assert with_book.nodes < without.nodes / 100


@pytest.mark.parametrize(
    ("name", "count", "book"),
    [
        ("L3_R1", 1000, False),
        ("L2_R1", 1000, False),
        ("L1_R1", 1000, False),
        ("L2_R2", 300, False),
        ("L1_R2", 10, False),
        ("L1_R2", 40, True),
        ("L1_R3", 200, True),
    ],
)
def test_scores_match_the_published_test_sets(shared, name, count, book):
    lines = (shared / "data" / "connect-four" / f"Test_{name}").read_text().splitlines()[:count]
    solver = solver_for(STANDARD, book)
    texts = [line.split()[0] for line in lines]
    assert [f"{text} {solver.score(*sides(STANDARD, text))}" for text in texts] == lines


def test_a_search_that_runs_out_of_nodes_gives_none_and_spoils_nothing():
    solver = Solver(STANDARD)
    assert solver.score(0, 0, most_nodes=1000) is None
    assert solver.nodes == 1001
    assert solver.score(0, 0) == 1


def test_threads_can_share_a_solver():
    solver = Solver(STANDARD)
    with ThreadPoolExecutor(3) as threads:
        scores = threads.map(lambda text: solver.score(*sides(STANDARD, text)), "1234567")
    assert list(scores) == [2, 1, 0, -1, 0, 1, 2]


def test_positions_are_drawn_as_people_read_them():
    assert draw_marks(STANDARD, dict(zip("XO", sides(STANDARD, "4453"), strict=True)))[-3:] == [
        ".......",
        "...O...",
        "..OXX..",
    ]


@pytest.mark.parametrize(
    ("board", "text", "fault"),
    [
        (STANDARD, "4444444", "move 7 is in column 4, which is full"),
        (STANDARD, "12121213", "move 8 comes after the game's end"),
        (STANDARD, "1212121", "the game is over"),
        (STANDARD, "48", "move 2 is '8', which is no column"),
        (STANDARD, "40", "move 2 is '0', which is no column"),
        (Board(10, 7, 4, gravity=True), "4453", "with commas"),
        (NOUGHTS, "XXX/X--/---", "impossible"),
        (NOUGHTS, "XXX/OOO/---", "both X and O have a line"),
        (NOUGHTS, "XXX/OO-/---", "the game is over"),
        (NOUGHTS, "XOX/XOO/OXX", "the board is full"),
        (NOUGHTS, "XO-/---", "not 3 rows of 3"),
        (NOUGHTS, "X0-/---/---", "'0' is no mark"),
    ],
)
def test_a_faulty_position_is_refused_by_name(board, text, fault):
    with pytest.raises(InputError, match=fault):
        parse_position(board, text)


GRADER = """
import json, sys
from playout.kernels.games.boards.board import Board
from playout.kernels.solver import grading
grading.MOST_NODES = 300
print(json.dumps([grading.grade_moves(Board(5, 4, 4, True), m) for m in json.load(sys.stdin)]))
"""


def graded_by_a_new_worker(games):
    command = [sys.executable, "-c", GRADER]
    return json.loads(subprocess.check_output(command, input=json.dumps(games), text=True))


def test_a_games_grades_do_not_depend_on_the_games_graded_before():
    chance, games = random.Random(0), []
    for _ in range(60):
        grid, moves = Grid(5, 4, 4, gravity=True), []
        while grid.winner is None:
            moves.append(chance.choice(grid.legal()))
            grid.play(moves[-1])
        games.append(moves)
    grades = graded_by_a_new_worker(games)
    assert 0 < sum(map(len, grades)) < sum(map(len, games))
    assert graded_by_a_new_worker(games[::-1]) == grades[::-1]
