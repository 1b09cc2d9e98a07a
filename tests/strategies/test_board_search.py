"""alphabeta, lookahead and mcts."""

import math
import random
import subprocess
import sys
from collections import Counter
from copy import deepcopy
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from reference_boards import Grid

from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels import InputError
from playout.kernels.game import Deals
from playout.kernels.games.connect_four import ConnectFour
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.strategies.player import Turn
from playout.strategies.search._uct import exploration_bonuses
from playout.strategies.search.alphabeta import AlphaBeta
from playout.strategies.search.lookahead import Lookahead
from playout.strategies.search.mcts import Mcts
from playout.strategies.search.random import Random

TIC_TAC_TOE, STANDARD, WIDE = TicTacToe(), ConnectFour(), ConnectFour(columns=10, rows=7)
WIN = 1_000_000


def choices(game, player, moves, lanes=200, seed=0):
    """What the player does after these moves, with as many different keys as lanes."""
    deals = Deals(seed, 0, lanes)
    batch, turn = game.start(deals), Turn(deals.keys)
    for move in moves:
        batch.step(np.full(lanes, move, np.int32))
        batch.turn += 1
    turn.view, turn.over, turn.number = batch.view(), batch.status, batch.turn
    turn.moves = np.empty(lanes, np.int32)
    player(turn)
    return Counter(turn.moves.tolist())


def after(grid, move):
    grid = deepcopy(grid)
    grid.play(move)
    return grid


def empty_grid(game):
    return Grid(game.board.columns, game.board.rows, game.board.in_a_row, game.board.gravity)


def random_positions(game, count):
    chance = random.Random(0)
    for _ in range(count):
        grid, line = empty_grid(game), []
        while grid.winner is None:
            line.append((grid, chance.choice(grid.legal())))
            grid = after(*line[-1])
        length = chance.randrange(len(line))
        yield line[length][0], [move for _, move in line[:length]]


@cache
def lines(columns, rows, in_a_row):
    runs = (
        [(row + k * down, column + k * right) for k in range(in_a_row)]
        for row in range(rows)
        for column in range(columns)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    )
    return [run for run in runs if all(r < rows and 0 <= c < columns for r, c in run)]


def evaluation(grid):
    """As docs/board-games.md states it."""
    points, ends = {1: 0, 2: 0}, {1: set(), 2: set()}
    for line in lines(grid.columns, grid.rows, grid.in_a_row):
        stones = [grid.cells[row][column] for row, column in line]
        if len(owners := set(stones) - {0}) == 1:
            [player] = owners
            points[player] += stones.count(player) >= 2
            if stones.count(0) == 1:
                ends[player].add(line[stones.index(0)])
    playable = {grid.place_of(move) for move in grid.legal()}
    for player in 1, 2:
        for row, column in ends[player] - playable:
            if (row + 1, column) not in ends[3 - player]:
                points[player] += 12 if (grid.rows - row) % 2 == player % 2 else 4
    return points[grid.mover] - points[3 - grid.mover] + 10_000 * bool(ends[grid.mover] & playable)


def plain_best_moves(grid, depth, evaluate, haste):
    def negamax(grid, ply):
        if grid.winner is not None:
            return haste * ply - WIN if grid.winner else 0
        if ply == depth:
            return evaluate(grid)
        return max(-negamax(after(grid, move), ply + 1) for move in grid.legal())

    values = {move: -negamax(after(grid, move), 1) for move in grid.legal()}
    return {move for move, value in values.items() if value == max(values.values())}


def assert_stronger(scores):
    assert np.mean(scores) > 3 * np.std(scores) / math.sqrt(len(scores))


@pytest.mark.parametrize(
    ("game", "depth", "count"),
    [
        *((TIC_TAC_TOE, depth, 25) for depth in (1, 2, 3, 4)),
        *((STANDARD, depth, count) for depth, count in ((1, 30), (2, 30), (3, 12), (4, 4))),
        (WIDE, 2, 10),
    ],
)
def test_the_searches_play_just_the_moves_that_plain_negamax_finds_best(game, depth, count):
    alphabeta, lookahead = AlphaBeta(depth=depth), Lookahead(max_depth=depth)
    for strategy, evaluate, haste in (alphabeta, evaluation, 1), (lookahead, lambda _: 0, 0):
        player = strategy.policy(game)
        for grid, moves in random_positions(game, count):
            best = plain_best_moves(grid, depth, evaluate, haste)
            assert set(choices(game, player, moves)) == best


def test_tied_moves_are_equally_likely():
    counts = choices(TIC_TAC_TOE, AlphaBeta(depth=9).policy(TIC_TAC_TOE), [], lanes=90_000)
    assert [counts[move] for move in range(9)] == pytest.approx([10_000] * 9, abs=400)


def test_mcts_has_no_liking_for_either_side_of_the_board():
    counts = choices(STANDARD, Mcts(simulations=10).policy(STANDARD), [], lanes=50_000)
    for column in range(3):
        left, right = counts[column], counts[6 - column]
        assert abs(left - right) < 4 * math.sqrt(left + right)


def test_what_a_player_has_searched_before_changes_no_game():
    lineup, deals = Lineup(ConnectFour(opening=8), (AlphaBeta(depth=2), Random())), Deals(0, 0, 200)
    match = Match(lineup)
    fresh = match.play(deals).columns["turns"]
    match.play(Deals(1, 0, 30_000))  # more positions than it can remember
    assert np.array_equal(match.play(deals).columns["turns"], fresh)


@pytest.mark.parametrize(
    ("deterministic", "seat", "known"),
    [
        (True, 1, Fraction(191, 192)),
        (True, 2, Fraction(254, 315)),
        (False, 1, Fraction(75257, 77760)),
        (False, 2, Fraction(2645, 3402)),
    ],
)
def test_lookahead_beats_random_as_often_as_is_known_and_never_loses(deterministic, seat, known):
    player, chances = Lookahead(deterministic=deterministic).policy(TIC_TAC_TOE), {}

    def chance_of_a_win(grid, moves):
        if grid.winner is not None:
            assert grid.winner != 3 - seat
            return Fraction(grid.winner == seat)
        if (key := grid.board_id()) not in chances:
            options = choices(TIC_TAC_TOE, player, moves) if grid.mover == seat else grid.legal()
            total = sum(chance_of_a_win(after(grid, move), [*moves, move]) for move in options)
            chances[key] = total / len(options)
        return chances[key]

    assert chance_of_a_win(empty_grid(TIC_TAC_TOE), []) == known


@pytest.mark.parametrize(
    ("position", "best", "quickest"),
    [
        ("---/---/---", set(range(9)), set(range(9))),
        ("-OO/XX-/---", {0, 5}, {5}),
        ("--O/-X-/--O", {5}, {5}),
        ("-X-/XOO/---", {0}, {0}),
        ("XO-/---/---", {3, 4, 6}, {3, 4, 6}),
    ],
)
def test_the_best_moves_of_the_known_positions(position, best, quickest):
    cells = position.replace("/", "")
    x, o = ([cell for cell in range(9) if cells[cell] == mark] for mark in "XO")
    first, second = (o, x) if len(o) > len(x) else (x, o)
    moves = [(first, second)[turn % 2][turn // 2] for turn in range(len(x + o))]

    def played(strategy):
        return set(choices(TIC_TAC_TOE, strategy.policy(TIC_TAC_TOE), moves))

    assert played(Lookahead()) == best
    assert played(Lookahead(deterministic=True)) == {min(best)}
    assert played(AlphaBeta(depth=9)) == quickest
    mcts = Mcts(simulations=2000).policy(TIC_TAC_TOE)
    assert set(choices(TIC_TAC_TOE, mcts, moves, lanes=20)) <= best


def test_lookahead_says_whether_it_uses_chance():
    assert Lookahead(deterministic=True).deterministic is True
    assert Lookahead().deterministic is False


@pytest.mark.parametrize(
    ("game", "strategy", "fix"),
    [
        (STANDARD, Lookahead(), "to the end: set max_depth to at most 17"),
        (STANDARD, Lookahead(max_depth=30), "30 moves ahead: set max_depth"),
        (STANDARD, AlphaBeta(depth=10**30), "use at most 17"),
        (WIDE, Mcts(simulations=1_000_000), "use at most 900000"),
    ],
)
def test_a_search_too_large_to_finish_is_refused(game, strategy, fix):
    with pytest.raises(InputError, match=fix):
        strategy.policy(game)


@pytest.mark.parametrize(
    ("game", "stronger", "weaker"),
    [
        (STANDARD, AlphaBeta(depth=1), Random()),
        *((STANDARD, AlphaBeta(depth=d + 1), AlphaBeta(depth=d)) for d in range(1, 6)),
        (STANDARD, Lookahead(max_depth=4), Lookahead(max_depth=2)),
        (STANDARD, Mcts(simulations=10), Random()),
        (STANDARD, Mcts(simulations=100), Mcts(simulations=10)),
        (STANDARD, Mcts(simulations=1000), Mcts(simulations=100)),
        (WIDE, Mcts(simulations=100), Mcts(simulations=10)),
        (TIC_TAC_TOE, Mcts(simulations=100), Mcts(simulations=10)),
    ],
    ids=repr,
)
def test_more_search_is_stronger(game, stronger, weaker):
    match = Match(Lineup(type(game)(**game.settings() | {"opening": 4}), (stronger, weaker)))
    columns = match.settled(match.play(Deals(0, 0, 250)).columns)
    assert not columns["forfeit"].any()
    assert_stronger(columns["outcome"].reshape(-1, 2).sum(axis=1))


def test_mcts_is_no_weaker_than_open_spiels():
    simulations, games = 100, 400
    pyspiel = pytest.importorskip("pyspiel", reason="needs the open_spiel package")
    game, ours = pyspiel.load_game("connect_four"), Mcts(simulations=simulations).policy(STANDARD)
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    theirs = pyspiel.MCTSBot(game, rollouts, 2, simulations, 100, True, 0, False)
    rewards = []
    for index in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.current_player() == index % 2:
                (move,) = choices(STANDARD, ours, state.history(), lanes=1, seed=index)
            else:
                move = theirs.step(state)
            state.apply_action(move)
        rewards.append(state.returns()[index % 2])
    assert np.mean(rewards) > 0


def test_the_exploration_bonus_is_ucts():
    known = [1.5 * math.sqrt(math.log(visits)) for visits in range(1, 5000)]
    assert exploration_bonuses(5000, 1.5)[1:] == pytest.approx(known, rel=1e-6)


def test_a_second_process_loads_the_searches_from_the_cache():
    Match(Lineup(TIC_TAC_TOE, (AlphaBeta(), Mcts())))
    script = """
from playout.bench.playing.lineup import Lineup
from playout.bench.playing.match import Match
from playout.kernels.games.tic_tac_toe import TicTacToe
from playout.kernels.game import Deals
from playout.strategies.search import _negamax, _uct, alphabeta, mcts

Match(Lineup(TicTacToe(), (alphabeta.AlphaBeta(), mcts.Mcts()))).play(Deals(0, 0, 5))
for kernel in _negamax._choose, _uct.search_lanes:
    assert kernel.stats.cache_hits and not kernel.stats.cache_misses
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=600)
