"""Opening books, balanced openings, and exact runs over them."""

import itertools
import json

import polars as pl
import pytest
from bot_files import run
from commands import playout, rows
from hypothesis import given
from hypothesis import strategies as st

from playout.kernels import InputError
from playout.kernels.games.boards.board import TIC_TAC_TOE, Board
from playout.kernels.games.boards.notation import moves_in, parse_position, position_text
from playout.kernels.games.boards.openings import all_openings
from playout.kernels.games.boards.plain import PlainBoard
from playout.reports import load
from playout.reports.folder.manifest import read_manifest

pytestmark = pytest.mark.filterwarnings("ignore:.*distinct")

DEEP, SHALLOW = (f"lookahead(max_depth={n}, deterministic=True)" for n in (4, 2))
LEFT = "def move(board):\n    return board.get_move_list()[0]\n"
BOOK = ["4453", "44", "1234567", "", "445", "1111117777776"]


def stays_open(board, moves):
    game = PlainBoard(board)
    for move in moves:
        if move not in game.get_move_list():
            return False
        game.make_move(move)
    return not game.game_finished


@pytest.mark.parametrize(("board", "length"), [(TIC_TAC_TOE, 5), (Board(4, 3, 3, gravity=True), 6)])
def test_all_openings_are_those_that_leave_the_game_open(board, length):
    every = itertools.product(range(board.move_count), repeat=length)
    assert all_openings(board, length).tolist() == [list(m) for m in every if stays_open(board, m)]


@given(st.sampled_from([TIC_TAC_TOE, Board(7, 6, 4, True), Board(11, 3, 4, True)]), st.data())
def test_a_position_gives_moves_that_lead_to_it(board, data):
    moves = []
    for move in data.draw(st.lists(st.integers(0, board.move_count - 1), max_size=30)):
        moves += [move] * stays_open(board, [*moves, move])
    again = moves_in(board, text := position_text(board, moves))
    assert PlainBoard(board, again).cells == PlainBoard(board, moves).cells
    assert parse_position(board, text).mover == "XO"[len(again) % 2]


def test_two_deterministic_strategies_get_the_exact_score_for_their_openings(tmp_path):
    result = run("connect_four(opening=4)", [DEEP, SHALLOW], exact=True, out=tmp_path)
    [row] = result.summary.to_dicts()
    assert (row["games"], round(row["elo"], 1)) == (4802, 91.7)
    assert row["low"] == row["score"] == row["high"]
    assert load(result).collect()["opening"].value_counts()["count"].to_list() == [2] * 2401
    assert "On all 2,401 openings" in " ".join(str(result).split())


def test_a_books_openings_of_any_length_are_played_alike_in_every_loop(write):
    write("book.txt", "\n".join(f'"{each}"  # a line' for each in [*BOOK, "44", "5344"]))
    write("one.py", LEFT)
    write("many.py", "def move_batch(boards, legal):\n    return legal.argmax(axis=1)")
    game = "connect_four(openings=book.txt)"
    result = run(game, ["one.py", "many.py"], against="tactical", games=200, record="moves")
    one, many = load(result).collect().sort("game_index").partition_by("matchup")
    assert one["moves"].equals(many["moves"]) and set(one["opening"]) == set(BOOK)
    assert one["opening"].gather_every(2).equals(one["opening"].gather_every(2, 1))
    for opening, moves in one.select("opening", "moves").rows():
        assert "".join(str(move + 1) for move in moves).startswith(opening)
    assert "matches the stored row" in playout("replay", result.folder, "--index", 9).stdout


def test_a_long_opening_survives_the_dropping_of_finished_games(write):
    write("book.txt", "\n".join(["121212", "232323", "343434", "454545", BOOK[-1]]))
    game = "connect_four(openings=book.txt)"
    quick, kept = (
        rows(run(game, "tactical", games=20_000, record=level).folder)
        for level in ("outcomes", "moves")
    )
    assert quick.equals(kept.select(quick.columns))


def test_only_moves_after_a_books_opening_are_judged(write):
    write("book.txt", "X--/---/---\nXO-/-X-/---\nO--/---/---")
    result = run("tic_tac_toe(openings=book.txt)", "random", exact=True, judge=True)
    [judged] = (result.folder / "judged").iterdir()
    first = (
        pl.read_parquet(judged).group_by("game_index").agg(pl.min("move_number")).sort("game_index")
    )
    assert first["move_number"].to_list() == [2, 2, 4, 4]  # O's corner is the first player's too


def test_balanced_openings_are_all_the_drawn_ones(tmp_path):
    result = run("tic_tac_toe(opening=2, balanced=True)", "perfect", exact=True, out=tmp_path / "a")
    assert result.summary.select("games", "draws").row(0) == (48, 48)
    every = load(run("tic_tac_toe(opening=2)", "perfect", exact=True, out=tmp_path / "b")).collect()
    drawn = set(every.filter(outcome=0)["opening"])
    sampled = run("tic_tac_toe(opening=2, balanced=True)", "random", games=2000, out=tmp_path / "c")
    assert set(load(sampled).collect()["opening"]) == drawn


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("connect_four(openings=bad.txt)", "bad.txt, line 2: .* no column"),
        ("connect_four(openings=spaced.txt)", "4 5 may be two moves"),
        ("connect_four(openings=empty.txt)", "holds no position"),
        ("connect_four(openings=won.txt, opening=2)", "give only one"),
        ("connect_four(openings=won.txt, balanced=True)", "none of its openings is drawn"),
        ("connect_four(balanced=True)", "needs openings"),
        ("connect_four", "has no openings for --exact"),
        ("connect_four(opening=8)", "over 1,000,000 openings"),
    ],
)
def test_bad_openings_get_one_line(write, game, cause):
    write("bad.txt", "44\n48")
    write("spaced.txt", "4453 -2\n4 5")
    write("empty.txt", "# nothing")
    write("won.txt", "121212")
    with pytest.raises(InputError, match=rf"^[^\n]*{cause}[^\n]*$"):
        run(game, "random", exact=True)


@pytest.mark.parametrize(
    ("choice", "is_exact"),
    [("0", True), ("random.random() * 0 > 1", True), ("-(random.random() < 0.01)", False)],
)
def test_a_bot_is_deterministic_only_as_observed(write, choice, is_exact):
    write("bot.py", "import random\n" + LEFT.replace("[0]", f"[{choice}]"))
    result = run("connect_four(opening=2)", ["bot.py", SHALLOW], exact=True)
    [row] = result.summary.to_dicts()
    assert (row["low"] == row["high"]) is is_exact
    assert read_manifest(result.folder).matchups[0].repeatable is is_exact


def test_repeats_are_judged_from_deals_and_moves_together(write):
    write("left.py", LEFT)
    write("right.py", LEFT.replace("[0]", "[-1]"))
    write(
        "cards.py",
        """
        from numba import njit
        from playout.kernels import Rules
        class Cards(Rules):
            state_size, move_count = 1, 2
            @njit
            def start(self, state, chance): state[0] = chance.random(10**6)
            @njit
            def is_legal(self, state, move): return True
            @njit
            def apply(self, state, move): return self.WIN if state[0] % 2 == move else self.LOSS
        """,
    )

    def said(game, *players, games):
        done = playout("run", game, *players, "--games", games, "--jobs", 1, "--no-report")
        return " ".join((done.stderr + done.stdout).split())

    assert "No verdict" in (text := said("connect_four", DEEP, "left.py", games=18))
    assert "such as opening=4" in text
    text = said("connect_four(opening=1)", "left.py", "right.py", games=120)
    assert "only 14 of 120 games were distinct" in text and "--exact" in text
    text = said("connect_four(opening=2)", DEEP, SHALLOW, games=1000)
    assert "On these 49 openings" in text and " beats " in text
    assert "On these 7 openings" in said("connect_four(opening=1)", "tactical", "random", games=8)
    write("one.txt", "44")
    assert "add positions to its book" in said(
        "connect_four(openings=one.txt)", DEEP, SHALLOW, games=8
    )
    assert "distinct" not in said("cards.py", "random", games=400)


def test_a_folder_from_before_these_parameters_is_extended(tmp_path):
    folder = run("connect_four(opening=2)", "random", games=10, out=tmp_path).folder
    manifest = json.loads((folder / "manifest.json").read_text())
    for name in "openings", "balanced":
        del manifest["matchups"][0]["game"]["parameters"][name]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    extended = run("connect_four(opening=2)", "random", games=20, out=tmp_path)
    assert extended.summary["games"].to_list() == [20]
