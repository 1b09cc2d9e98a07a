"""The lines of UGI, CodinGame, TheAIGames and riddles.io, against a scripted engine."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playout.kernels import InputError
from playout.kernels.games.boards.plain import PlainBoard
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.hangman.game import Hangman
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.strategies.clock import TimeControl, new_clocks
from playout.strategies.engines.program import EngineFault, Program
from playout.strategies.engines.protocols import _four_in_a_row
from playout.strategies.engines.protocols._four_in_a_row import read_disc
from playout.strategies.engines.protocols.codingame import CodinGame, read_cell, read_column
from playout.strategies.engines.protocols.riddles import Riddles
from playout.strategies.engines.protocols.theaigames import TheAiGames
from playout.strategies.engines.protocols.ugi import Ugi, move_names, read_move

STANDARD, SMALL, TIC_TAC_TOE = ConnectFour(), ConnectFour(columns=4, rows=2), TicTacToe()
CODINGAME = ConnectFour(columns=9, rows=7, steal=True)
THINK, BANK = TimeControl(think=0.02), TimeControl(bank=1.0, increment=0.01)


class Scripted:
    def __init__(self, *answers):
        self.answers, self.sent = list(answers), []

    def send(self, lines):
        self.sent += lines.split("\n")

    def receive(self):
        return self.answers.pop(0)

    expect = Program.expect


def talk(protocol, game, positions, answers, clock=None):
    """The lines sent in one game, and the moves read."""
    program, boards = Scripted(*answers), [PlainBoard(game.board, moves) for moves in positions]
    move = protocol.new_game(program, game, boards[0], boards[0].seat_to_move, clock)
    return program.sent, [move(board, key) for key, board in enumerate(boards)]


def test_ugi_greets_and_sends_options_before_it_asks_for_readiness():
    program = Scripted("id name x", "ugiok", "readyok", "response false", "readyok")
    Ugi().greet(program, STANDARD, {"Hash": "16", "style": "very  bold"})
    options = ["setoption name Hash value 16", "setoption name style value very bold"]
    assert program.sent[:4] == ["ugi", *options, "isready"]
    assert not program.answers


LISTING = "option name hash type spin default 1", "option name Move Overhead type spin", "ugiok"


def test_ugi_sends_an_option_as_the_engine_spells_it():
    program = Scripted(*LISTING, "readyok", "readyok")
    Ugi().greet(program, STANDARD, {"Hash": "16", "move_overhead": "5"})
    assert program.sent[1:3] == [
        "setoption name hash value 16",
        "setoption name Move Overhead value 5",
    ]


@pytest.mark.parametrize(
    ("name", "fix"),
    [("Hsah", "write hash,"), ("dept", "write depth,"), ("zzz", "one of hash, Move_Overhead")],
)
def test_ugi_refuses_an_option_that_the_engine_does_not_list(name, fix):
    with pytest.raises(EngineFault, match=f"It has no option {name}") as refused:
        Ugi().greet(Scripted(*LISTING), STANDARD, {name: "1"})
    assert fix in refused.value.fix


def test_ugi_catches_an_engine_that_ignores_the_position_and_allows_one_with_no_queries():
    Ugi().greet(Scripted("ugiok", "readyok", "unknown command", "readyok"), STANDARD, {})
    with pytest.raises(EngineFault, match="ignores `position startpos moves 3`"):
        Ugi().greet(Scripted("ugiok", "readyok", "response true", "readyok"), STANDARD, {})


@pytest.mark.parametrize(
    ("settings", "game", "moves", "position", "answer"),
    [
        ({}, STANDARD, [], "startpos", "2"),
        ({"start": "7/7 1"}, STANDARD, [0, 6], "fen 7/7 1 moves 0 6", "2"),
        ({"moves": "from_1"}, STANDARD, [0, 6], "startpos moves 1 7", "3"),
        ({"moves": "letters"}, STANDARD, [0, 6], "startpos moves a g", "c"),
        ({"moves": "letters"}, TIC_TAC_TOE, [0, 7], "startpos moves a3 b1", "c3"),
        ({}, CODINGAME, [4, 9], "startpos moves 4 9", "2"),
    ],
)
def test_ugi_names_positions_and_moves(settings, game, moves, position, answer):
    answers = "readyok", "info depth 1 pv 5", f"bestmove {answer} ponder 1"
    sent, read = talk(Ugi(**settings), game, [moves], answers)
    assert sent == ["uginewgame", "isready", f"position {position}", "go movetime 100"]
    assert read == [2]


@pytest.mark.parametrize(
    ("settings", "time", "limit"),
    [
        ({}, THINK, "movetime 20"),
        ({}, TimeControl(think=0.0001), "movetime 1"),
        ({}, BANK, "p1time 1 p2time 1000 p1inc 10 p2inc 10"),
        ({"depth": 3}, THINK, "depth 3"),
        ({"nodes": 500}, None, "nodes 500"),
    ],
)
def test_ugi_tells_the_time(settings, time, limit):
    first, second = new_clocks(time, 2)
    if first:
        first.charge(1.02)  # overdrawn, within the grace
    sent, _ = talk(Ugi(**settings), STANDARD, [[3]], ["readyok", "bestmove 0"], second)
    assert sent[-1] == f"go {limit}"


def test_codingame_offers_the_steal():
    sent, read = talk(CodinGame(), CODINGAME, [[4], [4, 9, 0]], ["Steal thanks", "6 985 7"])
    empty, columns = ["........."] * 6, list("012345678")
    first = ["1 0", "1", *empty, "....0....", "10", *columns, "-2", "4"]
    assert sent == [*first, "3", *empty, "0...1....", "9", *columns, "0"]
    assert read == [9, 6]


def test_codingame_tells_of_a_steal():
    sent, _ = talk(CodinGame(), CODINGAME, [[], [4, 9]], ["4", "4"])
    assert sent[:2] == ["0 1", "0"]
    assert sent[19:21] == ["-1", "2"]
    assert sent[27:] == ["....1....", "9", *"012345678", "-2"]


def test_codingame_shuffles_the_free_cells():
    sent, read = talk(CodinGame(), TIC_TAC_TOE, [[], [6, 5]], ["2 0", "0 1 hello"])
    cells = [f"{row} {column}" for row in range(3) for column in range(3)]
    assert sent[:2] + sent[11:13] == ["-1 -1", "9", "1 2", "7"]
    assert sorted(sent[2:11]) == cells != sent[2:11]
    assert sorted(sent[13:]) == cells[:5] + cells[7:]
    assert read == [6, 1]


def test_theaigames_counts_moves_and_shows_a_bot_its_own():
    answers = "thinking", "place_disc 3", "place_disc 2"
    sent, read = talk(TheAiGames(), SMALL, [[0], [0, 3, 0]], answers)
    assert sent == [
        "settings timebank 10000",
        "settings time_per_move 500",
        "settings player_names player1,player2",
        "settings your_bot player2",
        "settings your_botid 2",
        "settings field_columns 4",
        "settings field_rows 2",
        "update game round 2",
        "update game field 0,0,0,0;1,0,0,0",
        "action move 10000",
        "update game field 0,0,0,0;1,0,0,2",
        "update game round 4",
        "update game field 1,0,0,0;1,0,0,2",
        "action move 10000",
    ]
    assert read == [3, 2]
    with pytest.raises(EngineFault, match="no_moves"):
        talk(TheAiGames(), SMALL, [[]], ["no_moves"])


def test_riddles_counts_pairs_of_moves():
    sent, _ = talk(Riddles(), SMALL, [[0], [0, 3, 0]], ["place_disc 3", "place_disc 2"])
    assert sent == [
        "settings timebank 10000",
        "settings time_per_move 200",
        "settings player_names player0,player1",
        "settings your_bot player1",
        "settings your_botid 1",
        "settings field_width 4",
        "settings field_height 2",
        "update game round 1",
        "update game field .,.,.,.,0,.,.,.",
        "action move 10000",
        "update game round 2",
        "update game field 0,.,.,.,0,.,.,1",
        "action move 10000",
    ]


@pytest.mark.parametrize(
    ("time", "spent", "told"),
    [(THINK, 0.01, [20, 20, 20]), (BANK, 0.5, [1000, 10, 510]), (BANK, 0, [1000, 10, 1000])],
)
def test_the_bank_follows_the_clock(time, spent, told):
    clock, _ = new_clocks(time, 2)
    clock.charge(spent)
    sent, _ = talk(Riddles(), SMALL, [[]], ["place_disc 0"], clock)
    assert [int(sent[place].split()[-1]) for place in (0, 1, -1)] == told


def test_an_untimed_bank_runs_down_as_on_the_site(monkeypatch):
    monkeypatch.setattr(_four_in_a_row, "monotonic", iter([0, 3, 3, 23, 23, 23]).__next__)
    sent, _ = talk(Riddles(), SMALL, [[], [0, 0], [0, 0, 1, 1]], ["place_disc 0"] * 3)
    assert [line.split()[-1] for line in sent if "action" in line] == ["10000", "8200", "200"]


@pytest.mark.parametrize(
    ("protocol", "game", "time", "options", "fix"),
    [
        (Ugi(), Hangman(), None, {}, "protocol=lines"),
        (Ugi(), STANDARD, None, {"book": ""}, "one line"),
        (Ugi(moves="letters"), ConnectFour(columns=27, rows=2), None, {}, "use numbers"),
        (CodinGame(), STANDARD, None, {}, "connect_four(columns=9, rows=7, steal=True)"),
        (CodinGame(), ConnectFour(columns=9, rows=7), None, {}, "steal=True"),
        (CodinGame(), TicTacToe(opening=1), None, {}, "play tic_tac_toe"),
        (CodinGame(), CODINGAME, THINK, {}, "--think 100ms"),
        (CodinGame(), CODINGAME, BANK, {}, "--think 100ms"),
        (CodinGame(), CODINGAME, TimeControl(think=0.1), {"depth": "3"}, "no way to send depth"),
        (Riddles(), TIC_TAC_TOE, None, {}, "play connect_four"),
        (Riddles(), CODINGAME, None, {}, "no steal"),
        (TheAiGames(), ConnectFour(in_a_row=5), None, {}, "in_a_row"),
        (TheAiGames(), STANDARD, BANK, {"depth": "3"}, "no way to send depth"),
    ],
)
def test_what_a_protocol_cannot_do_is_refused(protocol, game, time, options, fix):
    with pytest.raises(InputError) as refusal:
        protocol.check_use(game, time, options)
    assert fix in str(refusal.value)


WORDS = st.sampled_from(["0000", "-2", "9", "STEAL", "1_0", "9" * 5000, "\N{SUPERSCRIPT TWO}", "a"])
WORDS |= st.integers(-3, 12).map(str) | st.text(max_size=4)
LINES = st.lists(WORDS, max_size=4).map(" ".join)
NUMBERS = st.integers(-4, 12)


def legal(move, count):
    return move if type(move) is int and 0 <= move < count else None


@given(NUMBERS, NUMBERS, LINES)
def test_an_answer_is_the_move_that_it_names_whatever_follows(one, other, chat):
    for start in 0, 1:
        names = move_names(STANDARD.board, f"from_{start}")
        assert legal(read_move(f"{one} {chat}".split(), names), 99) == legal(one - start, 7)
    assert legal(read_column(f"{one} {chat}"), 99) == (9 if one == -2 else legal(one, 9))
    cell = 3 * one + other if {one, other} <= {0, 1, 2} else None
    assert legal(read_cell(f"{one} {other} {chat}"), 99) == cell
    assert read_disc(f"place_disc {one} {chat}") == one


@given(LINES)
def test_any_other_answer_is_no_move(line):
    first = [*line.split(), ""][0]
    is_number = first.isascii() and first.lstrip("+-").isdigit()
    readers = [
        (lambda: read_move(line.split(), list("0123456")), len(first) == 1 and is_number),
        (lambda: read_column(line), is_number or first.lower() == "steal"),
        (lambda: read_cell(line), is_number and len(line.split()) > 1),
        (lambda: read_disc(f"place_disc {line}"), is_number),
        (lambda: read_disc(line), False),
    ]
    for read, may_be_move in readers:
        with suppress(EngineFault):
            answer = read()
            assert len(answer) < 100 if type(answer) is str else may_be_move
