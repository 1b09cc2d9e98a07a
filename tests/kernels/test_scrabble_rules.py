import json
import random
from collections import Counter

import numpy as np
import pytest
from reference_scrabble import POINTS, all_plays, run_through

from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.bench.playing.referee import Referee
from playout.kernels import InputError
from playout.kernels.game import DRAWN, ILLEGAL, LIVE, LOST, WON, Deals
from playout.kernels.games.scrabble.game import Scrabble
from playout.kernels.games.scrabble.moves import ACROSS, DOWN, EXCHANGE, PASS, Move, tile_symbol
from playout.kernels.games.scrabble.tiles import EMPTY, SYMBOLS, TILE_SETS
from playout.strategies.player import Player
from playout.strategies.scrabble._leave_table import BUILT_IN, PARTS, read_leaves
from playout.strategies.scrabble.equity import Equity
from playout.strategies.scrabble.highest_score import HighestScore
from playout.strategies.scrabble.longest import Longest

SMALL = """at an as it in is on no to so or re do go we ox xi ta ea ae oe io tea eat ate ten net
tin sit its one toe ore nor ran rat art tar sea see tee dot god rid aid lie oil tone note rate tear
nest site rain into onto area idea stone notes rates train retain senator treason retains"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("scrabble") / "small.txt"
    path.write_text("\n".join(SMALL.split()))
    return Scrabble(words=path)


@pytest.fixture(scope="module")
def enable(shared):
    return Scrabble(words=shared / "data/scrabble/enable1.txt")


def board_of(view, lane=0):
    return {
        divmod(s, 15): tile_symbol(t)
        for s, t in enumerate(view.boards.tiles[lane, 0].tolist())
        if t
    }


def symbols(tiles):
    return "".join(SYMBOLS[tile] for tile in tiles if tile != EMPTY)


def as_rack(text):
    return np.array([*map(SYMBOLS.index, text), *[EMPTY] * (7 - len(text))], np.int8)


def squares_of(move, board):
    step = (0, 1) if move.kind == ACROSS else (1, 0)
    squares = ((move.row + k * step[0], move.column + k * step[1]) for k in range(15))
    return frozenset(zip((s for s in squares if s not in board), move.tiles, strict=False))


def make(batch, move):
    batch.step(np.array([move], np.int64))
    batch.turn += 1


@pytest.mark.parametrize("seed", range(3))
def test_the_plays_are_those_of_a_naive_enumerator(small, seed):
    chance, batch = random.Random(seed), small.start(Deals(seed, 0, 1))
    for turn in range(9):
        rack = "".join(chance.choices("AAEEINNORRSTTDX", k=7 - turn % 3)) + "?" * (turn % 3)
        batch.view().rack[0] = as_rack(rack)
        board, plays = (
            board_of(batch.view()),
            small.legal_plays(batch.boards, as_rack(rack)).tolist(),
        )
        found = {squares_of(Move.from_code(move), board): points for move, points in plays}
        assert len(found) == len(plays)
        assert found == all_plays(board, rack, set(SMALL.upper().split()))
        move, points = chance.choice(plays[:5] or [(PASS, 0)])
        make(batch, move)
        assert (batch.status[0], batch.table.last_score[0]) == (LIVE, points)


def test_every_shared_position_has_its_four_values(enable, shared):
    lines = (shared / "data/scrabble/positions.jsonl").read_text().splitlines()
    assert len(lines) == 150
    for known in map(json.loads, lines):
        scores = enable.legal_plays(enable.boards_from(known["board"]), as_rack(known["rack"]))[
            :, 1
        ]
        top = scores.max(initial=0)
        keys = "n_placements", "top_score", "n_top", "score_sum"
        assert (len(scores), top, (scores == top).sum(), scores.sum()) == tuple(
            map(known.get, keys)
        )


def test_the_referee_takes_just_the_listed_plays(small):
    chance = random.Random(0)
    for deal in range(40):
        listing = small.start(Deals(0, deal, 1))
        plays = small.legal_plays(listing.boards, listing.view().rack[0])
        opening = plays[0, 0] if len(plays) else PASS
        make(listing, opening)
        board, rack = board_of(listing.view()), listing.view().rack[0]
        listed = [Move.from_code(m) for m in small.legal_plays(listing.boards, rack)[:, 0].tolist()]
        legal = {squares_of(move, board) for move in listed}
        letters = symbols(rack).replace("?", "e") + "Q"
        tried = listed[:20] + [
            Move(
                chance.choice([ACROSS, DOWN]),
                chance.randint(5, 9),
                chance.randint(3, 14),
                "".join(chance.sample(letters, chance.randint(1, 3))),
            )
            for _ in range(60 * bool(board))
        ]
        for move in tried:
            batch = small.start(Deals(0, deal, 1))
            make(batch, opening)
            make(batch, move.code)
            is_legal = (move.row, move.column) not in board and squares_of(move, board) in legal
            assert batch.status[0] == (LIVE if is_legal else ILLEGAL + 1), move


@pytest.mark.parametrize("tiles", TILE_SETS)
def test_whole_games_keep_their_tiles_and_end_by_the_rules(tiles):
    game, chance, endings = Scrabble(tiles=tiles), random.Random(1), set()
    assert len(TILE_SETS[tiles].tiles) == {"english": 100, "french": 102}[tiles]
    for deal in range(12):
        batch, points, scoreless = game.start(Deals(0, deal, 1)), [0, 0], 0
        table = batch.table
        while batch.status[0] == LIVE:
            seat, rack = batch.turn % 2, symbols(batch.view().rack[0])
            on_top = symbols(table.bags[0, : table.in_bag[0]])[::-1]
            plays = game.legal_plays(batch.boards, batch.view().rack[0])[:9].tolist()
            move, score = chance.choice(plays or [(PASS, 0)])
            if chance.random() < 0.06 * deal:
                move, score = Move(EXCHANGE, tiles=rack[:3]).code if len(on_top) >= 7 else PASS, 0
            used = "".join(t if t.isupper() else "?" for t in Move.from_code(move).tiles)
            make(batch, move)
            kept = Counter(rack) - Counter(used) + Counter(on_top[: len(used)])
            assert Counter(symbols(table.racks[seat, 0])) == kept
            laid = [t if t.isupper() else "?" for t in board_of(batch.view()).values()]
            elsewhere = symbols([*table.racks.flat, *table.bags[0, : table.in_bag[0]]])
            assert sorted([*laid, *elsewhere]) == list(symbols(TILE_SETS[tiles].tiles))
            points[seat], scoreless = points[seat] + score, 0 if score else scoreless + 1
            assert (batch.status[0] != LIVE) == (scoreless == 6 or not kept)
        left = [sum(game.points[t] for t in rack if t != EMPTY) for rack in table.racks[:, 0]]
        points = np.add(points, np.negative(left) if kept else np.multiply(2, left[::-1]))
        columns = batch.columns()
        assert [columns["points"][0], columns["opponent_points"][0]] == points.tolist()
        assert batch.status[0] == [DRAWN, WON, LOST][np.sign(points[0] - points[1])]
        endings.add(bool(kept))
    assert endings == {True, False}


def test_an_exchange_needs_seven_tiles_in_the_bag():
    for in_bag, status in (7, LIVE), (6, ILLEGAL):
        batch = Scrabble().start(Deals(0, 0, 1))
        batch.table.in_bag[0] = in_bag
        make(batch, Move(EXCHANGE, tiles=symbols(batch.view().rack[0])[:1]).code)
        assert batch.status[0] == status


def leave_value(tiles, values):
    tiles = sorted(tiles)
    vowels, blanks = sum(tile in "AEIOU" for tile in tiles), tiles.count("?")
    twos = [a + b for i, a in enumerate(tiles) for b in tiles[i + 1 :]]
    return sum(
        values[part] for part in [*tiles, *twos, f"{vowels}v{len(tiles) - vowels - blanks}c"]
    )


@pytest.mark.parametrize("strategy", [HighestScore(), Longest(), Equity()], ids=lambda s: s.name)
def test_the_bounded_search_finds_the_best_of_all_the_plays(strategy):
    game = Scrabble()
    player, values = (
        strategy.policy(game),
        dict(zip(PARTS, read_leaves(BUILT_IN).values, strict=True)),
    )

    def measure(code, score, board, rack):
        move = Move.from_code(code)
        if strategy.name == "equity":
            kept = Counter(rack) - Counter(t if t.isupper() else "?" for t in move.tiles)
            return round(score + leave_value(kept.elements(), values), 2)
        if strategy.name == "highest_score":
            return score, -code
        tiles = board | dict(squares_of(move, board))
        step = (0, 1) if move.kind == ACROSS else (1, 0)
        return len(run_through(tiles, (move.row, move.column), step)), score, -code

    def checked(turn):
        player(turn)
        view, chosen = turn.view, int(turn.moves[0])
        plays = dict(game.legal_plays(view.boards, view.rack[0]).tolist())
        if plays and (view.in_bag[0] or strategy.name != "equity"):
            board, rack = board_of(view), symbols(view.rack[0])
            best = max(measure(move, score, board, rack) for move, score in plays.items())
            assert measure(chosen, plays.get(chosen, 0), board, rack) >= best

    for deal in range(4):
        played = Referee(game, [Player(checked), Player(checked)]).play(Deals(2, deal, 1))
        assert played.columns["status"][0] in (WON, LOST, DRAWN)


def test_with_enable_the_means_and_the_strength_are_the_known_ones(enable):
    def pairs(strategy, count):
        match = Match(Lineup(enable, (strategy, HighestScore())))
        return match.settled(match.play(Deals(0, 0, count)).columns)

    columns = (
        Referee(enable, [Player(HighestScore().policy(enable))] * 2).play(Deals(0, 0, 2500)).columns
    )
    assert np.mean([columns["points"], columns["opponent_points"]]) == pytest.approx(397, abs=3)
    assert columns["turns"].mean() == pytest.approx(25.2, abs=0.3)
    rows = pairs(Equity(), 2000)
    assert (rows["outcome"].mean() + 1) / 2 >= 0.62
    assert np.array_equal(rows["spread"], rows["points"] - rows["opponent_points"])
    assert np.array_equal(np.sign(rows["spread"]), rows["outcome"])


def test_the_points_are_the_standard_ones():
    assert dict(zip(SYMBOLS, Scrabble().points, strict=True)) == POINTS | {"?": 0}


def test_accents_are_folded_and_a_list_with_nothing_playable_is_refused(tmp_path):
    (tmp_path / "fr.txt").write_text("été\nà\n", encoding="utf-8")
    (tmp_path / "ru.txt").write_text("жук\n", encoding="utf-8")
    game = Scrabble(words=tmp_path / "fr.txt", tiles="french")
    assert len(game.legal_plays(game.boards_from(["." * 15] * 15), as_rack("ETE"))) == 3
    with pytest.raises(InputError, match="no word of 2 to 15"):
        Scrabble(words=tmp_path / "ru.txt").start(Deals(0, 0, 1))
