"""Whole runs through the protocols of other hosts."""

import shutil
import subprocess
from pathlib import Path

import pytest
from bot_files import run, write
from commands import rows

from playout.kernels import InputError

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/engines"
CODINGAME = "connect_four(columns=9, rows=7, steal=True)"
ON_CELLS = """
    LINES = "012", "345", "678", "036", "147", "258", "048", "246"

    def choose_action(state):
        board = state["board"]
        free = [cell for cell in range(9) if board[cell] == "-"]
        for mark in "XO" if state["player_x"] else "OX":
            for cell in free:
                lines = [[int(each) for each in line] for line in LINES if str(cell) in line]
                if any(sum(board[each] == mark for each in line) == 2 for line in lines):
                    return cell
        return min(free, key=lambda cell: abs(cell - 4))
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if not (compiler := shutil.which("cc")):
        pytest.skip("needs a C compiler, cc, to build the example engines")
    folder = tmp_path_factory.mktemp("engines")
    for name in "four_protocols", "preference":
        subprocess.run([compiler, "-o", folder / name, EXAMPLES / f"{name}.c"], check=True)
    shutil.copy(EXAMPLES / "preference.py", folder)
    return folder


@pytest.fixture(autouse=True)
def _beside_the_engines(built, tmp_path, monkeypatch):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def engine(protocol, words="", more="", speaks=None):
    return (
        f'engine(command="./four_protocols {speaks or protocol}{words}", protocol={protocol}{more})'
    )


@pytest.mark.parametrize(
    ("game", "engines"),
    [
        ("connect_four(opening=3)", [engine("ugi"), engine("theaigames"), engine("riddles")]),
        (CODINGAME, [engine("codingame"), engine("ugi", more=", columns=9, rows=7")]),
        ("tic_tac_toe", [engine(name, " tic_tac_toe") for name in ("codingame", "ugi")]),
    ],
)
def test_one_policy_plays_the_same_games_through_every_protocol(game, engines):
    if game == "tic_tac_toe":
        write("preference.py", ON_CELLS)
    entrants = ["preference.py", "./preference", *engines]
    run(game, entrants, against="tactical", games=60, out="out", record="moves")
    played = rows(Path("out"))
    python, *others = (part["moves"].to_list() for part in played.partition_by("matchup"))
    assert set(played["forfeit"]) == {0}
    assert len(set(map(tuple, python))) > 10
    assert others == [python] * (1 + len(engines))
    assert game != CODINGAME or any(9 in moves for moves in python)


@pytest.mark.parametrize(
    ("spec", "fix"),
    [
        (engine("riddles", speaks="theaigames"), "protocol=theaigames"),
        (engine("theaigames", speaks="riddles"), "protocol=riddles"),
        (engine("ugi", more=", moves=letters"), "moves=from_0"),
    ],
)
def test_an_engine_that_misunderstands_fails_its_trial(spec, fix):
    with pytest.raises(InputError, match=fix):
        run("connect_four", spec, against="random", games=2, out="out")


def test_moves_that_are_named_one_too_high_get_a_warning(capsys):
    run("connect_four", engine("ugi", more=", moves=from_1"), against="random", games=2, out="out")
    assert "try moves=from_0" in capsys.readouterr().err
