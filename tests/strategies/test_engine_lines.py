"""An engine's command, its pipes, and the words of `lines`."""

import os
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest
from commands import wait_until
from hypothesis import given, settings
from hypothesis import strategies as st

from playout.bench.planning.catalog import make_game
from playout.kernels import InputError
from playout.kernels.game import Deals
from playout.kernels.single_game import plain_games
from playout.kernels.spec import parse_spec
from playout.strategies.engines.commands import read_command, split_command
from playout.strategies.engines.positions import boards, words
from playout.strategies.engines.positions._wording import as_word
from playout.strategies.engines.program import EngineFault, Program

posix = pytest.mark.skipif(os.name != "posix", reason="uses run bits and sh")


def start_of(text, wording):
    [plain] = plain_games(game := make_game(parse_spec(text)), Deals(0, 0, 1))
    return plain, wording.wording(game, plain)


@given(st.lists(st.text(min_size=1)))
def test_a_command_splits_into_the_words_that_were_quoted(parts):
    assert split_command(shlex.join(parts)) == parts


@given(st.text(" \"'\\#ab"))
def test_any_command_splits_or_gets_one_line(text):
    try:
        parts = split_command(text)
    except InputError:
        assert set(text) & set("\"'")
    else:
        assert "".join(parts).count("\\") == text.count("\\")


@given(st.text() | st.text("-% \n"))
def test_any_text_is_one_word_that_can_be_read_back(text):
    word = as_word(text)
    assert word.split() == [word]
    assert ("" if word == "-" else unquote(word)) == text


@given(st.binary() | st.text("0123456789-, ra").map(str.encode))
def test_any_answer_is_a_move_or_a_fault(line):
    for game, module, kinds in ("connect_four", boards, int), ("words", words, tuple | str):
        with suppress(EngineFault):
            assert isinstance(start_of(game, module)[1].read(line), kinds)


@given(st.sampled_from(["connect_four(steal=True, columns=11, rows=5)", "tic_tac_toe"]), st.data())
def test_a_boards_words_tell_its_legal_moves_its_cells_and_its_past(game, data):
    plain, (write, read) = start_of(game, boards)
    while not plain.game_finished:
        count, *rest = write(plain).decode().split()
        legal, (*_, cells, made), past = (
            rest[: int(count)],
            rest[int(count) :][:6],
            rest[int(count) + 6 :],
        )
        assert list(map(int, legal)) == plain.get_move_list()
        assert [".01".index(cell) for cell in cells] == list(plain.cells)
        assert (int(made), *map(int, past)) == (len(plain.moves), *plain.moves)
        plain.make_move(read(f"{data.draw(st.sampled_from(legal))} chat\r\n".encode()))


@posix
@settings(max_examples=25)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\n"), max_size=900)))
def test_lines_come_back_whole_and_blank_ones_are_skipped(lines):
    program = Program(["cat"], Path())
    try:
        program.send("\r\n".join([*lines, "end"]))
        wanted = [line.encode().strip().decode() for line in [*lines, "end"]]
        assert all(program.receive() == line for line in wanted if line)
        for line in 2 * [each.encode() for each in wanted if each]:
            assert program.ask(line + b"\n").strip() == line
    finally:
        program.end()
    assert not program.is_running


@posix
@pytest.mark.parametrize("script", ["sleep 600 & echo $!; wait", "(sleep 600 & echo $!); cat"])
def test_its_children_end_with_it_even_as_orphans(script):
    program = Program(["sh", "-c", script], Path())
    child = psutil.Process(int(program.receive()))
    program.end()

    def has_ended():
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    assert wait_until(has_ended)


@posix
@pytest.mark.parametrize(
    ("command", "main", "text", "files"),
    [
        ("a/bot --book=a/b.bin -x", "a/bot", "./bot --book=b.bin -x", "bot b.bin"),
        ("a/bot top.txt", "a/bot", "./a/bot top.txt", "a/bot top.txt"),
        ("sh a/bot", "a/bot", "sh bot", "bot"),
        ("sh a/main.js", "a/main.js", "sh main.js", "main.js lib/x.js package.json"),
        ("sh a/main.py", "a/main.py", "sh main.py", "main.py helper.py"),
        ("java -cp j Bot", "j/Bot.class", "java -cp . Bot", "Bot$1.class Bot.class p/Q.class"),
        ("java -cp j p.Q", "j/p/Q.class", "java -cp . p.Q", "Bot$1.class Bot.class p/Q.class"),
        ("java -jar j/b.jar", "j/b.jar", "java -jar b.jar", "b.jar"),
        ("sh", "sh", "sh", ""),
    ],
)
def test_what_a_command_needs(write, monkeypatch, command, main, text, files):
    for name in [
        "a/b.bin",
        "a/lib/x.js",
        "a/package.json",
        "a/helper.py",
        "a/other.js",
        "top.txt",
        "j/b.jar",
    ]:
        write(name, "")
    for name in "Bot", "Bot$1", "p/Q":
        write(f"j/{name}.class", "")
    write("a/bot", "#!/bin/sh").chmod(0o755)
    write("a/main.js", 'const other = require("./lib/x"); // no bot')
    write("a/main.py", "import helper")
    monkeypatch.setattr(shutil, "which", lambda name: name in ("sh", "java"))
    found = read_command(command, Path())
    assert (found.main, found.text, sorted(found.files)) == (main, text, sorted(files.split()))


def test_an_interpreter_is_not_copied(write):
    write("bot.py", "")
    found = read_command(shlex.join([sys.executable, "bot.py"]), Path())
    assert (shlex.split(found.text), [*found.files]) == ([sys.executable, "bot.py"], ["bot.py"])
