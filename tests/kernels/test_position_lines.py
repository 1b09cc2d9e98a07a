import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playout.kernels.errors import InputError
from playout.kernels.word_lists.position_lines import positions_in
from playout.kernels.word_lists.text_file import read_lines

columns = st.lists(st.integers(1, 13).map(str), min_size=1, max_size=6)
positions = st.one_of(
    st.text("1234567", max_size=12),
    columns.map(",".join),
    columns.map(", ".join),
    st.text("XO-./", min_size=9, max_size=11),
)
QUOTES = ["{}", '"{}"', "'{}'", "\u201c{}\u201d"]
ANSWERS = ["", " -2", "\t18", " 0", "  +1", "  score -2  X to move loses  best: 3, 4"]
COMMENTS = ["", " ", ' # Ann\'s "café", 4453 -2', "#\u2713"]
ENCODINGS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def read(data):
    return list(positions_in(read_lines(io.BufferedReader(io.BytesIO(data)), "The file")))


@settings(max_examples=500)
@given(st.lists(positions, min_size=1, max_size=5), st.data())
def test_positions_are_read_however_they_were_written_and_saved(wanted, data):
    def any_of(*choices):
        return data.draw(st.sampled_from(choices))

    lines = []
    for position in wanted:
        written = any_of(*QUOTES).format(position) or '""'
        lines += [any_of(*COMMENTS), any_of("", "  ") + written + any_of(*ANSWERS)]
        lines[-1] += any_of(*COMMENTS)
    end = any_of("\n", "\r\n", "\r")
    text = any_of("", "\ufeff") + end.join(lines) + any_of("", end)
    assert read(text.encode(any_of(*ENCODINGS))) == wanted


@given(st.lists(st.sampled_from("1234567"), min_size=3))
def test_moves_with_spaces_are_never_cut_short(moves):
    assert list(positions_in([" ".join(moves)])) == [" ".join(moves)]


@settings(max_examples=500)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"4\0"]), st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(start, data):
    try:
        read(start + data)
    except InputError as error:
        assert str(error).startswith("The file is")


def test_a_comment_may_be_in_any_code_page():
    assert read("# Начало\n44\n".encode("cp1251")) == ["44"]


def test_json_gives_its_position_or_else_the_whole_record():
    lines = '[{"position": "44", "score": 1},', ' {"position": ""}]', '[{"rack": "#1 2"}]'
    assert list(positions_in(lines)) == ["44", "", '{"rack": "#1 2"}']


def test_a_spreadsheet_is_named():
    with pytest.raises(InputError, match="Office file"):
        read(b"PK\x03\x04\x14\0\x06\0\x08")
