"""Reading notebooks, and telling which names a piece of code uses."""

import ast
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playout.kernels import InputError
from playout.strategies.worlds.names import Program
from playout.strategies.worlds.notebooks import notebook_cells

JSON = st.recursive(
    st.none() | st.integers() | st.text() | st.sampled_from(["code", "def f(:", "%%time"]),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["cells", "cell_type", "source", "worksheets"]), inner)
    ),
)
PYTHON = ["x = 1", "y = (7\n% 2)", "def f():\n    return '!'", "if x:\n    z = x != 2"]
MAGIC = ["%matplotlib inline", "!pip install x", "files = !ls", "len?", "if x:\n    !echo"]


def cells(*texts):
    listed = [{"cell_type": "code", "source": text.splitlines(keepends=True)} for text in texts]
    return notebook_cells(json.dumps({"cells": listed}).encode(), "bot.ipynb")


@given(st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_any_file_gives_python_or_one_line(content):
    try:
        texts = notebook_cells(content, "bot.ipynb")
    except InputError as error:
        assert "bot.ipynb" in str(error) and "\n" not in str(error)
    else:
        assert isinstance(ast.parse("\n".join(texts)), ast.Module)


@given(st.lists(st.sampled_from(PYTHON + MAGIC)), st.sampled_from(["", "%%writefile a.py\n"]))
def test_magics_go_and_python_stays_on_its_lines(parts, head):
    text = head + "\n".join(parts)
    [cell] = cells(text)
    assert all(part in cell for part in parts if part in PYTHON)
    assert not parts or cell.count("\n") == text.count("\n")


def test_other_languages_are_left_out_but_a_broken_definition_is_not():
    assert cells("%%bash\nx=1", "not Python at all") == ["", ""]
    with pytest.raises(InputError, match="cell 2 is not Python"):
        cells("x = 1", "def move(board:\n    pass")


def test_a_bot_reaches_only_the_globals_that_it_can_read():
    source = """
class Base:
    def score(self): return WEIGHTS
    def draw(self): return screen
class Bot(Base):
    def move(self, board):
        cells = [row for row in board]
        return helper(cells, self.score())
def helper(board, key=lambda turn: turn + BIAS):
    global COUNT
    COUNT += 1
"""
    reached = Program(ast.parse(source).body).reach_of("Bot.move")
    assert reached.reads == {"Bot", "Base", "WEIGHTS", "helper", "COUNT", "BIAS"}
    assert reached.sets == {"COUNT"}
