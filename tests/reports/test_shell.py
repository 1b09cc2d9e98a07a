"""Printed commands, read back by bash and by a model of Windows."""

import os
import re
import shutil
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from playout.reports.wording.shell import shell_line
from playout.reports.wording.user_text import printable

PIECES = [*"\"\\%^&|<>()!' ,;=:~*$`#aé", "PATH", "%PATH%", "%PATH:a=b%"]


def words_of(pieces):
    return st.lists(st.lists(st.sampled_from(pieces), max_size=8).map("".join), max_size=5)


def through_cmd(line):
    """What cmd.exe hands a program, for a line typed at its prompt. Only PATH is set."""
    line = re.sub("%PATH(:[^%]*)?%", "expanded", line)
    passed, quoted, characters = "", False, iter(line)
    for character in characters:
        quoted ^= character == '"'
        assert quoted or character not in "&|<>()"
        passed += next(characters) if character == "^" and not quoted else character
    return passed


def c_runtime_arguments(line):
    """By Microsoft's "Parsing C command-line arguments"."""
    arguments, word, quoted = [], None, False
    while line:
        if slashes := re.match(r'(\\+)"', line):
            pairs, odd = divmod(len(slashes[1]), 2)
            text, used = "\\" * pairs + '"' * odd, 2 * pairs + 2 * odd
        elif quoted and line.startswith('""'):
            text, used = '"', 2
        elif line[0] == '"':
            text, used, quoted = "", 1, not quoted
        elif line[0] in " \t" and not quoted:
            arguments, word, line = [*arguments, word], None, line[1:]
            continue
        else:
            text, used = line[0], 1
        word, line = (word or "") + text, line[used:]
    return [each for each in [*arguments, word] if each is not None]


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        (r'"a b c" d e', ["a b c", "d", "e"]),
        (r'"ab\"c" "\\" d', ['ab"c', "\\", "d"]),
        (r'a\\\b d"e f"g h', [r"a\\\b", "de fg", "h"]),
        (r"a\\\"b c d", [r"a\"b", "c", "d"]),
        (r'a\\\\"b c" d e', [r"a\\b c", "d", "e"]),
        (r'a"b"" c d', ['ab" c d']),
    ],
)
def test_the_model_gives_microsofts_examples(line, arguments):
    assert c_runtime_arguments(line) == arguments


@given(words_of(PIECES))
def test_the_model_reads_what_python_writes_for_the_c_runtime(words):
    assert c_runtime_arguments(subprocess.list2cmdline(words)) == words


@settings(max_examples=2000)
@given(words_of(PIECES))
@example(['hangman(words="C:\\new & old\\100%.txt")', "C:\\my runs\\", ""])
def test_cmd_passes_each_word_on_unchanged(words):
    assert c_runtime_arguments(through_cmd(shell_line(words, for_cmd=True))) == words


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
@given(words_of([*PIECES, "\n", "\t", "\udce9", "\u2028", "7"]))
def test_bash_passes_each_word_on_unchanged(words):
    line = printable(shell_line(["printf", r"%s\0", "first", *words], for_cmd=False))
    passed = subprocess.check_output(["bash", "-c", line]).split(b"\0")[1:-1]
    assert passed == list(map(os.fsencode, words))
