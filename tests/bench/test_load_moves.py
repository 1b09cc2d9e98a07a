"""`load_moves`, against the stored games played again in plain Python."""

import runpy
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from reference_boards import Grid, StealGrid
from rule_files import AGAIN, HEAD, again_move_value, again_value

from playout.bench import load_moves, run, solve
from playout.bench.move_table import loading
from playout.reports import load

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def played(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_STRETCH_BYTES", 10_000)  # so that there are many

    def play(game, strategies, record="moves", games=30, **options):
        settings = {"jobs": 1, "report": False, "out": tmp_path / "run", "seed": 5}
        return run(game, strategies, record=record, games=games, **settings, **options)

    return play


def games_of(folder, **chosen):
    """Each stored game, with its rows."""
    rows = load_moves(folder, **chosen).collect()
    stored = load(folder).filter(pl.col("matchup").is_in(rows["matchup"].implode())).collect()
    assert len(rows) == stored["turns"].sum() > 0
    for game in stored.iter_rows(named=True):
        own = rows.filter(matchup=game["matchup"], game_index=game["game_index"])
        assert list(map(str, own["move"])) == list(map(str, game["moves"]))  # `load` may widen
        assert own["move_number"].to_list() == list(range(1, game["turns"] + 1))
        yield game, own


def check_boards(folder, new_grid, **chosen):
    for game, rows in games_of(folder, **chosen):
        grid = new_grid()
        for row, position in zip(rows.to_dicts(), rows["position"].to_numpy(), strict=True):
            signs = {0: 0, grid.mover: 1, 3 - grid.mover: -1}
            assert position.tolist() == [[signs[cell] for cell in each] for each in grid.cells]
            assert np.flatnonzero(row["legal"]).tolist() == grid.legal()
            assert row["seat"] == grid.mover - 1
            assert row["by_strategy"] == (game["strategy_first"] == (grid.mover == 1))
            assert row["forfeited"] == bool(game["forfeit"])
            grid.play(row["move"])
        winner = grid.winner if grid.winner is not None else 3 - grid.mover  # by a forfeit
        outcomes = [winner and (1 if winner == seat + 1 else -1) for seat in rows["seat"]]
        assert rows["outcome"].to_list() == outcomes


def test_boards_with_a_book_and_the_steal(played, write):
    write("book", "4s\n445\n1\n")
    folder = played("connect_four(steal=True, openings=book)", "random")
    check_boards(folder, lambda: StealGrid(7, 6, 4))
    for game, rows in games_of(folder):
        assert rows["dealt"].sum() == len(game["opening"])


def test_forfeited_games(played, write):
    write(
        "bot.py",
        "def move(board):\n    return 3 if len(board.moves) > 6 else board.moves[-1] % 5\n",
    )
    folder = played("connect_four(opening=1)", ["bot.py", "random"])
    check_boards(folder, lambda: Grid(7, 6, 4))
    assert 0 < load_moves(folder).collect()["forfeited"].mean() < 1


def test_judged_games_have_values_and_best_moves(played):
    folder = played("tic_tac_toe(opening=1)", ["tactical", "random"], judge=10)
    for row in load_moves(folder).collect().to_dicts():
        if row["dealt"] or row["game_index"] >= 10:
            assert row["value"] is row["best_moves"] is None
            continue
        marks = "-OX" if row["seat"] else "-XO"
        answer = solve("tic_tac_toe", "".join(marks[cell] for cell in np.ravel(row["position"])))
        assert (row["value"], row["best_moves"]) == (answer.score, answer.best_moves)


def test_a_query_gives_what_it_would_on_the_whole_table(played):
    moves = load_moves(played("tic_tac_toe", ["tactical", "random", "perfect"], judge=10))
    whole = moves.collect()
    assert whole.schema == moves.collect_schema()
    for query in (
        lambda t: t.head(70),
        lambda t: t.select(pl.len()),
        lambda t: t.filter(pl.col("game_index") > 20, matchup=1).select("position"),
        lambda t: t.filter(pl.col("best_moves").list.len() == 1).select("move").head(9),
        lambda t: t.head(100).filter(outcome=1).select("best_moves", "seat"),
        lambda t: t.filter(outcome=1).head(100),
        lambda t: t.filter(matchup=1).head(100),
        lambda t: t.head(300).filter(matchup=1),
        lambda t: t.slice(50, 100).filter(seat=1).head(20),
        lambda t: t.filter(matchup=7),
    ):
        assert query(moves).collect().equals(query(whole))


def test_head_and_a_filter_on_games_play_only_what_they_need(played, monkeypatch):
    moves, stretches = load_moves(played("tic_tac_toe", "random", games=1000)), []
    real = loading.Stretch
    monkeypatch.setattr(loading, "Stretch", lambda *given: stretches.append(1) or real(*given))
    moves.head(3).collect(), moves.filter(game_index=700).collect()
    assert len(stretches) == 2


def test_a_users_game_with_extra_turns_and_an_opening(played, write):
    write("game.py", HEAD + AGAIN)
    for _, rows in games_of(played("game.py(opening=2)", "random", judge=30)):
        stones, seat = 12, 0
        for row in rows.to_dicts():
            assert (row["position"][:2], row["seat"]) == ([stones, seat], seat)
            assert row["dealt"] == (row["move_number"] <= 2)
            if not row["dealt"]:
                value, takes = again_value(stones, True), range(1, min(stones, 3) + 1)
                best = [k - 1 for k in takes if again_move_value(stones, k, True) == value]
                assert (row["value"], row["best_moves"]) == (value, best)
            stones, seat = stones - row["move"] - 1, seat ^ (row["move"] != 1)
        assert rows["outcome"][-1] == 1


def test_a_position_shows_only_what_its_mover_may_see(played):
    for _, rows in games_of(played(str(ROOT / "examples/games/kuhn_poker.py"), "random")):
        cards = rows["position"].to_numpy()[:, :2]
        assert (cards[0, 1], cards[1, 0]) == (0, 0)
        if rows["move"][:2].n_unique() == 1:  # a showdown
            assert rows["outcome"][0] == np.sign(cards[0, 0] - cards[1, 1])


def test_words_positions_count_down_the_attempts(played):
    for game, rows in games_of(played("words", "frequency", games=6)):
        positions = rows["position"].to_numpy()
        shown, missed = np.split(positions[:, :-2], 2, axis=1)
        assert (shown[0] == -1).sum() == game["hidden_at_start"]
        spent = [sum(int(letters).bit_count() for letters in row) for row in missed]
        assert (positions[:, -2] + spent == game["attempts_at_start"]).all()


def test_a_released_folder_with_two_games():
    folder = ROOT / "tests/formats/1/moves"
    with pytest.raises(ValueError, match=r"matchups=\[1\] for hangman"):
        load_moves(folder)
    check_boards(folder, lambda: Grid(3, 3, 3, gravity=False), matchups=0)
    for game, rows in games_of(folder, matchups=[1]):
        alphabet, word = rows.schema["move"].categories.to_list(), game["word"]
        for turn, position in enumerate(rows["position"].to_list()):
            tried = game["moves"][:turn]
            shown = [alphabet.index(letter) if letter in tried else -1 for letter in word]
            rest = [*(letter in tried for letter in alphabet), 4 - len(set(tried) - set(word))]
            assert position == shown + [-2] * (len(position) - len(shown) - len(rest)) + rest


def test_refusals_name_the_fix(played):
    with pytest.raises(ValueError, match="--record moves"):
        load_moves(ROOT / "tests/formats/1/run")
    with pytest.raises(ValueError, match="not among the run's"):
        load_moves(ROOT / "tests/formats/1/moves", matchups=9)
    with pytest.raises(ValueError, match="scrabble are not arrays"):
        load_moves(played("scrabble", "highest_score", games=2))


def test_the_examples_network_learns_to_copy_its_teacher(played, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/network")
    example = runpy.run_path(str(ROOT / "examples/network/train.py"))
    folder = played(example["GAME"], "alphabeta(depth=2)", games=300)
    monkeypatch.undo()
    del sys.modules["bot"]  # other tests have files of that name
    moves = load_moves(folder).filter(~pl.col("dealt")).select("position", "legal", "move")
    boards, legal, taught = (column.to_numpy() for column in moves.collect())

    def agreement(file):
        scores = example["forward"](dict(np.load(file)), example["features"](boards), legal)[1]
        return (scores.argmax(axis=1) == taught).mean()

    files = example["train"](moves, tmp_path)
    assert agreement(files[16]) > agreement(files[0]) + 0.2
