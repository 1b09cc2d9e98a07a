import gzip
import itertools
import json
import random
import re
import shutil
from functools import partial

import pytest

from playout.kernels.errors import InputError
from playout.kernels.games.hangman.game import Hangman
from playout.kernels.word_lists import text_file, word_list
from playout.strategies.hangman.frequency import Frequency

WORDS = ["word", "café", "apple", "zebra", "count", "null"]
PLAIN = "\n".join(WORDS) + "\n"

packed = partial(gzip.compress, mtime=0)  # the time would go into a test's name


def each(pattern, end="\n"):
    return "".join(
        pattern.format(w=word, W=word.upper(), C=word.capitalize(), n=k + 1) + end
        for k, word in enumerate(WORDS)
    )


@pytest.fixture
def write(tmp_path):
    def write(content, name="mine.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def read(write):
    def read(content, name="mine.txt", **options):
        game = Hangman(words=write(content, name), **options)
        return game.targets.spellings().to_list()

    return read


ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "latin-1"]
FORMS = [
    PLAIN,
    *(PLAIN.encode(name) for name in ENCODINGS),
    packed(PLAIN.encode("utf-16"), mtime=0),
    PLAIN.encode() + PLAIN.encode("latin-1"),
    "word\n\n" + PLAIN[5:],
    "# mine, all mine\n// more\n" + PLAIN,
    *(title + PLAIN for title in ["My list\n", "Animals\n\n", "animals\n=======\n", "things:\n"]),
    *(title + each("{W}") for title in ["", "Animals\n\n", "MY LIST\n", "Source: a book\n"]),
    *(title + each("{C}") for title in ["", "My Own List\n", "Words\n-----\n", "Top 6\n"]),
    *map(each, ["{w} {n}", "  {n}00 {w}", "{n}. {w}", "- {w}", "{w}\t0.{n}", "{n} {w} 1,{n}00"]),
    *map(each, ["{w}: big, round", "{w} - thing", "{w} (n.)", "{w} a sort of thing", "{w} # ok"]),
    *map(each, ["{W} rough, cindery lava [n -S]", "{W} thing", "{W}\tto go, fast [v]"]),
    *map(each, ['"{w}",', "{w};", "{w},{n}", "{n},5;{w}", '"a, b","{w}"', "{w},noun", "{n}|{w}"]),
    "word count\n" + each("{w} {n}"),
    "Collins words (2019). 6 words with definitions.\n\n" + each("{W}\ta thing [n]"),
    "6\n" + each("{w}/SM"),
    "6\nword\ncafé/S\tNoun: a place\napple po:noun\nzebra\ncount/#@\nnull\n",
    ",".join(WORDS),
    ", ".join(WORDS) + "\n",
    " ".join(WORDS),
    "word, café, apple,\nzebra, count, null\n",
    f"WORDS = {WORDS!r}\n",
    "word,count\n" + each("{w},{n}"),
    "Details,Values\nword,count\n" + each("{w},{n}"),
    "animal,legs\n" + each("{w},{n}"),
    "My list,,\n,,\nRank,Word,Hint\n" + each("{n},{w},x{w}"),
    "sep=;\nid;mot;sens\n" + each('{n};"{w}";"one; two\nthree"'),
    "word\tdefinition\n" + each('{w}\t"odd quote'),
    "| word | n |\n|---|---|\n" + each("| {w} | {n} |"),
    "animal,clue\n" + each("{w},it is so"),
    "Wort;Bedeutung\n" + each("{C};ein Ding"),
    json.dumps({word: {"n": 1} for word in WORDS}),
    json.dumps({word: ["a thing"] for word in WORDS}),
    json.dumps(WORDS),
    f"```json\n{json.dumps(WORDS, indent=1)}\n```\n",
    json.dumps(WORDS)[:-1] + ",] // mine",
    json.dumps({"title": "Mine", "tags": ["easy"], "words": WORDS}, indent=1),
    json.dumps({"data": {"list": WORDS}}),
    json.dumps(dict.fromkeys(WORDS, 1)),
    json.dumps(dict.fromkeys(WORDS, "a thing")),
    json.dumps({"4": WORDS[:2], "5": WORDS[2:]}),
    json.dumps([{"id": 1, "hint": "x" + word, "word": word} for word in WORDS]),
    json.dumps([[word, 3] for word in WORDS]),
    each('{{"text": "{w}", "n": {n}}}'),
]


@pytest.mark.parametrize("content", FORMS, ids=lambda content: ascii(content[:30]))
def test_every_form_gives_the_same_words(read, content):
    assert read(content) == sorted(WORDS)


def test_a_lone_header_is_a_word_only_outside_csv(read):
    assert read("word\ncat\ndog", "mine.csv") == ["cat", "dog"]
    with pytest.raises(InputError, match="is empty"):
        read("rank,word,count\n", "mine.csv")
    assert read("cat\ndog", "mine.csv") == ["cat", "dog"]
    assert read("word\ncat\ndog") == ["cat", "dog", "word"]
    assert read("word\ncat\ndog", column="word") == ["cat", "dog"]


def test_a_first_word_that_may_be_a_heading_is_kept_and_pointed_out(write):
    for content in ["pet,what it does\ncat,it purrs\ndog,it barks", "pet\n\ncat\ndog"]:
        game = Hangman(words=write(content))
        assert game.targets.spellings().to_list() == ["cat", "dog", "pet"]
        assert "'pet'" in game.notes()[1]
        assert len(Hangman(words=write(content), column="pet").targets) == 2


def test_order_and_repeats_change_nothing(read):
    entries = ["Paris", "Paris", "Paris", "Rome", "cat", "words", "o'er", "ice cream", "dog"]
    for seed in range(40):
        random.Random(seed).shuffle(entries)
        assert read("\n".join(entries)) == ["cat", "dog", "words"]


@pytest.mark.parametrize(
    ("content", "option", "settled", "expected"),
    [
        ("english,french\ncat,chat\ndog,chien", "column='french'", {"column": 2}, "chat chien"),
        ("cat,chat\ndog,chien", "column=2", {"column": "all"}, "cat chat chien dog"),
        ("ant bee\ncat dog", "column=1", {"column": 1}, "ant cat"),
        ('{"pets": ["cat"], "pests": ["rat"]}', "column='pets'", {"column": "pests"}, "rat"),
        (
            "дом слово".replace(" ", "\n").encode("cp1251"),
            "encoding=",
            {"encoding": "cp1251"},
            "дом слово",
        ),
        ("mały\nkot".encode("cp1250"), "encoding=", {"encoding": "cp1250"}, "kot mały"),
    ],
)
def test_an_ambiguous_form_names_its_option(read, content, option, settled, expected):
    with pytest.raises(InputError, match=f"mine.txt .*{option}"):
        read(content)
    assert read(content, **settled) == expected.split()


def test_names_and_accents_are_options(read):
    german = "Bär\ngehen\ngroß\nüber"
    assert read(german) == ["gehen", "groß", "über"]
    assert read("I 9\nyou 8\nwe 7", proper_names=True) == ["i", "we", "you"]
    assert read(german, proper_names=True, accents="strip") == ["bar", "gehen", "gross", "uber"]
    assert read("żółć\nzolc\nकिताब", accents="strip") == ["zolc", "किताब"]


def test_the_notes_say_how_the_file_was_understood(write):
    path = write("n;word\n1;café\n2;o'er\n".encode("latin-1"))
    assert Hangman(words=path).notes()[1:] == (
        "Read mine.txt as Latin-1 text, separated by semicolons, the words in column 2 ('word').",
        'Left out of mine.txt: 1 with more than letters (such as "o\'er").',
    )


def test_a_few_stray_letters_cost_only_their_words(read):
    letters = [chr(0x4E00 + k) for k in range(64)]
    common = sorted(map("".join, itertools.product(letters, repeat=2)))
    assert read("\n".join([*common, "ω"])) == common


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"PK\x03\x04\x14\0", {}, "mine.txt is a zip archive"),
        (b"\x89PNG\r\n", {}, "mine.txt is an image"),
        (bytes(range(256)), {}, "mine.txt is a binary file"),
        (b"cat,1\nd\0g,2\n", {}, "has control characters"),
        (bytes(64), {}, "mine.txt is a binary file"),
        (packed(PLAIN.encode())[:-9], {}, "mine.txt is a damaged gzip"),
        ("cat\n" * 2**19, {}, "mine.txt is more than the limit of 1 MB"),
        (packed(b"cat\n" * 2**19), {}, "mine.txt unpacks to more than"),
        ('["cat",\n"dog" "x"]', {}, "mend line 2"),
        ("[" * 100_000, {}, "nested too deeply"),
        ("[]", {}, "is empty"),
        ("<!DOCTYPE html>\nhello", {}, "a web page"),
        ("1,2\n3,4", {}, "no usable word"),
        ("word,n\ncat,1", {"column": "mot"}, "no column 'mot': choose from 'word', 'n'"),
        ("cat", {"column": 0}, "column must be"),
        ("cat", {"encoding": "klingon"}, "Unknown encoding"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_no_word_list_is_named(read, monkeypatch, content, options, cause):
    monkeypatch.setattr(text_file, "LARGEST_FILE", 2**20)
    with pytest.raises(InputError, match=re.escape(cause)):
        read(content, **options)


def test_a_large_list_is_parsed_once_for_each_content_and_options(write, monkeypatch, tmp_path):
    monkeypatch.setattr("playout.kernels.jit.cache.cache_folder", lambda: tmp_path)
    path = write("Paris 1\n" + "café 12\ntea 3\n" * 80_000)
    first = word_list.read_word_list(path)
    assert Hangman(words=path, accents="strip").targets.spellings().to_list() == ["cafe", "tea"]
    monkeypatch.delattr(word_list, "_parse")
    again = word_list.read_word_list(shutil.copy(path, tmp_path / "copy.txt"))
    assert again.spellings().to_list() == ["café", "tea"]
    assert (again.left_out, again.form) == (first.left_out, first.form)
    assert [left_out.entries for left_out in again.left_out] == [1, 159_998]


def test_a_corpus_is_decoded_and_folded_like_the_list(write):
    corpus = write(packed("Été, é!".encode("utf-16")), "book.gz")
    assert text_file.read_text(corpus, "corpus") == "Été, é!"
    only_accents = Frequency(corpus=write("é", "book.txt"))
    with pytest.raises(InputError, match="none of the words' letters"):
        only_accents.policy(Hangman(words=write("tea")))
    assert only_accents.policy(Hangman(words=write("tea"), accents="strip"))
