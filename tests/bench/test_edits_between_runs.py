"""An edit between two runs takes effect, whatever is kept of the first: code, or processes."""

import numpy as np
from numba import njit

from playout.bench import run
from playout.reports import load

BOT = """
import os

import numpy as np
from numba import njit

import cells

FROM_FILE, FROM_ENVIRONMENT = np.load("cell.npy"), int(os.environ["CELL"])

@njit
def move(position):
    if position.turn == 0:
        return cells.FIRST + FROM_FILE[0] + FROM_ENVIRONMENT + 0
    return position.random_move(position.legal_moves())
"""
CELL = 0


def first_move(bot):
    result = run("tic_tac_toe", bot, games=4, jobs=1, record="moves", report=False)
    [move] = load(result.folder).collect()["moves"].list.first().unique()
    return move


def test_an_edit_to_a_compiled_bot_or_to_what_it_reads_takes_effect(write, monkeypatch):
    write("bot.py", BOT)
    write("cells.py", "FIRST = 0")
    np.save("cell.npy", [0])
    monkeypatch.setenv("CELL", "0")
    edits = [
        lambda: None,
        lambda: write("bot.py", BOT.replace("+ 0", "+ 1")),
        lambda: write("cells.py", "FIRST = 1"),
        lambda: np.save("cell.npy", [1]),
        lambda: monkeypatch.setenv("CELL", "1"),
    ]
    for expected, edit in enumerate(edits):
        edit()
        assert first_move("bot.py:move") == expected


def test_a_new_value_in_a_notebook_reaches_a_compiled_bot(write, monkeypatch):
    @njit
    def move(position):
        return CELL if position.turn == 0 else position.random_move(position.legal_moves())

    for cell in 1, 2:
        monkeypatch.setitem(globals(), "CELL", cell)
        assert first_move(move) == cell
