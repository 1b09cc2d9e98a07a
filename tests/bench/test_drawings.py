"""Frames: what each game draws, and how they are stored."""

import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from playout.bench.screens.drawings._text_grids import parts_in
from playout.reports.folder.frames import Cell, Film, Part

CELLS = st.builds(Cell, st.sampled_from(["", "a", "\ud800"]), st.sampled_from(["", "last"]))
PARTS = st.builds(Part, st.sampled_from(["text", "keys"]), st.lists(CELLS, max_size=5))


@seed(1)
@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.lists(PARTS, max_size=3), min_size=1, max_size=5))
def test_a_stored_film_gives_back_its_frames(frames):
    film = Film.read(json.loads(json.dumps(Film.of(frames)._asdict())))
    assert [film.frame(number) for number in range(len(frames))] == frames


def test_a_film_holds_only_what_changes():
    frames = [[Part("squares", [Cell("x" * (k < n)) for k in range(100)], 10)] for n in range(4)]
    assert [len(each) for each in Film.of(frames).changes] == [201, 3, 3, 3]


def seen(text):
    """Each part's lines, and a board's names."""
    found = []
    for part in parts_in(text.split("\n")):
        texts = [cell.text for cell in part.cells]
        if width := part.columns:
            marks = [each or "." for each in texts]
            rows = "/".join(" ".join(marks[k : k + width]) for k in range(0, len(marks), width))
            texts = rows, "".join(part.across), "".join(part.down)
        found.append(texts)
    return found


BOARD = "x . o/. x ./o . ."


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("x.o\n.x.\no..", [(BOARD, "", "")]),
        ("x-o\n-x-\no--\nx to move", [(BOARD, "", ""), ["x to move"]]),
        ("x |   | o\n--+---+--\n  | x |  \n--+---+--\no |   |  ", [(BOARD, "", "")]),
        ("+-+-+-+\n|x| |o|\n+-+-+-+\n| |x| |\n|o| | |\n+-+-+-+", [(BOARD, "", "")]),
        ("0 1 2\nx . o\n. x .\no . .", [(BOARD, "012", "")]),
        ("3x.o\n2.x.\n1o..\n abc", [(BOARD, "abc", "321")]),
        (
            "Black:\n  a b c\n1 x . o 1\n2 . x . 2\n3 o . . 3\n  a b c",
            [["Black:"], (BOARD, "abc", "123")],
        ),
        ("1 2 3\n4 5 6\n7 8 .", [("1 2 3/4 5 6/7 8 .", "", "")]),
        ("   2 2048\n  16    .", [("2 2048/16 .", "", "")]),
    ],
)
def test_a_grid_in_a_games_text_is_drawn_as_a_board(text, parts):
    assert seen(text) == parts


@pytest.mark.parametrize(
    "text",
    [
        "State: 3 4 5",
        "crane  ..!?.\nslate  ?.!..",
        "crane\nslate",
        ". . x\n . o .\n  . . .",
        "     4  4  4\n  0           0\n     4  4  4",
        "A: 3\nB: 4",
        "pot 3\nbet 4",
    ],
)
def test_other_text_stays_as_it_is(text):
    assert seen(text) == [text.split("\n")]


@seed(2)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.text("xo.ab12٣² |+-", max_size=7), max_size=6))
def test_any_text_gives_whole_rows_and_loses_no_stone(lines):
    parts = parts_in(lines)
    assert all(len(part.cells) % (part.columns or 1) == 0 for part in parts)
    drawn = "".join(cell.text for part in parts for cell in part.cells)
    assert [mark for mark in drawn if mark in "xo"] == [m for m in "".join(lines) if m in "xo"]
