"""Users' plain classes as games."""

import copy
import pickle
import random

import numpy as np
import pytest
from commands import chunk_files, playout, rows
from object_games import first_play, play

from playout.bench import run, solve
from playout.bench.planning.catalog import make_game
from playout.kernels import InputError, Rules
from playout.kernels.spec import parse_spec

TAKE_AWAY = """
class TakeAway:
    def __init__(self, n=21): self.n, self.turn = n, 0
    def legal_moves(self): return [m for m in (1, 2, 3) if m <= self.n]
    def play(self, m): self.n -= m; self.turn ^= 1
    def winner(self): return None if self.n else self.turn ^ 1
"""
# The player calls a coin, which is then tossed.
COIN = """
import copy, random, secrets
import numpy as np
from numpy.random import default_rng
from random import randrange
RNG = {{"dice": [random.Random(1)]}}

class Coin:
    players = 1
    shared = np.random.RandomState(3)
    def __init__(self): self.won, self.rng = None, {made}
    def legal_moves(self): return [0, 1] if self.won is None else []
    def play(self, call): self.won = call == {toss}
    def winner(self): return 0 if self.won else None
    {clone}
"""
COPIES, SHARES = (f"def clone(self): return copy.{way}(self)" for way in ("deepcopy", "copy"))
COINS = [
    ("None", "randrange(2)", ""),
    ("None", "np.random.randint(2)", ""),
    ("None", "secrets.randbelow(2)", ""),
    ("None", "random.Random().randrange(2)", ""),
    ("None", "np.random.default_rng().integers(2)", ""),
    ("None", "(random.seed(4) or random.randrange(2))", ""),
    ("None", "RNG['dice'][0].randrange(2)", ""),
    ("None", "self.shared.randint(2)", ""),
    ("random", "self.rng.randrange(2)", ""),
    ("random.Random(7)", "self.rng.randrange(2)", ""),
    ("random.Random(7)", "self.rng.randrange(2)", COPIES),
    ("random.Random()", "self.rng.randrange(2)", SHARES),
    ("random.Random(7).randrange", "self.rng(2)", ""),
    ("[{'a': default_rng(7)}]", "self.rng[0]['a'].integers(2)", COPIES),
    ("np.random.RandomState()", "self.rng.randint(2)", SHARES),
]
# The player names a card that was dealt face down.
CARD = """
import random

class Card:
    players = 1
    def __init__(self):
        self.rng = random.Random(0)
        self.card, self.named = self.rng.choice("ab"), None
    def legal_moves(self): return set() if self.named else {"a", "b"}
    def play(self, card): self.named = card
    def winner(self): return 0 if self.named and self.named == self.card else None
"""
HIDE = "    def hide(self, seat): self.card = None\n"
IMAGINE = "    def imagine(self, seat): self.card = self.rng.choice('ab')\n"
PIG = """
import random
from faces import FACES

class Pig:
    def __init__(self, goal=15):
        self.goal, self.banked, self.pot, self.turn = goal, [0, 0], 0, 0
        self.rng = random.Random()
        with open("rate.txt") as file:
            self.rate = float(file.read())
    def legal_moves(self): return {"roll", "hold"}
    def to_move(self): return self.turn
    def points(self, seat): return self.banked[seat] * self.rate
    def winner(self): return next((s for s in (0, 1) if self.banked[s] >= self.goal), None)
    def __str__(self): return f"[b]pot[/b] {self.pot}"
    def play(self, move):
        print("a move")
        if move == "hold":
            self.banked[self.turn] += self.pot
        elif (die := self.rng.choice(FACES)) > 1:
            self.pot += die
            return
        self.pot, self.turn = 0, 1 - self.turn
"""


def game_of(spec):
    return make_game(parse_spec(spec))


def bots_copy(spec, deal=0):
    return first_play(spec, deal).look(lambda state, luck: state.for_bot(luck))


def is_even(wins):
    return abs(np.mean(wins) - 0.5) < 4 * 0.5 / len(wins) ** 0.5


@pytest.fixture
def pig(write):
    write("game/faces.py", "FACES = range(1, 7)")
    write("game/rate.txt", "0.25")
    write("game/pig.py", PIG)
    write("bot.py", "def move(game): return 'roll' if game.after('roll').pot else 'hold'")
    return "game/pig.py"


def test_mcts_wins_every_game_that_can_be_won(write):
    """Whoever leaves a multiple of 4 wins."""
    write("take.py", TAKE_AWAY)
    games = play("take.py(n=9)", "mcts(simulations=500)", "mcts(simulations=499)", deals=5)
    assert games["outcome"].tolist() == [1, -1] * 5


@pytest.mark.parametrize(("made", "toss", "clone"), COINS)
def test_dice_follow_the_deal_and_cannot_be_foreseen(write, made, toss, clone):
    write("coin.py", COIN.format(made=made, toss=toss, clone=clone))
    random.seed(1), np.random.seed(1)
    searched, blind = (play("coin.py", s, deals=120) for s in ("mcts(simulations=6)", "random"))
    assert (random.random(), np.random.rand()) == (
        random.Random(1).random(),
        np.random.RandomState(1).rand(),
    )
    tosses = [(each["moves"][:, 0] == each["outcome"]).tolist() for each in (searched, blind)]
    assert tosses[0] == tosses[1] and is_even(tosses[0]) and is_even(searched["outcome"])
    wins = []
    for deal in range(120):
        real = first_play("coin.py", deal)
        own = real.look(lambda state, luck: state.for_bot(luck))
        own.play(0)
        real.make_move(0 if own.won else 1)
        wins.append(real.state.game.won)
    assert is_even(wins)


@pytest.mark.parametrize("members", [IMAGINE, HIDE + IMAGINE])
def test_a_search_gains_nothing_from_a_hidden_card(write, members):
    write("card.py", CARD + members)
    games = play("card.py", "mcts(simulations=10)", deals=200)
    assert is_even(games["outcome"]) and is_even(games["moves"][:, 0] == games["outcome"])
    assert bool(game_of("card.py").notes()) == (HIDE not in members)


def test_a_search_needs_imagine_and_an_empty_one_says_that_nothing_is_secret(write):
    write("card.py", CARD)
    with pytest.raises(InputError, match=r"deals at random.*imagine\(self, seat\)"):
        play("card.py", "mcts")
    assert "could see the whole deal" in game_of("card.py").notes()[0]
    write("open.py", CARD + "    def imagine(self, seat): 'Nothing is secret.'\n")
    assert play("open.py", "mcts(simulations=10)")["outcome"].all()
    assert not game_of("open.py").notes() and bots_copy("open.py").after("a")


def test_a_bot_must_imagine_before_it_looks_ahead(write):
    write("card.py", CARD + HIDE + IMAGINE)
    game = bots_copy("card.py")
    with pytest.raises(ValueError, match="imagined"):
        game.after("a")
    assert game.card is None and list(game.legal_moves()) == ["a", "b"]
    assert {game.imagined().after("a").result for _ in range(50)} == {Rules.WIN, Rules.DRAW}


@pytest.mark.parametrize("more", ["", "    __slots__ = 'n', 'turn'\n"])
def test_a_bots_copy_has_the_members_of_a_position(write, more):
    write("take.py", TAKE_AWAY + more)
    game = bots_copy("take.py(n=4)")
    assert type(game).__name__ == "TakeAway" and (game.seat, game.result) == (0, Rules.PLAY_ON)
    following = game.after(1)
    for each in following, copy.deepcopy(following), pickle.loads(pickle.dumps(following)):
        assert (each.n, each.seat, each.after(3).result) == (3, 1, Rules.WIN)
    assert game.n == 4


def test_a_class_keeps_its_own_names(write):
    write(
        "take.py",
        TAKE_AWAY.replace(
            "self.n, self.turn = n, 0", "self.n, self.turn = n, 0; self.seat = 'mine'"
        )
        + "    def result(self): return 'mine'\n    points = [1, 2]\n",
    )
    game = bots_copy("take.py")
    assert game.seat == game.result() == "mine" and not game_of("take.py").has_points


@pytest.mark.parametrize("move", ["[m]", "(m, 'x')", "{'take': m}", "Take(m)", "frozenset([m])"])
def test_moves_may_be_any_objects(write, move):
    write(
        "take.py",
        f"""
        class Take:
            def __init__(self, m): self.m = m
        class Game:
            def __init__(self): self.n = 5
            def legal_moves(self): return ({move} for m in (1, 2) if m <= self.n)
            def play(self, move):
                self.n -= next(m for m in (1, 2) if repr(getattr(move, "m", move)).count(str(m)))
            def winner(self): return None
        """,
    )
    real = first_play("take.py")
    own = real.look(lambda state, luck: state.for_bot(luck))
    answer = list(own.legal_moves())[1]
    real.make_move(answer)
    assert real.state.game.n == own.after(answer).n == 3
    assert not play("take.py", "mcts(simulations=5)", "random", deals=2)["outcome"].any()


def test_an_endless_game_is_drawn_and_openings_never_end_a_game(write):
    write("take.py", TAKE_AWAY)
    games = play("take.py(n=1000, most_turns=7)", "mcts(simulations=5)", "random")
    assert set(games["turns"]) == {7} and not games["outcome"].any()
    moves = play("take.py(n=5, opening=2)", "random", "random", deals=50)["moves"][:, :2]
    assert (moves[::2] == moves[1::2]).all() and set(moves.sum(axis=1)) == {2, 3, 4}


def test_rows_are_the_same_for_any_jobs_and_after_a_resume(pig, tmp_path):
    given = pig, ["mcts(simulations=4)", "bot.py", "random"]
    run(*given, games=24, jobs=1, record="moves", out="one")
    run(*given, games=8, jobs=2, record="moves", out="two")
    chunk_files(tmp_path / "two")[0].unlink()
    run(*given, games=24, jobs=2, record="moves", out="two")
    stored = rows(tmp_path / "one")
    assert stored.equals(rows(tmp_path / "two")) and set(stored["forfeit"]) == {0}
    assert (stored["points"] % 1 > 0).any()
    (tmp_path / "game").rename(tmp_path / "gone")
    shown = playout("replay", "one", "--index", 1).stdout
    assert "[b]pot[/b] 0" in shown and "matches the stored row" in shown and "a move" not in shown


def test_a_person_types_moves_as_they_are_listed(write):
    write("card.py", CARD + HIDE + IMAGINE)
    shown = playout("play", "card.py", "random", input="c\nhint\n'A'\n").stdout
    before, _, after = shown.partition("Move 1, You: a")
    assert "card: None" in before and "Legal moves: a, b" in before and "'c' is not" in before
    assert "Hint from random" in before and "named: a" in after


@pytest.mark.parametrize(
    ("old", "new", "spec", "line"),
    [
        (
            "else self.turn ^ 1",
            "else 'X'",
            "",
            "take.py line 6: TakeAway.winner gave 'X': return 0",
        ),
        ("else self.turn ^ 1", "else False", "", "winner gave False"),
        ("def winner", "def to_move(self): return 2\n    def winner", "", "line 6.*to_move gave 2"),
        ("self.n -= m", "self.n -= m // 0", "", r"take.py line 5: play failed \(ZeroDivisionError"),
        ("def winner", "players = 3\n    def winner", "", "3 players.*not yet"),
        ("def winner", "def champion", "", r"needs a method winner\(self\)"),
        ("def play", "def make", "", "TakeAway has no play: a game has legal_moves"),
        ("return [m", "[m", "", "legal_moves gave None"),
        ("def winner", "def clone(self): return self\n    def winner", "", "return a new game"),
        ("n=21", "n", "", "needs n"),
        ("", "", "(m=3)", "Unknown .* parameter 'm'"),
        ("", "", "(most_turns=40000)", "most_turns must be"),
        ("", "", "(n=2, opening=2)", "opening=2 ends the game"),
        ("= n, 0", "= n, 0; TakeAway.k += 1; self.n += self.k\n    k = 0", "", "in two ways"),
    ],
)
def test_a_faulty_class_is_refused_in_one_line(write, old, new, spec, line):
    write("take.py", TAKE_AWAY.replace(old, new))
    with pytest.raises(InputError, match=line):
        game_of(f"take.py{spec}")


def test_a_fault_late_in_a_run_is_the_games_and_not_the_bots(write):
    write("take.py", TAKE_AWAY.replace("self.n -= m", "self.n -= m; assert self.n > 9"))
    write("bot.py", "import numpy\ndef move(game): return numpy.int8(3)")
    done = playout("run", "take.py(n=900)", "bot.py", "random", "--games", 2)
    [_, line] = done.stderr.splitlines()
    assert done.returncode == 2 and "take.py line 5: play failed (AssertionError)" in line


def test_what_needs_rules_says_so(write):
    write("take.py", TAKE_AWAY)
    for name in "alphabeta", "perfect":
        with pytest.raises(InputError, match=f"{name} needs .*Rules"):
            play("take.py", name, "random")
    with pytest.raises(InputError, match=r"solve needs .*Rules"):
        solve("take.py", "")
