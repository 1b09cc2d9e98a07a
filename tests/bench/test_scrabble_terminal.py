"""Scrabble for people: typed moves, the screen, GCG, `solve` and plain Python bots."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from commands import playout, playout_json, refusal, rows

from playout.bench.planning.catalog import make_game
from playout.bench.screens import screen_for
from playout.bench.screens._scrabble_typing import readings
from playout.bench.solving import Options, solve
from playout.kernels.errors import InputError
from playout.kernels.game import Deals
from playout.kernels.games.scrabble.moves import Move
from playout.kernels.games.scrabble.notation import LegalMoves, board_rows, rack_text
from playout.kernels.games.scrabble.tiles import SYMBOLS
from playout.kernels.single_game import SingleGame
from playout.kernels.spec import parse_spec

ROOT = Path(__file__).resolve().parents[2]
EMPTY = ["." * 15] * 15
CAT = [*EMPTY[:7], ".......CAT.....", *EMPTY[8:]]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("list") / "words.txt"
    path.write_text("cat\ncats\nat\nas\nta\nsat\ntat\nscat\n")
    return make_game(parse_spec(f'scrabble(words="{path}")'))


@pytest.fixture(scope="module")
def game():
    return make_game(parse_spec("scrabble"))


def slots(rack):
    return np.array([SYMBOLS.index(tile) for tile in rack] + [-1] * (7 - len(rack)), np.int8)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("8H CATS", ["8K S"]),
        ("8h cats", ["8K S"]),
        ("8H CATs", ["8K s"]),
        ("8H (CAT)S", ["8K S"]),
        ("8G S...", ["8G S"]),
        ("i7 tat", ["I7 tT", "I7 Tt"]),
        ("K8 SÀT", ["K8 SAT"]),
        ("Exchange q, ?", ["-Q?"]),
        ("PASS", ["-"]),
    ],
)
def test_moves_are_read_as_players_write_them(small, typed, meant):
    assert [move.text for move in readings(small, CAT, "?AQST", 7, typed)] == meant


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("8H CATA", "CATA is not a word"),
        ("9H AT", "crossing word at H9, CA,"),
        ("H8 CUT", "You lack U"),
        ("I7 TAT", "You lack another T"),
        ("8H CATs", "You lack blank"),
        ("1A SAT", "not joined"),
        ("8H SAT", "H8 holds C, not S"),
        ("8H CAT", "already on the board"),
        ("8K SAT", "CATSAT, from 8H"),
        ("8N SAT", "runs off"),
        ("0A AT", "off the board"),
        ("P1 AT", "off the board"),
        ("8H CAT.", "K8 has no tile"),
        ("8K S", "two letters"),
        ("exchange Z", "You lack Z"),
        ("exchange", "Name the tiles"),
        ("cats", "not a move"),
    ],
)
def test_a_refusal_says_why(small, typed, why):
    with pytest.raises(InputError, match=why):
        readings(small, CAT, "AQST", 7, typed)


def test_the_centre_and_the_bag_are_named_in_refusals(small):
    with pytest.raises(InputError, match="centre"):
        readings(small, EMPTY, "AT", 7, "1A AT")
    with pytest.raises(InputError, match="it has 6"):
        readings(small, EMPTY, "AT", 6, "exchange A")


def test_each_listed_move_can_be_typed_back(game):
    single, screen = SingleGame(game, Deals(3, 0, 1)), screen_for(game)
    while not single.game_finished:
        view = single.batch.view()
        board, rack = board_rows(view.boards), rack_text(view.rack[0])
        plays = game.legal_plays(view.boards, view.rack[0])
        moves = LegalMoves(board, rack, plays, view.in_bag[0] >= 7)
        for move in moves[:: len(moves) // 6 + 1]:
            assert sorted(move.tiles + move.leave) == sorted(rack)
            assert screen.say(single, screen.read(single, str(move))).startswith(
                "exchange" if move.kind == "exchange" else str(move)
            )
        assert single.make(screen.read(single, str(moves[0])))
        assert single.batch.table.last_score[0] == moves[0].score


def test_moves_end_with_each_different_exchange_and_the_pass(small):
    plays = small.legal_plays(small.boards_from(CAT), slots("QQS"))
    moves = LegalMoves(CAT, "QQS", plays, True)
    exchanges = [f"exchange {tiles}" for tiles in ("Q", "S", "QQ", "QS", "QQS")]
    assert list(map(str, moves)) == ["8G SCAT", "8H CATS", "I8 AS", *exchanges, "pass"]
    assert [(move.score, move.leave) for move in moves[1:4]] == [(6, "QQ"), (3, "QQ"), (0, "QS")]
    assert moves[-1].kind == "pass"
    assert len(LegalMoves(CAT, "QQS", plays, False)) == 4


def test_the_other_rack_and_its_exchanges_stay_hidden(game):
    single, screen = SingleGame(game, Deals(1, 0, 1)), screen_for(game)
    before = screen.draw(single, 1)
    single.batch.table.racks[0, 0] = slots("QZXJKVV")
    assert screen.draw(single, 1) == before
    assert screen.say(single, Move.from_text("-QZ").code) == "exchange 2 tiles"


def test_gcg_of_six_scoreless_turns_keeps_names_safe(game):
    single, screen = SingleGame(game, Deals(1, 0, 1)), screen_for(game)
    first = rack_text(single.batch.view().rack[0])
    assert screen.export("gcg", single, ["a", "b"]).endswith(f"#rack1 {first}")
    for typed in [f"exchange {first[:2]}", *["pass"] * 5]:
        assert single.make(screen.read(single, typed))
    lines = screen.export("gcg", single, ["a b:\n>\x1b", "a b"]).splitlines()
    assert len(lines) == 11 and all(line.isprintable() for line in lines)
    assert lines[2:4] == ["#player2 a_b_2 a b", f">a_b_1: {first} -{first[:2]} +0 0"]
    assert re.fullmatch(r">a_b_2: \S{7} - \+0 0", lines[4])
    for line in lines[-2:]:
        rack, lost = re.fullmatch(r">a_b_[12]: (\S+) \(\1\) -(\d+) -\2", line).groups()
        assert int(lost) == sum(game.points[SYMBOLS.index(tile)] for tile in rack)


def test_gcg_names_tiles_that_are_not_english():
    game = make_game(parse_spec("scrabble(tiles=french)"))
    exported = screen_for(game).export("gcg", SingleGame(game, Deals(1, 0, 1)), ["a", "b"])
    assert exported.splitlines()[:2] == ["#character-encoding UTF-8", "#tile-distribution french"]


def test_the_example_bot_plays_and_its_gcg_rebuilds_the_game(tmp_path):
    bot, out = ROOT / "examples/bots/scrabble_choose.py", tmp_path / "run"
    done = playout("run", "scrabble", bot, "highest_score", "--games", 2, "--jobs", 1, "--out", out)
    assert done.returncode == 0, done.stderr
    stored = rows(out)
    assert stored["forfeit"].to_list() == [0, 0]
    lines = playout("replay", out, "--index", 0, "--format", "gcg").stdout.splitlines()
    board, totals = {}, {line.split()[1]: 0 for line in lines[1:3]}
    for line in lines[3:]:
        name, *fields, score, total = line[1:].split()
        totals[name[:-1]] += int(score)
        assert totals[name[:-1]] == int(total)
        if len(fields) == 3:
            rack, place, word = fields
            row, column = int(re.sub(r"\D", "", place)), ord(re.sub(r"\d", "", place))
            for step, mark in enumerate(word):
                square = (row, column + step) if place[0].isdigit() else (row + step, column)
                assert (square in board) == (mark == ".")
                assert mark == "." or ("?" if mark.islower() else mark) in rack
                board[square] = mark
    assert list(totals.values()) == [stored["points"][0], stored["opponent_points"][0]]
    assert "matches the stored row" in playout("replay", out, "--index", 1).stdout


def test_the_documented_bot_plays_and_one_that_returns_text_forfeits(tmp_path):
    page = (ROOT / "docs/bot-shapes.md").read_text()
    (good := tmp_path / "good.py").write_text(re.search(r"def choose\(moves.*\n.*", page)[0])
    (bad := tmp_path / "bad.py").write_text(
        "def choose(moves, state):\n    return moves[0] if state.in_bag == 86 else 'pass'"
    )
    playout("run", "scrabble", bad, good, "--games", 2, "--jobs", 1, "--out", tmp_path / "run")
    assert rows(tmp_path / "run").select("forfeit", "outcome", "turns").rows() == [
        (1, -1, 2),
        (1, -1, 1),
    ]


def test_a_person_plays_with_hints():
    arguments = "play", "scrabble", "highest_score", "--seed", 1
    shown = playout(*arguments, input="hint\n1A ZZZ\n" + "pass\n" * 60).stdout
    assert re.search(r"Hint from equity: 8[A-H] \w+, for \d+ points", shown)
    assert "You lack" in shown and "You lose" in shown


def test_solve_gives_the_known_values(shared):
    folder = shared / "data/scrabble"
    text = (folder / "positions.jsonl").read_text()
    found = playout_json("solve", f'scrabble(words="{folder / "enable1.txt"}")', input=text)
    assert len(found) == 150
    for answer, known in zip(found, map(json.loads, text.splitlines()), strict=True):
        assert {key: answer[key] for key in known} == known


def test_solve_lists_plays_or_says_there_is_none(small):
    positions = [json.dumps({"board": CAT, "rack": rack, "id": 1}) for rack in ("s", "Q")]
    some, none = solve(small, positions, Options())
    last = {"place": "I8", "word": "AS", "score": 3, "tiles": "S", "leave": ""}
    assert some.record["best_plays"][-1] == last
    assert (some.record["n_top"], some.record["score_sum"]) == (2, 15)
    assert none.record["n_placements"] == 0 and "no play" in none.text


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        ([], 'no "board"'),
        ({"board": CAT}, 'no "rack"'),
        ({"board": "x", "rack": "A"}, "list of strings"),
        ({"board": CAT[1:], "rack": "A"}, "has 14"),
        ({"board": [*CAT[1:], "."], "rack": "A"}, "row 15 needs"),
        ({"board": [*CAT[1:], "é" * 15], "rack": "A"}, "row 15 holds 'é'"),
        ({"board": CAT, "rack": "A" * 8}, "1 to 7"),
        ({"board": CAT, "rack": "A1"}, "holds '1'"),
        ({"board": CAT, "rack": "???"}, "3 blanks"),
    ],
)
def test_a_malformed_position_is_named(small, position, fault):
    texts = map(json.dumps, [{"board": CAT, "rack": "S"}, position])
    with pytest.raises(InputError, match=f"line 2.*{fault}"):
        list(solve(small, texts, Options()))


def test_solve_refuses_in_one_line():
    assert "not JSON" in refusal("solve", "scrabble", input="{\n")
