"""Bots that are passed as objects, with modules and files of their own."""

import importlib
import linecache
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from playout.bench import ask, run, tune
from playout.bench.cli import playout
from playout.bench.planning import own_modules
from playout.bench.planning.pickled_bots import spec_for
from playout.reports import load

FIRST = """
def move(board):
    legal = board.get_move_list()
    return {0} if {0} in legal else legal[0]
"""
UTIL = """
import functools
import threading
from dataclasses import dataclass
from pathlib import Path
from random import choice

import cfg

WORDS, LOCK = {"one", "two", "three", "four", "five"}, threading.Lock()
FILE = Path(__file__).parent / "column.txt"
count = 0

def pick():
    return cfg.COL

def step():
    global count
    count += 1

@functools.cache
def kept():
    return pick() + ("six" in WORDS) + ("a" in {"b", "c", "d", "e"})

def locked():
    with LOCK:
        return pick()

def read():
    return int(FILE.read_text())

def any_of(moves):
    return choice(moves)

@dataclass
class Picker:
    more: int = 0
    base = 1

    @functools.cached_property
    def column(self):
        return self.base + self.more
"""


@pytest.fixture
def cell(tmp_path, monkeypatch):
    """Runs code as a notebook does, and gives its `move`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("cfg.py").write_text("COL = 1\n")
    Path("util.py").write_text(UTIL)
    namespace = {"__name__": "__main__"}

    def run_cell(text):
        name = f"/kernel/{abs(hash(text))}.py"
        monkeypatch.setitem(linecache.cache, name, (0, None, text.splitlines(True), name))
        importlib.invalidate_caches()
        exec(compile(text, name, "exec"), namespace)
        return namespace.get("move")

    yield run_cell
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


def firsts(bot, games=4, **options):
    options |= {"jobs": 1, "record": "moves", "report": False}
    result = run("connect_four", bot, against="random", games=games, **options)
    rows = load(result).collect().filter("strategy_first")
    return set(rows["moves"].list.first())


def assert_replays():
    result = CliRunner().invoke(playout, ["replay", "out", "--index", "0"])
    assert "matches the stored row" in result.output


def test_an_edited_module_is_refused_or_replaced_and_replays_from_its_copy(cell):
    move = cell("import cfg" + FIRST.format("cfg.COL"))
    assert firsts(move, out="out") == firsts(move, 6, out="out") == {1}
    Path("cfg.py").write_text("COL = 5\n")
    cell("import importlib; importlib.reload(cfg)")
    with pytest.raises(ValueError, match=r"^move has changed"):
        firsts(move, 8, out="out")
    assert firsts(move, out="out", replace=True) == {5}
    Path("cfg.py").unlink()
    assert_replays()


@pytest.mark.parametrize(
    "column", ['np.load("v1.npy")[0]', 'np.load(f"v{1}.npy")[0]', "util.read()"]
)
def test_a_changed_file_is_refused_or_replaced_and_replays_from_its_copy(cell, column):
    def save(number):
        np.save("v1.npy", [number])
        Path("column.txt").write_text(f"{number}" + " " * number)

    move = cell("import numpy as np, util" + FIRST.format(column))
    save(1)
    assert firsts(move, out="out") == {1}
    save(4)
    with pytest.raises(ValueError, match="A file that move uses has changed"):
        firsts(move, 8, out="out")
    assert firsts(move, out="out", replace=True) == {4}
    save(2)
    assert_replays()


def test_a_log_that_it_writes_does_not_stop_its_run(cell):
    move = cell('LOG = "log.txt"' + FIRST.format('(open(LOG, "a").write("x") and 2)'))
    assert firsts(move, out="out") == firsts(move, 6, out="out") == {2}


@pytest.mark.parametrize(
    ("change", "column"),
    [
        ("cfg.COL = 5", "util.kept()"),
        ("util.pick = lambda: 5", "util.locked()"),
        ("cfg.COL = 5; name = 'C' + 'ol'.upper()", "getattr(cfg, name)"),
        ("util.Picker.base = 3; picker = util.Picker(2)", "picker.column"),
        ("util.count = 3", "(util.step() or min(util.count, 4) + 1)"),
        ("cfg.COL = 5\ndef late():\n    from cfg import COL\n    return COL", "late()"),
    ],
)
def test_a_change_made_in_a_cell_plays(cell, capsys, change, column):
    move = cell(f"import cfg, util\n{change}" + FIRST.format(column))
    assert ask("connect_four", move, "") == 6  # it counts from 1
    said = capsys.readouterr().err
    assert ".pickle" not in said and ("util.LOCK" in said) == ("locked" in column)


def test_a_change_made_in_a_cell_reaches_a_compiled_bot(cell):
    move = cell(
        "import cfg, numba\n@numba.njit\ndef move(position):\n"
        "    return cfg.COL if position.turn == 0 else position.random_move(position.legal_moves())"
    )
    cell("cfg.COL = 5")
    assert firsts(move) == {5}


def test_a_bot_of_a_package_with_its_name_and_a_lock_plays(cell):
    Path("move").mkdir()
    Path("move/__init__.py").write_text("")
    text = "import threading\nLOCK, COL = threading.Lock(), 1" + FIRST.format("(LOCK and COL)")
    Path("move/bot.py").write_text(text)
    assert firsts(cell("from move import bot; bot.COL = 3; move = bot.move")) == {3}


def test_a_modules_chance_is_still_seeded_for_each_game(cell):
    move = cell("import util\ndef move(board):\n    return util.any_of(board.get_move_list())")
    name = spec_for(move, None, None).name
    cell("util.any_of([1, 2])")
    assert spec_for(move, None, None).name == name
    assert len(firsts(move, 20, out="one")) > 1
    firsts(move, 20, out="other", seed=0)
    assert load("one").collect()["moves"].equals(load("other").collect()["moves"])


def test_an_unchanged_bot_has_one_name_in_any_process_and_after_a_call(cell):
    script = "import util" + FIRST.format("util.kept() + util.Picker().column")
    script += (
        "from playout.bench.planning.pickled_bots import spec_for\n"
        "print(spec_for(move, None, None).name)\nutil.kept(), util.Picker().column\n"
        "print(spec_for(move, None, None).name)"
    )
    names = [
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        ).split()
        for seed in "12"
    ]
    assert len({*names[0], *names[1]}) == 1


def test_a_large_package_is_a_library_with_a_warning(cell, monkeypatch, capsys):
    monkeypatch.setattr(own_modules, "MOST_FILES", 0)
    assert firsts(cell("import cfg" + FIRST.format("cfg.COL")), out="out") == {1}
    assert "move uses cfg" in capsys.readouterr().err
    assert not list(Path("out").rglob("cfg.py"))


def test_a_forfeit_shows_the_bots_name_and_its_line(cell, capsys):
    move = cell(
        "def move(board):\n    legal = board.get_move_list()\n"
        "    if len(legal) < 7:\n        raise KeyError(legal)\n    return 0"
    )
    firsts(move, 20)
    said = capsys.readouterr().err
    assert "Warning: move forfeits game" in said and ".pickle" not in said
    assert 'File "<cell>", line 4, in move' in said and "raise KeyError(legal)" in said
    with pytest.raises(ValueError, match=r"^move has no move"):
        ask("connect_four", move, "111111")
    assert "raise KeyError(legal)" in capsys.readouterr().err


def test_a_compile_error_shows_the_bots_name_and_its_line(cell):
    move = cell("import numba\n@numba.njit\ndef move(position):\n    return position.nope()")
    with pytest.raises(ValueError, match=r"^move: <cell>, line 4 \(`return position.nope\(\)`\)"):
        firsts(move)


def test_a_tuned_function_is_called_by_its_name(cell, capsys):
    move = cell(FIRST.format("column").replace("board)", "board, column=0)"))
    options = {"against": "random", "games": 400, "jobs": 1, "report": False}
    tuned = tune("connect_four", move, parameters="column=[0, 3]", **options)
    assert tuned.best.startswith("move(column=")
    assert ".pickle" not in f"{tuned}{tuned!r}{capsys.readouterr().err}"
