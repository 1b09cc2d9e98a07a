import base64
import hashlib
import json
import os
import random
import re
import select
import shutil
import subprocess
import sys
import zlib
from collections import Counter

import pytest
from commands import PLAYOUT, playout, refusal, start
from filelock import FileLock

from playout.bench.cli.deal import command
from playout.bench.dealer.folder import TABLE_FILE, TableFolder
from playout.bench.dealer.table import RefusedError, Table, key_for, parse_move
from playout.bench.dealer.table_file import read_table
from playout.kernels.errors import InputError
from playout.kernels.games.scrabble.tiles import SYMBOLS, TILE_SETS


@pytest.fixture
def deal(tmp_path, capsys, monkeypatch):
    """The command on the folder `tmp_path/t`, in this process. Each call is a restart."""
    monkeypatch.setattr(os, "fsync", lambda _: None)

    def run(*arguments):
        command.main([str(tmp_path / "t"), *map(str, arguments)], standalone_mode=False)
        return "".join(capsys.readouterr())

    return run


def line(folder, name, label="Tray"):
    text = (folder / "trays" / name / "tray.txt").read_text(encoding="utf-8")
    return re.search(f"^{label}:(.*)$", text, re.MULTILINE)[1].split()


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in found}


def bag(folder):
    table = read_table(folder / TABLE_FILE)
    return [SYMBOLS[tile] for tile in table.bag[: table.left]]


@pytest.mark.parametrize("seed", range(8))
def test_whole_games_keep_every_tile_and_every_secret(deal, tmp_path, seed):
    chance, folder = random.Random(seed), tmp_path / "t"
    names = ["Ann", "Zoë Li", *(f"P{i}" for i in range(12))][: [1, 2, 3, 4, 2, 3, 13, 14][seed]]
    tiles = "french" if seed % 2 else "english"
    whole = Counter(SYMBOLS[tile] for tile in TILE_SETS[tiles].tiles)
    said, board = deal("--players", ",".join(names), "--tiles", tiles, "--seed", seed), []
    while all(trays := [line(folder, name) for name in names]):
        assert not re.search(r"\b[A-Z]+\b|\?", said.replace(str(folder), ""))
        name, tray = chance.choice(list(zip(names, trays, strict=True)))
        before, left, roll = files(folder), len(bag(folder)), chance.random()
        slots = chance.sample(range(len(tray)), chance.randint(1, len(tray)))
        letters = [tray[slot] for slot in slots]
        play, trade = ("--play", "".join(letters)), ("--trade", ",".join(str(s + 1) for s in slots))
        if roll < 0.2:
            lacking = chance.choice(sorted(set(SYMBOLS) - set(tray)))
            wrong = [("--play", "".join(letters[:6]) + lacking), ("--trade", "".join(letters))]
            with pytest.raises(RefusedError) as refused:
                deal("--player", name, *chance.choice(wrong + [trade] * (left < 7)))
            said = str(refused.value).removeprefix("A ").replace("with ? for a blank", "")
            assert files(folder) == before
        elif roll < 0.3:
            shutil.rmtree(folder / "trays" / name)
            said = deal()
            assert files(folder) == before
        else:
            move = trade if roll < 0.5 and left >= 7 else play
            said = deal("--player", name, *move)
            if chance.random() < 0.3:
                after = files(folder)
                undone = deal("--undo")
                assert files(folder) == before
                assert deal("--player", name, *move) == said
                assert files(folder) == after
                said += undone
            board += letters if move is play else []
            given = line(folder, name, "Played" if move is play else "Traded")
            drawn = line(folder, name, "Drawn")
            assert Counter(given) == Counter(letters)
            assert len(drawn) == min(left, len(letters))
            assert Counter(line(folder, name) + given) == Counter(tray + drawn)
        held, in_bag = [tile for name in names for tile in line(folder, name)], bag(folder)
        assert Counter(held + board + in_bag) == whole
        assert all(line(folder, name, "Remaining") == [str(len(in_bag))] for name in names)
    assert not bag(folder)
    for name, tray in zip(names, trays, strict=True):
        points = sum(TILE_SETS[tiles].points[SYMBOLS.index(letter)] for letter in tray)
        end = f"{name} has {' '.join(tray)} left: {points} point" if tray else f"{name} went out"
        assert end in said
    with pytest.raises(RefusedError, match="game is over"):
        deal("--player", "Ann", "--play", "E")


def test_the_stored_format_and_the_draws_are_as_documented(deal, tmp_path):
    key, pile, folder = hashlib.sha256(b"5").digest(), [], tmp_path / "t"

    def put(letters, first):
        for n, letter in enumerate(letters, first):
            place = int(hashlib.sha256(key + n.to_bytes(8)).hexdigest(), 16) % (len(pile) + 1)
            pile.append(letter)
            pile[place], pile[-1] = pile[-1], pile[place]

    put([SYMBOLS[tile] for tile in TILE_SETS["english"].tiles], 0)
    ann, bo = ([pile.pop() for _ in range(7)] for _ in range(2))
    old, bo[0], bo[2] = [bo[0], bo[2]], pile.pop(), pile.pop()
    put(old, 100)
    deal("--players", "Ann,Bo", "--seed", 5)
    deal("--player", "Bo", "--trade", "3, 1")
    assert (line(folder, "Ann"), line(folder, "Bo"), bag(folder)) == (ann, bo, pile)
    assert line(folder, "Bo", "Position") == list("1234567")
    assert line(folder, "Ann", "Turn") == ["1"]
    heading, packed = (folder / TABLE_FILE).read_bytes().split(b"\n", 1)
    assert heading == b"playout table 1"
    assert json.loads(zlib.decompress(base64.b64decode(packed))) == {
        "players": ["Ann", "Bo"],
        "tiles": "english",
        "key": key.hex(),
        "moves": [[1, "trade", "1,3"]],
    }


def test_unseeded_tables_differ_and_undo_goes_back_to_the_deal(deal, tmp_path):
    deal("--players", "Ann,Bo")
    assert TableFolder(tmp_path / "u", ("Ann", "Bo")).start_or_carry_on().left == 86
    assert bag(tmp_path / "t") != bag(tmp_path / "u")
    history, moves = [], [("--player", name, "--trade", "1,2,7") for name in ("Ann", "Bo", "Bo")]
    for move in moves:
        history.append(files(tmp_path))
        deal(*move)
    end = files(tmp_path)
    while history:
        deal("--undo")
        assert files(tmp_path) == history.pop()
    with pytest.raises(RefusedError, match="nothing to undo"):
        deal("--undo")
    for move in moves:
        deal(*move)
    assert files(tmp_path) == end


def test_a_refused_play_does_not_tell_which_tile_was_missing():
    table, messages = Table(("Ann",), "english", key_for(1)), set()
    held = "".join(SYMBOLS[tile] for tile in table.tray(0))
    for letter in set(SYMBOLS) - set(held):
        for typed in letter, held[:6] + letter, letter * 3 + held[0]:
            with pytest.raises(RefusedError) as refused:
                table.make(parse_move(0, "play", typed))
            messages.add(str(refused.value))
    assert len(messages) == 1


@pytest.mark.parametrize("typed", ["coeur?", "C O E U R ?", "çœùr?", "CO\u0302ÉUR ?"])
def test_letters_come_in_any_form(typed):
    assert "".join(SYMBOLS[tile] for tile in parse_move(0, "play", typed).items) == "COEUR?"


@pytest.mark.parametrize(
    "players",
    [
        *("../x", "..", ".", "a/b", "a\\b", "C:", "a\x1b[2J", "a\udcff", "x" * 300, "", "Ann,,Bo"),
        *(
            "NUL",
            "con.txt",
            "COM¹",
            "Bo.",
            "ALEXAN~1",
            "Ann,ANN",
            "Zoë,Zoe\u0308",
            "Straße,STRASSE",
        ),
        *("Ann,A\u200dnn", ",".join("abcdefghijklmno")),
    ],
    ids=lambda players: ascii(players[:20]),
)
def test_unfit_players_are_refused_and_nothing_is_made(deal, tmp_path, players):
    with pytest.raises(InputError):
        deal("--players", players)
    assert not list(tmp_path.iterdir())


def test_names_are_found_in_any_case_and_without_accents(deal):
    deal("--players", "Zoë Li, René, Rene")
    for typed, name in ("ZOE  li", "Zoë Li"), ("rene\u0301", "René"), ("rene", "Rene"):
        assert f"{name} traded" in deal("--player", typed, "--trade", 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--players Bo,Ann", "the players Ann, Bo"),
        ("--tiles french", "english tiles"),
        ("--seed 2 --player Ann --trade 1", "another seed"),
        ("--player Cy --trade 1", "choose from Ann, Bo"),
        ("--player Ann --trade 1,1", "twice"),
        ("--player Ann --trade 0", "from 1 to 7"),
        ("--player Ann --trade 8", "from 1 to 7"),
        ("--player Ann --trade Q Z", "put quotes"),
        ("--player Ann --trade 1 --trade 2", "one move"),
        ("--player Ann --play 1", "letters from A to Z"),
        ("--player Ann --play ,", "from 1 to 7 tiles"),
        ("--player Ann --undo", "leave out --player"),
        ("--player Ann", "needs a move"),
        ("--trade 1", "no player"),
    ],
)
def test_a_refused_command_changes_nothing(deal, tmp_path, arguments, cause):
    deal("--players", "Ann,Bo", "--seed", 1)
    before = files(tmp_path)
    with pytest.raises(InputError, match=cause):
        deal(*arguments.split())
    deal("--players", "ann, bo", "--seed", 1, "--tiles", "english")
    assert files(tmp_path) == before


def test_a_damaged_table_or_a_used_folder_is_left_alone(deal, tmp_path):
    deal("--players", "Ann,Bo", "--seed", 1)
    path = tmp_path / "t" / TABLE_FILE
    good = path.read_bytes()
    for bad in b"", good[:-20], good[:60] + good[60:90].swapcase() + good[90:]:
        path.write_bytes(bad)
        with pytest.raises(InputError, match="is damaged"):
            deal("--players", "Ann,Bo")
        assert path.read_bytes() == bad
    path.write_bytes(good.replace(b"table 1", b"table 2"))
    with pytest.raises(InputError, match="format 2"):
        deal()
    path.unlink()
    with pytest.raises(InputError, match="has trays but no"):
        deal("--players", "Ann,Bo")
    assert "other files" in refusal("deal", tmp_path, "--players", "Ann,Bo")
    assert [item.name for item in tmp_path.iterdir()] == ["t"]


def test_a_tray_that_cannot_be_written_does_not_stop_the_game(deal, tmp_path):
    deal("--players", "Ann,Bo")
    tray = tmp_path / "t/trays/Ann/tray.txt"
    tray.unlink()
    tray.mkdir()
    assert "out of date" in deal("--player", "Ann", "--trade", 1)
    tray.rmdir()
    deal()
    assert line(tmp_path / "t", "Ann", "Turn") == ["1"]


# Forks the command once for each of its calls that opens, writes or renames, and kills it there.
KILLER = """
import itertools, os, shutil, signal, sys
import playout.bench.dealer.prompts
from playout.bench.cli.deal import command
source, *arguments = sys.argv[1:]
for step in itertools.count():
    shutil.copytree(source, folder := f"{source}-{step}")
    if not os.fork():
        calls = itertools.count()
        def watch(frame, event, function):
            writes = "open", "write", "flush", "fsync", "replace", "unlink", "mkdir"
            if event == "c_return" and function.__name__ in writes and next(calls) == step:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.setprofile(watch)
        command.main([folder, *arguments], standalone_mode=False)
        os._exit(0)
    if os.wait()[1] != signal.SIGKILL:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("move", ["--players Ann,Bo --seed 3", "--player Bo --trade 1,2", "--undo"])
def test_a_kill_at_any_write_leaves_the_old_table_or_the_new(deal, tmp_path, move):
    folder = tmp_path / "t"
    folder.mkdir()
    if "--players" not in move:
        deal("--players", "Ann,Bo", "--seed", 3)
        deal("--player", "Ann", "--trade", 5)
    before = files(folder)
    killer = [sys.executable, "-c", KILLER, folder, *move.split()]
    subprocess.run(killer, check=True, capture_output=True)
    deal(*move.split())
    after, outcomes = files(folder), Counter()
    for killed in tmp_path.glob("t-*"):
        for path, content in files(killed).items():
            assert path.name == ".partial" or content in (before.get(path), after[path])
        TableFolder(killed, ("Ann", "Bo"), seed=3).start_or_carry_on()
        mended = files(killed)
        mended.pop(type(killed)(".partial"), None)
        assert mended in (before, after)
        outcomes[mended == after] += 1
    assert outcomes[True] > 10
    assert outcomes[False] > 3 or not before


def test_commands_at_once_all_count(tmp_path):
    for arguments in ("--players", "Ann,Bo"), ("--player", "Ann", "--trade", "1,2"):
        running = [start("deal", tmp_path, *arguments) for _ in range(4)]
        said = [process.communicate()[0] for process in running]
        assert [process.returncode for process in running] == [0] * 4
    assert sorted(text[:6] for text in said) == [f"Turn {n}" for n in (1, 2, 3, 4)]
    assert line(tmp_path, "Bo", "Turn") == ["4"]


def test_a_held_lock_keeps_a_move_out(deal, tmp_path, monkeypatch):
    deal("--players", "Ann,Bo")
    monkeypatch.setattr("playout.bench.dealer.folder._PATIENCE", 0.01)
    with FileLock(tmp_path / "t/.lock"), pytest.raises(InputError, match="Another command"):
        deal("--player", "Ann", "--trade", 1)
    assert "No moves yet" in deal()


def test_the_command_loads_nothing_heavy(tmp_path):
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    loaded = playout("deal", tmp_path, "--players", "Ann,Bo", env=environment).stderr
    assert "dealer.table" in loaded
    assert not re.search("numba|polars|numpy", loaded)


class Terminal:
    def __init__(self, *arguments):
        self.keyboard, screen = pytest.importorskip("pty").openpty()
        ends = {"stdin": screen, "stdout": screen, "stderr": screen}
        self.process = subprocess.Popen([*PLAYOUT, "deal", *map(str, arguments)], **ends)
        os.close(screen)

    def answer(self, typed, until="> "):
        """Types a line, and gives what is shown up to the next question."""
        os.write(self.keyboard, b"" if typed is None else f"{typed}\n".encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self.keyboard], [], [], 100)[0], shown
            shown += os.read(self.keyboard, 4096)
        return shown.decode()

    def close(self):
        code = self.process.wait(100)
        os.close(self.keyboard)
        return code


def test_prompts_run_a_whole_game_and_ask_again(tmp_path):
    terminal = Terminal(tmp_path, "--seed", 4)
    for typed, shown in [
        (None, "Players"),
        ("Ann,ann", "could share one folder"),
        ("Ann, Zoë", "Who? [Ann]"),
        ("undo", "nothing to undo"),
        ("Cy", "Unknown player"),
        ("", "Ann: play or trade?"),
        ("swap", "neither"),
        ("t", "Which positions"),
        ("9", "from 1 to 7"),
        ("1 3", "Ann traded 2 tiles"),
        ("undo", "Undid turn 1"),
        ("zoe", "Zoë: play or trade?"),
        ("play", "Which letters"),
        ("zz", "does not hold"),
        ("", "play or trade?"),
        ("", "Who? [Ann]"),
    ]:
        assert shown in terminal.answer(typed)
    assert playout("deal", tmp_path, "--player", "Ann", "--trade", 1).returncode == 0
    terminal.answer("quit", until="saved")
    assert terminal.close() == 0

    terminal = Terminal(tmp_path)
    assert "Who? [Zoë]" in terminal.answer(None)
    while tray := line(tmp_path, "Ann"):
        terminal.answer("Ann")
        if len(bag(tmp_path)) < 7:
            assert "A trade needs 7" in terminal.answer("trade")
        terminal.answer("p")
        shown = terminal.answer(" ".join(tray).lower(), "> " if bag(tmp_path) else "points.")
    assert f"Zoë has {' '.join(line(tmp_path, 'Zoë'))} left" in shown
    assert terminal.close() == 0
