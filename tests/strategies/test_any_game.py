"""The searchers, the solver and users' bots, on users' games."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from commands import playout, playout_json, refusal, rows
from numba import njit
from rule_files import (
    AGAIN,
    HEAD,
    HIDDEN,
    IMAGINED,
    TOSSED,
    again_move_value,
    again_value,
    game_from,
    move_lists,
    play,
)

from playout.bench import solve
from playout.bench.planning.catalog import make_built_in, make_game
from playout.kernels import InputError
from playout.kernels.game import DRAWN, WON
from playout.kernels.lifting import lifted
from playout.kernels.spec import parse_spec
from playout.strategies.player import Player
from playout.strategies.search.tactical import Tactical

SEARCHERS = ["mcts", "alphabeta", "lookahead", "tactical"]


def compiled(game, function):
    loop = lifted(game, function, {})
    return Player(lambda turn: loop(turn.view, turn.moves, turn.over, turn.keys, turn.number))


@pytest.mark.parametrize("spread", [1, 3000])
@pytest.mark.parametrize("last_wins", [True, False])
@pytest.mark.parametrize("spec", ["perfect", "lookahead", "mcts(simulations=5000)"])
def test_a_whole_search_keeps_the_value_through_extra_turns(tmp_path, spec, last_wins, spread):
    game = game_from(tmp_path, AGAIN, f"stones=11, {last_wins=}, {spread=}")
    for moves in move_lists(play(game, spec, spec, games=30)):
        stones = 11
        for taken in (move // spread + 1 for move in moves):
            assert again_move_value(stones, taken, last_wins) == again_value(stones, last_wins)
            stones -= taken


@pytest.mark.parametrize("depth", [1, 2, 3, 6])
@pytest.mark.parametrize("sign", [1, -1])
def test_alphabeta_plays_just_the_best_moves_for_the_lead_or_for_evaluate(tmp_path, depth, sign):
    opposite = """
    @njit
    def evaluate(self, state, seat):
        return (state[3 - seat] - state[2 + seat]) / 1000
    """
    game = game_from(tmp_path, AGAIN + opposite * (sign < 0), "stones=40")

    @cache
    def value(taken, depth):
        later = max(value(each, depth - 1) for each in (1, 2, 3)) if depth > 1 else 0
        return sign * taken + later * (1 if taken == 2 else -1)

    values = [value(taken, depth) for taken in (1, 2, 3)]
    firsts = set(play(game, f"alphabeta({depth=})", "random", games=60).moves[:, 0])
    assert firsts == {move for move in range(3) if values[move] == max(values)}


def test_tactical_wins_at_once_or_else_leaves_no_win(tmp_path):
    firsts = [
        set(play(game_from(tmp_path, AGAIN, f"{stones=}"), "tactical", "random").moves[:, 0])
        for stones in (3, 5, 9)
    ]
    assert firsts == [{2}, {0, 1}, {0, 1, 2}]


def test_tacticals_quick_form_for_boards_plays_the_same_games():
    game = make_game(parse_spec("connect_four"))
    general = [Tactical().load(game) for _ in range(2)]
    assert move_lists(play(game, *general)) == move_lists(play(game, "tactical", "tactical"))


def test_mcts_plays_for_points_when_asked(tmp_path):
    game = game_from(tmp_path, AGAIN, "stones=10, last_wins=False")
    for goal, points in ("points", 10 / 4 - 1), ("wins", None):
        columns = play(game, f"mcts(simulations=2000, {goal=})", "random", games=20).columns
        assert set(columns["points"]) == {points} if points else set(columns["status"]) == {WON}


@njit
def peeker(position):
    """Tries each move on the position that it is given."""
    world = position.imagined()
    for move in world.legal_moves():
        if world.after(move).result == world.game.WIN:
            return move
    return max(position.state[0], 0)


@pytest.mark.parametrize("rules", [TOSSED, IMAGINED], ids=["dice", "secret"])
@pytest.mark.parametrize("spec", [*SEARCHERS, peeker], ids=[*SEARCHERS, "bot"])
def test_no_search_foresees_the_dice_or_sees_the_secret(tmp_path, rules, spec):
    game = game_from(tmp_path, rules)
    player = spec if isinstance(spec, str) else compiled(game, spec)
    assert 0.47 < (play(game, player, games=4000).columns["status"] == WON).mean() < 0.53


LOADED = """
class Loaded(Rules):
    \"\"\"Stop for a draw, or roll a die and then call whether it was even.\"\"\"
    players, state_size, move_count = 1, 1, 2

    @njit
    def start(self, state, chance):
        pass

    @njit
    def is_legal(self, state, move):
        return True

    @njit
    def apply(self, state, move, chance):
        if state[0]:
            return self.WIN if state[0] % 2 == move else self.LOSS
        state[0] = 1 + chance.random(4)
        return self.PLAY_ON if move else self.DRAW
"""


@pytest.mark.parametrize("spec", ["mcts(simulations=3000)", "alphabeta"])
def test_a_search_plans_for_each_way_that_the_dice_fall(tmp_path, spec):
    assert (play(game_from(tmp_path, LOADED), spec).columns["status"] == WON).mean() > 0.97


@pytest.mark.parametrize(
    ("rules", "spec", "words"),
    [
        *((HIDDEN, spec, "give it @njit imagine") for spec in SEARCHERS),
        (IMAGINED, "perfect", "has secrets"),
        (TOSSED, "perfect", "has dice"),
        (AGAIN.replace("default=12", "default=9000"), "perfect", "too large to solve"),
        (AGAIN.replace("default=12", "default=400"), "lookahead", "too large to search"),
    ],
)
def test_a_strategy_that_does_not_suit_the_game_says_why(tmp_path, rules, spec, words):
    game = game_from(tmp_path, rules)
    with pytest.raises(InputError, match=words):
        make_built_in(game, parse_spec(spec)).load(game)


LOOP = """
class Loop(Rules):
    \"\"\"Step up or down a ladder. Whoever reaches the top wins, so nobody need let them.\"\"\"
    players, most_turns, state_size, move_count = {players}, {most}, 1, 2

    @njit
    def start(self, state, chance):
        pass

    @njit
    def is_legal(self, state, move):
        return move == 1 or state[0] > 0

    @njit
    def apply(self, state, move):
        state[0] += 2 * move - 1
        return self.WIN if state[0] == 5 else self.PLAY_ON
"""


@pytest.mark.parametrize(
    ("players", "most", "score", "turns"),
    [(2, 50, 0, 50), (1, 50, 1, 5), (1, 5, 1, 5), (1, 4, 0, 4)],
)
def test_the_solver_allows_for_loops_and_for_the_last_turn(tmp_path, players, most, score, turns):
    game = game_from(tmp_path, LOOP.format(players=players, most=most))
    assert solve(str(tmp_path / "game.py"), "").score == score
    columns = play(game, *["perfect"] * players).columns
    assert set(columns["turns"]) == {turns} and set(columns["status"]) == {WON if score else DRAWN}


def test_solve_and_the_judge_agree_with_plain_minimax(tmp_path):
    game_from(tmp_path, AGAIN)
    answers = playout_json(
        "solve", "game.py(last_wins=False)", "", "2 2", "[5,1,0,0]", cwd=tmp_path
    )
    for answer, stones in zip(answers, (12, 6, 5), strict=True):
        values = [again_move_value(stones, taken, False) for taken in (1, 2, 3)]
        assert answer["score"] == max(values)
        assert answer["best_moves"] == [move for move in range(3) if values[move] == max(values)]
    options = "--games", 40, "--judge", "--record", "moves", "--out", "run"
    [row] = playout_json("run", "game.py", "random", "--against", "perfect", *options, cwd=tmp_path)
    own = blunders = 0
    for moves, is_first in rows(tmp_path / "run").select("moves", "strategy_first").rows():
        stones, is_own = 12, is_first
        for taken in (move + 1 for move in moves):
            own += is_own
            blunders += is_own and again_move_value(stones, taken, True) < again_value(stones, True)
            stones, is_own = stones - taken, is_own ^ (taken != 2)
    assert blunders and row["blunder_rate"] == pytest.approx(blunders / own)


@njit
def sets(position):
    """Plays the highest move, if all that it checks holds."""
    legal, seat = position.legal_moves(), position.seat
    rest, kept = legal.without(0), [position.after(move) for move in legal]
    holds = 0 in legal and 0 not in rest and 1 not in legal and not (rest - legal)
    holds &= len(rest | legal) == len(legal) == len(rest & legal) + 1
    holds &= kept[0].state[0] == position.state[0] - 1 and kept[0].turn == position.turn + 1
    holds &= kept[1].seat == seat != kept[0].seat
    holds &= kept[1].points(seat) == position.points(seat) + 0.5
    return position.random_move(rest.without(position.game.spread)) if holds else -1


@pytest.mark.parametrize("spread", [2, 300, 32767])
def test_a_compiled_bot_has_sets_of_moves_and_positions_that_last(tmp_path, spread):
    game = game_from(tmp_path, AGAIN, f"{spread=}")
    played = play(game, compiled(game, sets), compiled(game, sets), games=4)
    assert move_lists(played) == [[2 * spread] * 4] * 4


BOTS = """
import numpy as np
from numba import njit

def worth(game, seat):
    best = -1
    for move in game.legal_moves():
        after = game.after(move)
        if after.result:
            best = max(best, 1 if after.result == game.WIN else -1)
        else:
            best = max(best, worth(after, after.seat) * (1 if after.seat == seat else -1))
    return best

def choose(game):
    def value(move):
        after = game.after(move)
        return after.result or worth(after, after.seat) * (1 if after.seat == game.seat else -1)
    return max(game.legal_moves(), key=value)

@njit
def stones_of(game):
    return game.stones

def with_lists(state, legal, game):
    assert (state, legal, stones_of(game)) == (game.state, game.legal_moves(), 7)
    return choose(game)

def with_position(position):
    return choose(position)

class Keeper:
    def __init__(self, game):
        self.game = game
    def move(self, state, legal):
        return choose(self.game)
"""


def test_a_plain_bots_game_looks_ahead_however_it_gets_it(write, tmp_path):
    write("game.py", HEAD + AGAIN)
    write("bots.py", BOTS)
    bots = [f"bots.py:{name}" for name in ("choose", "with_lists", "with_position", "Keeper")]
    options = "--against", "perfect", "--games", 8, "--no-report", "--jobs", 1
    summary = playout_json("run", "game.py(stones=7)", *bots, *options)
    assert [(row["wins"], row["forfeits"]) for row in summary] == [(4, 0)] * 4


PEEKERS = """
def plain(state, legal, game):
    world = game.imagined()
    return max(legal, key=lambda move: (move == state[0], world.after(move).result == game.WIN))

def unimagined(state, legal, game):
    return game.after(0).result and 0

def choose_moves(view, live, keys):
    return view.state[:, 0].clip(0)
"""


def test_plain_bots_see_no_secret_and_must_imagine_first(write):
    write("game.py", HEAD + IMAGINED)
    write("bots.py", PEEKERS)
    bots = "bots.py:plain", "bots.py:choose_moves"
    for row in playout_json("run", "game.py", *bots, "--games", 2000, "--no-report"):
        assert 900 < row["wins"] < 1100 and not row["forfeits"]
    refused = playout("run", "game.py", "bots.py:unimagined")
    assert refused.returncode == 2 and "call imagined() before after()" in refused.stderr


NEIGHBOURS = """
from pathlib import Path
from helpers.takes import TAKES
from playout.kernels import read_words

BONUS = int((Path(__file__).parent.parent / ("bo" + "nus.txt")).read_text())
"""


def test_a_game_with_neighbours_and_files_is_the_same_for_any_jobs_and_after_a_resume(
    write, tmp_path
):
    own = AGAIN.replace("min(3,", "min(TAKES,").replace("move):", "move, chance):")
    own = own.replace("self.stones\n", "self.length + BONUS\n").replace(
        "!= 2", "!= chance.random(3)"
    )
    own += """
    words: Path = parameter(help="a list")

    @property
    def length(self):
        return len(read_words(self.words)) + int(open("more.txt").read())
    """
    files = {"games/helpers/takes.py": "TAKES = 3", "games/more.txt": "5", "bonus.txt": "4"}
    for name, text in {**files, "list.txt": "ant\nbee\ncat\n"}.items():
        write(name, text)
    write("games/game.py", HEAD + NEIGHBOURS + own)
    game = "games/game.py(words=list.txt, opening=1)"
    command = "run", game, "mcts(simulations=500)", "random", "--record", "moves", "--no-report"
    playout_json(*command, "--games", 3000, "--jobs", 2, "--out", "whole")
    for games in 1000, 3000:
        playout_json(*command, "--games", games, "--jobs", 1, "--out", "parts")
    assert rows(tmp_path / "whole").equals(stored := rows(tmp_path / "parts"))
    assert set(stored["moves"].list.sum() + stored["turns"]) == {12}
    write("games/helpers/takes.py", "TAKES = 2")
    assert "has changed" in refusal(*command, "--games", 4000, "--out", "parts")
    for name in (*files, "list.txt"):
        (tmp_path / name).unlink()
    assert "matches the stored row" in playout("replay", "parts", "--index", 5).stdout


def test_play_shows_only_what_the_seat_may_see(write):
    named = """
    def show(self, state):
        return f"[bold]coin {'?HT'[state[0] + 1]}"

    def move_name(self, move):
        return ("Heads", "Tails")[move]
    """
    write("game.py", HEAD + IMAGINED + named)
    shown = playout("play", "game.py", "--seed", 1, input="hint\n0\ntails\n").stdout
    before, after = shown.split("Move 1, You: Tails")
    assert "[bold]coin ?" in before and "Legal moves: Heads, Tails" in before
    assert "Hint from mcts" in before and "'0' is not a legal move" in before
    assert ("coin T" in after) == ("You win" in after) != ("coin H" in after)


def test_board_positions_have_the_same_members():
    @njit
    def finisher(position):
        for move in position.imagined().legal_moves():
            if position.after(move).result == 1 and position.seat == position.turn % 2:
                return move
        return position.random_move(position.legal_moves())

    game = make_game(parse_spec("tic_tac_toe"))
    status = play(game, compiled(game, finisher), "random", games=2000).columns["status"]
    assert np.mean(status == WON) > 0.78  # random play wins 58%


def test_every_command_warns_of_a_method_that_nearly_counts(write):
    write("game.py", HEAD + AGAIN.replace("def points", "def point"))
    done = playout("solve", "game.py", "")
    assert "line 40: point is no part of the rules" in done.stderr and done.returncode == 0


def test_an_imagine_that_contradicts_the_seat_is_refused(tmp_path):
    wrong = IMAGINED.replace("1, 1, 2", "1, 2, 2") + "        state[1] = 7\n"
    with pytest.raises(InputError, match="imagine changes what the seat can see"):
        play(game_from(tmp_path, wrong), "mcts")


def test_a_forfeit_pays_no_better_than_a_loss(write, tmp_path):
    kuhn = Path(__file__).parents[2] / "examples/games/kuhn_poker.py"
    write("bot.py", "def move(game, card=3):\n    return 1 if game.state[game.seat] == card else 9")
    playout_json("run", kuhn, "bot.py", "random", "--games", 100, "--out", "run", "--no-report")
    forfeits = rows(tmp_path / "run").filter(forfeit=1)
    assert set(forfeits.select("points", "opponent_points").rows()) == {(-2, 2)}


PLAIN = """
import random

class Game:
    heap = [10]

    def __init__(self):
        self.heap, self.player, self.deck = [10], 0, list(range(9))

    def legal_moves(self):
        return [take for take in (1, 2) if take <= self.heap[0]]

    def play(self, take):
        self.heap[0] -= take
        self.player = 1 - self.player

    def winner(self):
        return None if self.heap[0] else 1 - self.player
"""


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("self.heap, self", "self.heap[0], self", "all its games share"),
        ("return None if", "return 0 if", "winner ends every game before it starts"),
        ("self.heap[0] -= take", "return Game()", "play returns a new game"),
        ("def legal_moves", "def legal_move", "Game has no legal_moves"),
        ("-= take", "-= take; random.shuffle(self.deck)", "a search must not see the deal"),
    ],
)
def test_a_plain_class_that_would_give_a_wrong_number_is_refused(tmp_path, old, new, words):
    text = PLAIN.replace(old, new).replace("self.deck = [10]", "self.deck = 10", "[0], s" in new)
    with pytest.raises(InputError, match=words):
        play(game_from(tmp_path, text), "mcts", "random", games=2)


def test_a_plain_class_with_extra_turns_and_no_to_move_is_warned_of(tmp_path):
    assert not game_from(tmp_path, PLAIN).doubts()
    extra = PLAIN.replace("self.player = 1 - self.player", "self.player ^= take == 1")
    assert "but its player does not" in game_from(tmp_path, extra).doubts()[0]
