"""The solver beside BitBully, both without a book.

Both get the same positions, parsed beforehand, and one call from Python for each. Each empties its
table at the start of a round, on the clock, and keeps it from one position to the next.
"""

import pytest

from playout.kernels.games.boards.board import Board
from playout.kernels.games.boards.notation import parse_position
from playout.kernels.solver.solver import Solver

BOARD = Board(7, 6, 4, gravity=True)
POSITIONS = 400


@pytest.mark.parametrize("name", ["L2_R2", "L1_R1"])
def test_solving_without_the_book(shared, race, ratio, name):
    bitbully = pytest.importorskip("bitbully")
    lines = (shared / "data" / "connect-four" / f"Test_{name}").read_text().splitlines()
    texts, scores = zip(*(line.split() for line in lines[:POSITIONS]), strict=True)
    expected = list(map(int, scores))
    solver, agent = Solver(BOARD, book=False), bitbully.BitBully(opening_book=None)
    positions = [parse_position(BOARD, text)[:2] for text in texts]
    boards = [bitbully.Board([int(move) - 1 for move in text]) for text in texts]
    solver.score(*positions[0])

    def ours():
        solver.forget()
        assert [solver.score(*position) for position in positions] == expected
        return POSITIONS

    def peer():
        agent.reset_transposition_table()
        assert [agent.mtdf(board) for board in boards] == expected
        return POSITIONS

    our_rate, peer_rate = race(ours, peer)
    ratio(f"Solving {name}, no book", our_rate, "BitBully", peer_rate, 1.0, aim=1.5)
