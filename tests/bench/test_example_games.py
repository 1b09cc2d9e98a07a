"""The games of examples/games, played by Playout and held to outside references."""

import runpy
from collections import Counter
from itertools import permutations, product
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from playout.bench import compare, run
from playout.bench.planning.catalog import make_game
from playout.kernels import read_words
from playout.kernels.game import DRAWN, LIVE, LOST, WON, Deals
from playout.kernels.spec import parse_spec
from playout.reports import load, summarize

GAMES = Path(__file__).resolve().parents[2] / "examples/games"
KALAH, OTHELLO, PIG, KUHN, WORDLE = (
    GAMES / f"{name}.py" for name in ("kalah", "othello", "pig", "kuhn_poker", "wordle")
)


@pytest.fixture
def play(tmp_path):
    """The stored games of a run."""

    def played(game, *strategies, folder="run", **options):
        out = tmp_path / folder
        run(str(game), list(map(str, strategies)), out=out, jobs=1, report=False, **options)
        games = load(out).sort("matchup", "game_index").collect()
        assert (games["forfeit"] == 0).all()
        return games

    return played


def is_near(values, expected):
    """Within 3.5 standard errors."""
    return abs(values.mean() - expected) < 3.5 * values.std() / len(values) ** 0.5


def mancala_move(action):
    return (action - 1) % 7


def mancala_points(state):
    board = state.observation_tensor(0)
    return [sum(board[1:8]), sum(board[8:14]) + board[0]]


def othello_points(state):
    return np.reshape(state.observation_tensor(0), (3, 64)).sum(axis=1)[1:].tolist()


@pytest.mark.parametrize(
    ("path", "name", "move_of", "points_of"),
    [(KALAH, "mancala", mancala_move, mancala_points), (OTHELLO, "othello", int, othello_points)],
)
def test_a_game_agrees_with_open_spiel_move_for_move(path, name, move_of, points_of):
    pyspiel = pytest.importorskip("pyspiel", reason="needs the open_spiel package")
    count, rng = 3000, np.random.default_rng(0)
    batch, game = (
        make_game(parse_spec(str(path))).start(Deals(0, 0, count)),
        pyspiel.load_game(name),
    )
    states = [game.new_initial_state() for _ in range(count)]
    while live := [lane for lane, state in enumerate(states) if not state.is_terminal()]:
        assert np.flatnonzero(batch.status == LIVE).tolist() == live
        legal, moves = batch.view().legal, np.zeros(count, np.int32)
        seats = np.full(count, batch.turn % 2) if batch.seats is None else batch.seats
        for lane in live:
            actions = states[lane].legal_actions()
            ours = int.from_bytes(legal[lane].tobytes(), "little")
            assert ours == sum(1 << move_of(action) for action in actions)
            assert seats[lane] == states[lane].current_player()
            action = actions[int(rng.random() * len(actions))]
            states[lane].apply_action(action)
            moves[lane] = move_of(action)
        batch.step(moves)
        batch.turn += 1
    statuses = [{1: WON, 0: DRAWN, -1: LOST}[state.returns()[0]] for state in states]
    assert batch.status.tolist() == statuses
    assert set(statuses) == {WON, DRAWN, LOST}
    points = np.transpose([batch.columns()[name] for name in ("points", "opponent_points")])
    assert points.tolist() == list(map(points_of, states))


@pytest.mark.parametrize(
    ("game", "bot"),
    [(f"{KALAH}(pits=5, seeds=3)", f"{KALAH}:greedy"), (OTHELLO, f"{OTHELLO}:corners")],
)
def test_a_small_bot_beats_random(play, game, bot):
    games = play(game, bot, against="random", games=2000)
    assert games["outcome"].mean() > 0.2
    assert (games["outcome"] == (games["points"] - games["opponent_points"]).sign()).all()


def first_player_wins_pig(target, hold):
    """By dynamic programming, when both hold at `hold` or when that wins."""

    def turn(banked):
        """The chance of each total that a turn banks."""
        limit, reached = min(hold, target - banked), Counter({0: 1.0})
        for at_stake, die in product(range(limit), range(2, 7)):
            reached[at_stake + die] += reached[at_stake] / 6
        return {total: chance for total, chance in reached.items() if total >= limit}

    turns, wins = list(map(turn, range(target))), {}  # by the mover's points and the other's

    def by_banking(ours, theirs):
        ends = turns[ours].items()
        return sum(chance * (1 - wins.get((theirs, ours + total), 0)) for total, chance in ends)

    for ours, theirs in sorted(product(range(target), repeat=2), key=sum, reverse=True):
        we_bust, they_bust = (1 - sum(turns[each].values()) for each in (ours, theirs))
        direct = by_banking(ours, theirs) + we_bust * (1 - by_banking(theirs, ours) - they_bust)
        wins[ours, theirs] = direct / (1 - we_bust * they_bust)
    return wins[0, 0]


def test_hold_at_20_gives_pigs_first_player_the_exact_win_rate(play):
    games = play(PIG, f"{PIG}:hold_at", games=400_000).filter("strategy_first")
    assert is_near(games["outcome"] == 1, first_player_wins_pig(100, 20))
    assert ((games["points"] >= 100) == (games["outcome"] == 1)).all()


def kuhn_value(first, second):
    """The first seat's chips. A policy is its chances of a bet by card, at each history."""
    total = 0
    for one, other in permutations(range(3), 2):
        showdown = 1 if one > other else -1
        bet, call = first[""][one], second["b"][other]
        late_bet, late_call = second["p"][other], first["pb"][one]
        total += bet * (call * 2 * showdown + 1 - call)
        after_late_bet = late_call * 2 * showdown - (1 - late_call)
        total += (1 - bet) * (late_bet * after_late_bet + (1 - late_bet) * showdown)
    return total / 6


def kuhn_policy(bluff=1 / 3, call=1 / 3, opening_bluff=0):
    first = {"": (opening_bluff, 0, 3 * opening_bluff), "pb": (0, call + opening_bluff, 1)}
    return first | {"p": (bluff, 0, 1), "b": (0, call, 1)}


def test_fixed_kuhn_policies_win_the_exact_chips(play):
    assert kuhn_value(kuhn_policy(opening_bluff=0.2), kuhn_policy()) == pytest.approx(-1 / 18)
    policies = {
        f"{KUHN}:mixed": kuhn_policy(),
        f"{KUHN}:mixed(bluff=1.0, call=0.0, opening_bluff=0.3)": kuhn_policy(1, 0, 0.3),
        "random": dict.fromkeys(["", "p", "b", "pb"], (0.5, 0.5, 0.5)),
    }
    other = kuhn_policy(opening_bluff=0.2)
    games = play(KUHN, *policies, against=f"{KUHN}:mixed(opening_bluff=0.2)", games=600_000)
    assert (games["points"] == -games["opponent_points"]).all()
    for policy, rows in zip(policies.values(), games.partition_by("matchup"), strict=True):
        assert is_near(rows["points"][0::2], kuhn_value(policy, other))
        assert is_near(rows["points"][1::2], -kuhn_value(other, policy))


def test_compare_tells_kuhn_policies_apart_by_chips_at_its_default_margin():
    verdict = compare(str(KUHN), f"{KUHN}:mixed", "random", metric="points", jobs=1)
    assert verdict.passed
    assert "a lead of 0.1 points a game" in verdict.sentence
    assert verdict.games < 50_000


def plain_clue(guess, secret):
    spare = Counter(s for g, s in zip(guess, secret, strict=True) if g != s)
    colours = []
    for letter, hidden in zip(guess, secret, strict=True):
        colours.append(2 if letter == hidden else int(spare[letter] > 0))
        spare[letter] -= colours[-1] == 1
    return colours


def test_wordle_colours_repeated_letters_as_a_plain_reference_does():
    clue = runpy.run_path(str(WORDLE))["clue"]
    words = list(product(range(3), repeat=5))
    for guess, secret in product(words, words):
        found = clue(np.array(guess), np.array(secret))
        assert [found >> 2 * place & 3 for place in range(5)] == plain_clue(guess, secret)


@pytest.mark.parametrize(
    ("own_list", "strategy"),
    [(False, f"{WORDLE}:fitting"), (True, "random")],
    ids=["bot", "strict"],
)
def test_wordle_guesses_fit_the_clues(play, tmp_path, own_list, strategy):
    path, game = None, WORDLE
    if own_list:
        (path := tmp_path / "words.txt").write_text("\n".join(read_words(None)[::7]))
        game = f'{WORDLE}(words="{path}", strict=True)'
    words = [word for word in read_words(path) if len(word) == 5]
    games = play(game, strategy, games=300, record="moves")
    won = games.filter(pl.col("outcome") == 1)
    assert len(won) / len(games) > 0.8
    assert won["turns"].mean() > 3  # so the secret is not seen
    assert (games["points"] == (games["outcome"] == 1) * (7 - games["turns"])).all()
    for moves in won["moves"]:
        guesses = [words[move] for move in moves]
        for place, guess in enumerate(guesses):
            assert len({tuple(plain_clue(guess, later)) for later in guesses[place + 1 :]}) <= 1


SCORING = """
    from numba import njit
    from playout.kernels import Rules

    class Scoring(Rules):
        players, state_size, move_count = {players}, 3, 2

        @njit
        def start(self, state, chance):
            pass

        @njit
        def is_legal(self, state, move):
            return True

        @njit
        def apply(self, state, move, chance):
            state[state[2]] = chance.random(1_000_000) + 100_000 * move
            state[2] += 1
            return self.DRAW if state[2] == {players} else self.PLAY_ON

        @njit
        def points(self, state, seat):
            return (state[seat] - 700_000) * {scale}

    def high(state, legal):
        return 1
"""


@pytest.mark.parametrize(("players", "scale"), [(2, 10**13), (1, 1e-6)])
def test_points_of_any_size_are_stored_summed_and_compared(play, write, tmp_path, players, scale):
    game = write("scoring.py", SCORING.format(players=players, scale=scale))
    games = play(game, "random", games=20_000)
    assert games["points"].dtype == (pl.Int64 if scale > 1 else pl.Float64)
    points = games["points"].cast(pl.Float64)
    assert is_near(points[::players], -150_000.5 * scale)
    assert summarize(tmp_path / "run")["mean_points"][0] == pytest.approx(points.mean(), rel=1e-12)
    recorded = play(game, "random", games=20_000, record="moves", folder="recorded")
    assert recorded["points"].equals(games["points"], check_dtypes=True)
    verdict = compare(str(game), f"{game}:high", "random", metric="points", jobs=1)
    assert verdict.passed
    assert verdict.difference == pytest.approx(50_000 * scale, rel=0.3)
