import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playout.kernels.errors import InputError
from playout.kernels.word_lists.spelling import BUILT_IN
from playout.kernels.word_lists.word_list import read_word_list


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "words.txt"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_word_list(path)

    return read


def test_the_built_in_list_is_its_63500_lines():
    words = read_word_list(None)
    assert len(words) == 63_500
    assert words.alphabet == "abcdefghijklmnopqrstuvwxyz"
    assert words.spellings().to_list() == sorted(BUILT_IN.read_text().split())
    assert words.left_out == ()


@given(st.lists(st.text("abzéßжя語𐐨", min_size=1, max_size=64), min_size=1))
def test_words_come_back_sorted_and_once_each(read, entries):
    words = read("\n".join(entries))
    expected = sorted(set(entries))
    assert words.spellings().to_list() == expected
    assert words.alphabet == "".join(sorted(set("".join(entries))))
    assert words.lengths.tolist() == [len(word) for word in expected]
    assert "".join(words.alphabet[letter] for letter in words.letters) == "".join(expected)


@pytest.mark.parametrize(
    "content",
    [
        "tea\ncafé",
        "café\r\ntea\r\n",
        "café\rtea\r",
        "\ufeffcafé\n\n  tea\t\ntea\n",
        "cafe\u0301\ntea\n",
        "CAFÉ\nTEA\n",
        "Café\nTea\n",
    ],
)
def test_the_same_words_have_one_digest_in_any_form(read, content):
    assert read(content).digest == read("café\ntea\n").digest


def test_other_words_have_other_digests(read):
    lists = ["ab\nc", "a\nbc", "ab\nd", "abc"]
    assert len({read(content).digest for content in lists}) == len(lists)


def test_vowel_signs_count_as_letters(read):
    assert read("किताब\n").spellings().to_list() == ["किताब"]


def test_what_is_left_out_is_counted_with_examples(read):
    words = read(f"cat\ndog\ncat\nLondon\ndog's\nr2d2\n{'x' * 65}\n")
    assert words.spellings().to_list() == ["cat", "dog"]
    assert [str(entry) for entry in words.left_out] == [
        "2 with more than letters (such as \"dog's\", 'r2d2')",
        "1 with capitals, taken for proper names: proper_names=True keeps them (such as 'London')",
        f"1 of over 64 letters (such as '{'x' * 20}')",
        "1 repeated (such as 'cat')",
    ]


def test_a_subset_and_a_wider_alphabet_keep_the_spellings(read):
    words = read("bed\ncab\ndeed").in_alphabet("abcdez").subset(np.array([True, False, True]))
    assert words.spellings().to_list() == ["bed", "deed"]
    assert words.alphabet == "abcdez"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ("12\n3.4", "no usable word, only 2 with more than letters"),
        (b"%PDF-1.7", "is a PDF"),
        ("\n".join(chr(0x4E00 + k) for k in range(65)), "65 different letters"),
    ],
)
def test_an_unusable_list_gets_one_line(read, content, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as error:
        read(content)
    assert "words.txt" in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "does not exist"), ("", "is a folder"), ("x" * 300, "be read")]
)
def test_a_path_that_cannot_be_read_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_word_list(tmp_path / name)
