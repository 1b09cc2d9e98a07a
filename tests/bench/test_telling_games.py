"""The games that a run draws for the viewer, and the grades that `replay` gives."""

import json
import re
import shlex
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from commands import rows
from reference_boards import Grid

from playout.bench import run
from playout.bench.cli import playout
from playout.bench.review import loss_sample, telling_games
from playout.bench.review.replay import replay
from playout.reports.folder.telling_games import FILE_NAME, read_telling_games

NIM = Path(__file__).parents[2] / "examples/nim.py"


def drawn(game, strategies, folder, **options):
    run(game, strategies, jobs=1, out=folder, report=False, **options)
    telling_games.store_telling_games(folder, 1)
    return read_telling_games(folder)


def texts(part):
    return "".join(cell.text or "." for cell in part.cells)


@cache
def values(moves):
    """Of each move in tic-tac-toe, by plain minimax."""
    grid = Grid(3, 3, 3, gravity=False)
    for move in moves:
        grid.play(move)

    def after(move):
        both = (*moves, move)
        by_seat = sorted(both[::2]), sorted(both[1::2])
        return values(tuple(by_seat[k % 2][k // 2] for k in range(len(both)))).values()

    mover = 1 + len(moves) % 2
    return {m: 1 if grid.would_win(m, mover) else -max(after(m), default=0) for m in grid.legal()}


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judged")
    options = {"games": 400, "judge": 100, "record": "moves"}
    return folder, drawn("tic_tac_toe(opening=1)", ["tactical", "random"], folder, **options)


def test_each_strategy_has_judged_losses_and_the_quickest_comes_first(judged):
    folder, games = judged
    stored = rows(folder)[:100]
    for subject, outcome in ("tactical", -1), ("random", 1):
        losses = stored.filter(outcome=outcome)
        shown = [game.game_index for game in games if game.subject == subject]
        assert len(set(shown)) == min(3, len(losses)) > 0
        assert set(shown) <= set(losses["game_index"])
        assert stored["turns"][shown[0]] == losses["turns"].min()


def test_grades_best_moves_and_the_turning_point_are_those_of_plain_minimax(judged):
    folder, games = judged
    for game in games:
        moves, mistakes = rows(folder)["moves"][game.game_index].to_list(), []
        assert [move.said for move in game.moves] == [f"cell {move}" for move in moves[1:]]
        for turn, told in enumerate(game.moves, 1):
            known = values(tuple(moves[:turn]))
            best = {move for move, value in known.items() if value == max(known.values()) >= 0}
            assert set(map(int, re.findall(r"\d", told.best))) == best
            assert told.is_mistake == (known[moves[turn]] < max(known.values()))
            mistakes += [turn] * told.is_mistake
            [board] = game.film.frame(turn)
            marks = {move: "XO"[k % 2] for k, move in enumerate(moves[: turn + 1])}
            assert texts(board) == "".join(marks.get(k, ".✓"[k in best]) for k in range(9))
            assert [k for k in range(9) if "last" in board.cells[k].style] == [moves[turn]]
        assert game.thrown == mistakes[-1]
        assert game.names[game.moves[game.thrown - 1].seat].startswith(game.subject)


def pasted(shown):
    """The best moves that `solve` gives, for the command in a replay."""
    words = shlex.split(re.search("To study that position: playout (.*)", shown)[1])
    [answer] = json.loads(CliRunner().invoke(playout, [*words, "--format", "json"]).stdout)
    return {int(move): score for move, score in answer["move_scores"].items()}


def test_replay_grades_connect_four_on_the_spot_and_its_command_agrees(tmp_path, capsys):
    run(
        "connect_four(opening=2)", ["random"], against="random", games=2, out=tmp_path, report=False
    )
    replay(tmp_path, 0)
    shown = capsys.readouterr().out
    played, instead = re.search(
        r"away at move \d+: column (\d) .* Play (.*) instead", shown
    ).groups()
    scores = pasted(shown)
    sign = lambda score: (score > 0) - (score < 0)  # noqa: E731
    best = {move for move in scores if sign(scores[move]) == sign(max(scores.values()))}
    assert set(map(int, re.findall(r"\d", instead))) == best and scores[int(played)] < 0
    assert shown.count("+-----") == 2
    replay(tmp_path, 0, every_board=True)
    assert capsys.readouterr().out.count("+-----") == rows(tmp_path)["turns"][0] - 1


def test_a_small_game_of_a_users_is_graded(tmp_path, capsys):
    games = drawn(str(NIM), ["random"], tmp_path, against="random", games=20, judge=True)
    game = next(each for each in games if each.thrown)
    replay(tmp_path, game.game_index)
    scores, move = pasted(capsys.readouterr().out), game.moves[game.thrown - 1]
    assert set(map(int, re.findall(r"\d+", move.best))) == {m for m in scores if scores[m] > 0}
    heaps = [int(heap) for heap in texts(game.film.frame(game.thrown - 1)[0]).split()[1:]]
    assert heaps[0] ^ heaps[1] ^ heaps[2] and scores[int(move.said)] < 0


def test_hangman_ends_with_a_whole_gallows_and_the_letters_that_were_missed(tmp_path):
    game, *_ = drawn("hangman(lives=4)", ["alphabetical"], tmp_path, games=10)
    word, guessed = re.search(r"was (\w+)", game.result)[1], {move.said for move in game.moves}
    assert {cell.style for cell in game.film.frame(0)[0].cells} == {"hidden"}
    gallows, slots, keys, lives = game.film.frame(len(game.moves))
    assert not any("hidden" in cell.style for cell in gallows.cells)
    assert (texts(slots), texts(lives)) == (word, "0 of 4")
    assert {cell.text for cell in slots.cells if "hidden" in cell.style} == set(word) - guessed
    assert {cell.text for cell in keys.cells if "wrong" in cell.style} == guessed - set(word)


def test_words_shows_each_wrong_guess_under_its_place(tmp_path):
    game, *_ = drawn("words", ["frequency"], tmp_path, games=10)
    number = next(k for k, move in enumerate(game.moves, 1) if move.effect == "wrong")
    word, place, letter = game.moves[number - 1].said.split()
    *words, _ = game.film.frame(number)
    assert words[int(word) - 1].cells[int(place) - 1][1:] == ("hidden wrong", letter)
    assert f"The words were {', '.join(map(texts, words))}." in game.result


def test_scrabble_has_its_premium_squares_tiles_racks_and_scores(tmp_path):
    game, *_ = drawn("scrabble", ["highest_score"], tmp_path, against="longest", games=2)
    board, rack, _, _ = game.film.frame(0)
    names = [cell.text for cell in board.cells]
    assert [names.count(name) for name in ("3W", "2W", "★", "3L", "2L")] == [8, 16, 1, 12, 24]
    assert len(rack.cells) == 7
    laid = [cell.text for cell in game.film.frame(1)[0].cells if "last" in cell.style]
    assert "".join(laid) == game.moves[0].said.split()[1].upper()
    board, *racks, facts = game.film.frame(len(game.moves))
    tiles = [cell for part in (board, *racks) for cell in part.cells if "tile" in cell.style]
    assert (len(tiles), sum(int(tile.note or 0) for tile in tiles)) == (100, 187)
    assert "first player {}, second {}.".format(*(cell.text for cell in facts.cells)) in game.result


def test_the_sample_keeps_to_its_limits_and_is_shared_out(tmp_path, monkeypatch):
    monkeypatch.setattr(loss_sample, "MOST_GAMES", 5)
    monkeypatch.setattr(telling_games, "_MOST_MOVES", 4)
    names = ["alphabetical", "reverse", "frequency", "random"]
    games = drawn("hangman(lives=5)", names, tmp_path, games=20)
    assert [game.subject for game in games] == names
    for game in games:
        assert len(game.moves) == 4 and f" in {game.earlier + 4} moves" in game.result
    most = len(games[0].to_json()) + len(games[1].to_json())
    monkeypatch.setattr(telling_games, "_MOST_BYTES", most)
    telling_games.store_telling_games(tmp_path, 1)
    assert read_telling_games(tmp_path) == games[:2]


def test_stored_moves_are_never_played_again(judged, monkeypatch):
    folder, games = judged
    monkeypatch.setattr("playout.bench.workers.local.perform", None)
    telling_games.store_telling_games(folder, 1)
    assert read_telling_games(folder) == games


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"format": 2', '"format": 3'),
        ('"thrown":', '"thrown":9'),
        ('"changes":[[0,', '"changes":[[0,0,999,'),
        ('"earlier":1', '"earlier":"1"'),
    ],
)
def test_a_newer_or_damaged_file_holds_no_games(judged, tmp_path, old, new):
    text = (judged[0] / FILE_NAME).read_text()
    assert old in text
    (tmp_path / FILE_NAME).write_text(text.replace(old, new))
    assert read_telling_games(tmp_path) == []
