"""Reading GCG, and Scrabble's advice by equity."""

import json
import re
from functools import cache
from io import BufferedReader, BytesIO

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from playout.bench import solve, solving
from playout.bench.cli.solve import command
from playout.bench.planning.catalog import make_built_in, make_game
from playout.bench.screens._gcg import gcg
from playout.kernels.errors import InputError
from playout.kernels.game import Deals
from playout.kernels.games.scrabble.gcg import read_gcg
from playout.kernels.games.scrabble.notation import board_rows, rack_text, written
from playout.kernels.single_game import SingleGame
from playout.kernels.spec import parse_spec
from playout.strategies.player import new_turn

GAME = """\
#description A friendly,
over two lines
#player1 Zoé Zoé Martin
#player2 Bob Bob
>Zoé: ACTQUVV 8H CAT +10 10
#note Too short,
> said Bob
>Bob: SZZ?EIO 8h (CAT)Z +15 15
>Bob: SZZ?EIO --  -15 0
>Zoé: QUVVWWI -3 +0 10
>Bob: SZ?EIOA K5 SIZe +29 29 CATe
>Bob: AO (challenge) +5 34
>Zoé: - +0 10
>Bob: AOEEIIU -IIU +0 34
>Bob:  (time) -10 24
#rack1 QUVVWWI
#rack2 AEEORST
"""


@cache
def scrabble():
    return make_game(parse_spec("scrabble"))


@cache
def played(seed):
    """A game between two of `equity`: its GCG, each turn's facts, and the final points."""
    game, turns = scrabble(), []
    single = SingleGame(game, Deals(seed, 0, 1))
    policy = make_built_in(game, parse_spec("equity")).policy(game)
    while not single.game_finished:
        view, turn = single.batch.view(), new_turn(single)
        board, rack = board_rows(view.boards), rack_text(view.rack[0])
        code, bag = turn.ask(policy, single), int(view.in_bag[0])
        turns.append((board, rack, bag, str(written(board, rack, code)), turn.memory["value"][0]))
        single.make(code)
    return gcg(single, ["Ann", "Bob"]), turns, tuple(single.batch.table.points[:, 0])


def test_every_kind_of_line_is_read():
    record = read_gcg(GAME)
    moves = ["8H CAT", "8H CATZ", "exchange 3", "K5 SIZe", "pass", "exchange IIU", ""]
    assert [turn.played for turn in record.turns] == moves
    assert [turn.our_score for turn in record.turns[:4]] == [10, 15, 0, 29]
    last = record.turns[-1]
    assert (last.seat, last.rack, last.totals) == (0, "QUVVWWI", (10, 24))
    assert last.board[7] == ".......CATe...." and "".join(r[10] for r in last.board[4:8]) == "SIZe"


def test_players_with_one_name_take_turns():
    record = read_gcg(re.sub("Zoé|Bob", "NoName", GAME))
    assert record.turns == read_gcg(GAME).turns


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_a_file_and_standard_input_give_the_same(tmp_path, encoding):
    (path := tmp_path / "game #1.gcg").write_bytes(GAME.replace("\n", "\r\n").encode(encoding))
    expected = vars(solve("scrabble", GAME))
    assert vars(solve("scrabble", path)) == expected and expected["rack"] == "QUVVWWI"
    for arguments, given_input in (
        ([str(path)], None),
        ([], BufferedReader(BytesIO(path.read_bytes()))),
    ):
        done = CliRunner().invoke(command, ["scrabble", *arguments, "--format=json"], given_input)
        assert json.loads(done.stdout) == [expected]


def test_equity_exchanges_a_bad_rack_and_score_does_not():
    assert solve("scrabble", GAME, by="equity", rack="QUUVVWW").best_plays[0]["kind"] == "exchange"
    assert all(play["word"] for play in solve("scrabble", GAME).best_plays)


def test_a_turn_and_a_rack_can_be_chosen():
    answer = solve("scrabble", GAME, turn=2, rack="s")
    assert (answer.player, answer.points, answer.opponent_points) == ("Bob", 0, 10)
    assert answer.played == {"move": "8H CATZ", "score": 15} and answer.rack == "S"
    assert "not full" in answer.notes[0]


def test_a_score_that_differs_is_noted():
    assert "8H CAT as 12" in solve("scrabble", GAME.replace("+10 10", "+12 12")).notes[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_written_game_is_read_back_and_the_advice_is_what_equity_played(seed):
    text, turns, points = played(seed)
    record = read_gcg(text)
    assert record.is_over and record.turns[-1].totals == points
    assert all(turn.score == turn.our_score for turn in record.turns)
    for number, (board, rack, bag, move, value) in enumerate(turns, 1):
        options = solving.Options(by="equity", turn=number)
        ((answer, _),) = solving.solve(scrabble(), [text], options)
        assert (tuple(answer["board"]), answer["rack"], answer["in_bag"]) == (board, rack, bag)
        assert answer["best_moves"][0] == answer["played"]["move"] == move and not answer["notes"]
        assert move == "pass" or answer["best_plays"][0]["equity"] == value / 100


@pytest.mark.parametrize(
    ("old", "new", "options", "fault"),
    [
        ("8H CAT", "8N CAT", {}, "line 5: .*off the board"),
        ("8H CAT", "8H C.T", {}, "I8, which is free"),
        ("(CAT)Z", "COTZ", {}, "needs O on I8"),
        ("8H CAT", "8H cat", {}, "too many blanks"),
        ("8H CAT", "8H ĆAT", {}, "A to Z"),
        (">Zoé: - ", ">Zoé: -- ", {}, "takes back"),
        (">Zoé: - ", ">Eve: - ", {}, "'Eve' is not a player"),
        ("#rack2", "#player1", {}, "one game a file"),
        ("#rack2 AEEORST", "#tile-distribution French", {}, "tiles=french"),
        ("#rack2 AEEORST", "#game-type wordsmog", {}, "standard Scrabble"),
        ("#rack2 AEEORST", ">Bob: (QUVVWWI) +56 80", {}, "over: give --turn from 1 to 6"),
        ("#rack2", "#\n" * 10_000, {}, "limit"),
        ("#rack", "#note ", {}, "no rack on turn 7"),
        ("", "", {"turn": 8}, "from 1 to 7"),
        ("", "", {"by": "luck"}, "use score, equity"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named(old, new, options, fault):
    with pytest.raises(InputError, match=fault):
        solve("scrabble", GAME.replace(old, new), **options)


@given(st.integers(0, 3), st.sampled_from([" ", "  ", "\t"]), st.booleans(), st.booleans())
def test_a_game_is_the_same_however_it_is_written(seed, gap, has_notes, is_spelt_out):
    text = played(seed)[0]
    record, lines = read_gcg(text), text.split("\n")
    for at, turn in enumerate(record.turns[:-1], 3):
        if len(fields := lines[at].split()) == 6:
            marks = zip(fields[3], turn.played.split()[1], strict=True)
            through = "{}" if is_spelt_out else "({})"
            word = "".join(through.format(tile) if mark == "." else mark for mark, tile in marks)
            lines[at] = gap.join([*fields[:2], fields[2].lower(), word, *fields[4:]])
        lines[at] += "\n#note well\nplayed: 8H" * has_notes
    assert read_gcg("\r\n".join(lines)) == record


@given(st.integers(0, len(GAME)), st.integers(0, 6), st.text("0189AHOaz.()-+?>#: \né", max_size=4))
def test_a_damaged_file_gives_a_whole_board_or_one_line(at, cut, added):
    try:
        record = read_gcg(GAME[:at] + added + GAME[at + cut :])
    except InputError as fault:
        assert re.fullmatch(r"line \d+: .*", str(fault))
    else:
        assert all(re.fullmatch("[.A-Za-z]{225}", "".join(turn.board)) for turn in record.turns)
